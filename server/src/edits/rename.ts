import { rolesOf } from '../analysis/tokens/catalog';
import { bestId, isDefinedToken, vocabularyOf } from '../analysis/tokens/ids';
import { declarationsOf, nameMentions } from '../analysis/tokens/mentions';
import { isWholePiece } from '../analysis/tokens/pieces';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import type { LibraryLoad } from '../loaders/library-load';
import { loadsOf } from '../loaders/loads';
import { nearMatcher } from '../text/near-match';
import type { Edit } from '../text/span';
import { isDelimited } from '../text/token-shape';
import { quote } from '../text/wording';
import { lostWordCaveats, nameCaveats } from './caveats';
import { changeTokens } from './change-tokens';
import { type Plan, Refusal } from './plan';
import { renamesForProcessor } from './processor';
import { setSettings } from './settings';

export function requireToken(folder: Folder, content: string): void {
  if (isDefinedToken(folder, content) || nameMentions(folder, content).length > 0) return;
  const near = nearMatcher(slotsByContent(folder).keys(), true)(content);
  const problem = vocabularyOf(folder)
    ? 'is no token of this folder'
    : 'is in none of these files, and there is no vocabulary here to look it up in';
  throw new Refusal(`${quote(content)} ${problem}.${near ? ` Did you mean ${quote(near)}?` : ''}`);
}

/** Why no new token can have this name. */
export function nameRefusal(folder: Folder, name: string): string | undefined {
  if (name === '' || !name.isWellFormed()) return 'A token needs a text of whole characters.';
  if (!isDefinedToken(folder, name)) return undefined;
  const id = bestId(folder, name);
  return `${quote(name)} is taken: it is already a token${id === undefined ? '' : `, ID ${id}`}.`;
}

export function requireUnusedName(folder: Folder, name: string): void {
  const refusal = nameRefusal(folder, name);
  if (refusal) throw new Refusal(refusal);
}

/** A class that builds its own post-processor finds the tokens that are no role, such as Whisper's, by name. */
function looksUp(folder: Folder, load: LibraryLoad, content: string): boolean {
  const isAdded = () => nameMentions(folder, content).some(({ kind }) => kind === 'post-processor');
  return (
    load.python?.wrapsBy === 'code' &&
    load.python.name !== undefined &&
    rolesOf(load, content).length === 0 &&
    isAdded()
  );
}

function requireRenamable(folder: Folder, content: string): void {
  const inVocabulary = declarationsOf(folder, content).find(({ kind }) => kind === 'vocabulary');

  const owner = loadsOf(folder).all.find(
    (other) =>
      other.python?.isOwnToken(content) ||
      other.python?.namesInCode.includes(content) ||
      looksUp(folder, other, content),
  );
  if (owner)
    throw new Refusal(
      `${owner.python?.name} looks ${quote(content)} up by its name, and would raise or use another ID without it.`,
    );
  const merges = inVocabulary && folder.mergesFor(inVocabulary.file);
  if (merges?.usage()(content))
    throw new Refusal(
      `${quote(content)} is part of a merge in ${merges.file}, so under another name the tokenizer would not load.`,
    );
}

/** Gives tokens new names wherever they stand. A role that was only a class's default is written out. */
export function renameEverywhere(folder: Folder, renames: ReadonlyMap<string, string>): Edit[] {
  for (const content of renames.keys()) requireRenamable(folder, content);
  const defaults = loadsOf(folder).all.flatMap(({ specials }) =>
    [...specials.roles].filter(([, { mention, content }]) => !mention && renames.has(content)),
  );
  const roles = new Map(defaults.map(([role, { content }]) => [`${role}_token`, renames.get(content)]));
  const changes = [...renames].map(([content, newContent]) => ({ content, newContent }));
  return [
    ...changeTokens(folder, changes),
    ...setSettings(folder, folder.configName, [...roles]),
    ...renamesForProcessor(folder, renames),
  ];
}

/** A model's own settings may name a token, as Whisper's `lang_to_id` does, and we cannot know what reads them. */
function leftBehind(folder: Folder, content: string, edits: Edit[]): string[] {
  const files = (['modelConfig', 'generationConfig'] as const).flatMap((kind) => folder.nameOf(kind) ?? []);
  return files
    .filter((name) => isDelimited(content) && !edits.some(({ file }) => file === name))
    .filter((name) => folder.textOf(name).toString().includes(JSON.stringify(content)))
    .map((name) => `${name} still holds the old name, in a setting that we do not know.`);
}

export function rename(folder: Folder, content: string, name: string): Plan {
  requireToken(folder, content);
  if (name === content) return { edits: [] };
  requireUnusedName(folder, name);
  const renames = new Map([[content, name]]);
  const edits = renameEverywhere(folder, renames);
  const id = bestId(folder, content);
  const notes = [`Renamed ${quote(content)} to ${quote(name)}.${id === undefined ? '' : ` It keeps ID ${id}.`}`];
  if (!loadsOf(folder).all.some(({ added }) => added.tokens.has(content)) && !isWholePiece(folder, content)) {
    notes.push('It is no added token, so text that holds the new name is split into pieces. Add a token instead.');
  }
  notes.push(
    ...leftBehind(folder, content, edits),
    ...lostWordCaveats(folder, [content]),
    ...nameCaveats(folder, [name]),
  );
  // A role or list may already hold the new name: that is how half a rename is finished.
  return { edits, intent: { renames, frees: [name] }, notes };
}
