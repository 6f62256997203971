import { fileAsTokenizer, wholeTokenizer } from '../analysis/pipeline/tokenizer-json';
import type { TargetName } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import type { Encoding, LibraryFailure, WholeTokenizer } from '../folder/probes';
import type { LibraryLoad } from '../loaders/library-load';
import { loadsOf } from '../loaders/loads';
import type { NoRecipe } from '../loaders/recipe';
import { titleOf } from '../loaders/targets';
import { itemAt, present } from '../text/collections';
import { count, quote } from '../text/wording';
import { maskOf, partAtOffset, type Preview, previewChat } from './chat-preview';
import { notesOn } from './encoding-notes';
import { type Piece, piecesOf, spansOf } from './pieces';
import { LONGEST_STAGED, type Stage, stagesOf } from './stages';

/** A conversation comes as JSON, so that its numbers keep their spelling and its keys their order. */
export type PlaygroundInput = ({ text: string } | { conversation: string; generationPrompt?: boolean }) & {
  addSpecialTokens: boolean;
  /** Without one: the tokenizers library if there is a tokenizer.json, and else transformers. */
  target?: TargetName;
  withStages?: boolean;
};

export interface PlaygroundResult extends Preview {
  /** The loader that was asked, as messages name it. */
  loader?: string;
  encoding?: Encoding;
  pieces: Piece[];
  stages?: Stage[];
  /** The error says why we cannot know the IDs; nothing has failed. */
  isUnknown?: boolean;
}

const LONGEST_INPUT = 200_000;

/** What to hand to the library, or why we cannot know what the loader gives for this text. */
function tokenizerFor(folder: Folder, load: LibraryLoad | undefined, text: string): WholeTokenizer | NoRecipe {
  if (!load) return { unknown: 'the folder has no tokenizer.json' };
  if (!load.python) return fileAsTokenizer(present(folder.ofKind('tokenizer')));
  const recipe = load.recipe();
  if ('unknown' in recipe) return recipe;
  const doubtful = recipe.added.find(
    ({ content, id }) => text.includes(content) && (id === undefined || load.python?.mayMatchOtherwise(content)),
  );
  return doubtful
    ? { unknown: `its class may match ${quote(doubtful.content)} in a way of its own` }
    : wholeTokenizer(recipe);
}

/** It probes, so run it through `withAnswers`. */
export function play(folder: Folder, input: PlaygroundInput): PlaygroundResult {
  const given: Preview =
    'text' in input ? { text: input.text, notes: [] } : previewChat(folder, input.conversation, input.generationPrompt);
  const { text, chat } = given;
  const target = input.target ?? (loadsOf(folder).library ?? loadsOf(folder).main).target;
  const soFar = { ...given, loader: titleOf(target), pieces: [] };
  if (text === undefined) return soFar;
  if (text.length > LONGEST_INPUT)
    return {
      pieces: [],
      notes: [],
      error: `The text has ${count(text.length, 'character')}, and the limit is ${count(LONGEST_INPUT, 'character')}.`,
    };

  const load = loadsOf(folder).of(target);
  const file = folder.ofKind('tokenizer');
  if (!load?.python && (file?.facts.fileProblem || file?.disk.hiddenBom))
    return { ...soFar, error: `${file.name} does not load: see its findings.` };
  const tokenizer = tokenizerFor(folder, load, text);
  if ('unknown' in tokenizer)
    return { ...soFar, isUnknown: true, error: `The IDs in ${titleOf(target)} are unknown: ${tokenizer.unknown}.` };
  const answer = folder.probe('encode', {
    tokenizer,
    text: text.toWellFormed(),
    addSpecialTokens: input.addSpecialTokens,
  });
  if (!answer) return soFar;
  if ('error' in answer) return { ...soFar, error: describeLibraryFailure(answer) };

  const { encoding } = answer;
  const spans = spansOf(text, encoding);
  const mask = chat?.trained && maskOf(chat.trained, encoding.offsets);
  const pieces = piecesOf(folder, present(load), text, encoding, spans).map((piece, index): Piece => {
    const { start, end } = itemAt(spans, index);
    return { ...piece, isTrained: mask?.[index], at: chat && end > 0 ? partAtOffset(chat, start)?.at : undefined };
  });
  const notes = notesOn(folder, present(load), { text, encoding, pieces, spans, wrapped: input.addSpecialTokens });
  const recipe = present(load).recipe();
  const hasStages = input.withStages && text.length <= LONGEST_STAGED && !('unknown' in recipe);
  const stages = hasStages
    ? stagesOf(folder, recipe, text.toWellFormed(), encoding, input.addSpecialTokens)
    : undefined;
  return { ...soFar, encoding, pieces, stages, notes: [...given.notes, ...notes] };
}

const describeLibraryFailure = ({ error, when }: LibraryFailure): string =>
  when === 'starting'
    ? `Nothing can be encoded, as ${error}. All else works without it.`
    : `The tokenizers library raised: ${error}`;
