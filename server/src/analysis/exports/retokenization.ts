import { Folder } from '../../folder/folder';
import type { Export } from '../../loaders/llama-cpp/export';
import { loadsOf } from '../../loaders/loads';
import { stepsIn } from '../../loaders/recipe';
import { isDefined } from '../../text/collections';
import { isDelimited } from '../../text/token-shape';
import { sampleChat } from '../chat/sample-chat';
import { sampledTemplate } from '../chat/sampler';
import { QUESTION } from '../chat/samples';
import { exportedId } from './exports';

// Why llama.cpp gives a text other IDs than transformers did in training.

export type Retokenization =
  | { cause: 'scores' }
  /** The server puts it before or after every prompt. */
  | { cause: 'wrapping'; role: 'bos' | 'eos'; token: string }
  /** A marker that is not matched whole. */
  | { cause: 'split'; token: string }
  | { cause: 'strip'; token: string; flag: 'lstrip' | 'rstrip' }
  /** `token` is the marker that the space follows; none for the start of a text. */
  | { cause: 'space'; token?: string; isAdded: boolean };

/** Where transformers puts a space: before every stretch between special tokens, or only before the first. */
function spacesIn(folder: Folder): 'always' | 'first' | 'never' | undefined {
  const recipe = loadsOf(folder).main.recipe();
  if ('unknown' in recipe) return undefined;
  if (stepsIn(recipe, 'normalizer').some(({ type }) => type === 'Prepend')) return 'always';
  const step = stepsIn(recipe, 'pre_tokenizer').find(({ type }) => type === 'Metaspace');
  return !step || step.prepend_scheme === 'never' ? 'never' : step.prepend_scheme === 'first' ? 'first' : 'always';
}

function spaceChange(folder: Folder, { addsSpace }: Export): Retokenization | undefined {
  const spaces = addsSpace === undefined ? undefined : spacesIn(folder);
  if (addsSpace === undefined || !spaces) return undefined;
  const { text = '', markers = [] } = sampleChat(folder) ?? {};
  const beforeText = markers.find(({ end }, index) => end < (markers[index + 1]?.start ?? text.length));
  if (spaces !== 'first')
    return addsSpace === (spaces === 'always') ? undefined : { cause: 'space', isAdded: addsSpace };
  if (addsSpace) return beforeText && { cause: 'space', token: beforeText.content, isAdded: true };
  // llama.cpp has one switch for both places, and chats need it off.
  return beforeText ? undefined : { cause: 'space', isAdded: false };
}

function markerChange(folder: Folder, exported: Export): Retokenization | undefined {
  const { text = '', markers = [] } = sampleChat(folder) ?? {};
  const { added, python } = loadsOf(folder).main;
  for (const { content: token, start, end } of markers) {
    const id = exportedId(folder, exported, token);
    const flags = added.tokens.get(token)?.flags;
    if (id === undefined || !flags || !isDelimited(token)) continue;
    if (exported.kindOf(id) === 'plain') return { cause: 'split', token };
    if (exported.mayStrip || python.mayMatchOtherwise(token)) continue;
    if (flags.rstrip && /\s/.test(text.charAt(end))) return { cause: 'strip', token, flag: 'rstrip' };
    if (flags.lstrip && /\s/.test(text.charAt(start - 1))) return { cause: 'strip', token, flag: 'lstrip' };
  }
  return undefined;
}

/** A chat is trained as its template prints it. An embedding model wants its EOS. */
function wrappingChanges(
  folder: Folder,
  { addsBos, addsEos, isEmbedder, roleIds, contentOf, templates }: Export,
): Retokenization[] {
  const prompt = sampledTemplate(folder)?.sampler.render(QUESTION, { prompt: true }).text;
  if (prompt === undefined || isEmbedder || templates.length === 0) return [];
  return (['bos', 'eos'] as const).flatMap((role) => {
    const token = contentOf(roleIds.get(role) ?? -1);
    const isNew = token !== undefined && (role === 'bos' ? addsBos && !prompt.startsWith(token) : addsEos);
    return isNew ? { cause: 'wrapping', role, token } : [];
  });
}

/** Lost scores change every text, so nothing else is worth saying then. A GGUF file alone shows only its template's prompt. */
export function retokenizationsOf(folder: Folder, exported: Export): Retokenization[] {
  if (exported.lacksScores) return [{ cause: 'scores' }];
  const isKnown = folder.subject.kind === 'folder' && loadsOf(folder).main.known;
  return [
    ...(isKnown ? [markerChange(folder, exported), spaceChange(folder, exported)] : []),
    ...wrappingChanges(folder, exported),
  ].filter(isDefined);
}
