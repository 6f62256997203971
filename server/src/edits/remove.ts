import { familiesOf, familyOf, isFree, nearestFamily, tokensInUse } from '../analysis/placeholders/families';
import { type Family } from '../analysis/placeholders/find-families';
import {
  flagsOfFamily,
  highestName,
  nameAfter,
  namesBetween,
  plainPlaceholder,
} from '../analysis/placeholders/new-members';
import { bestContent, isDefinedToken, writtenId } from '../analysis/tokens/ids';
import { allMentions, declarationsOf, PARTS } from '../analysis/tokens/mentions';
import { baseEnd, nextId } from '../analysis/tokens/shifts';
import { rowCount } from '../analysis/weights/embedding';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import { loadsOf } from '../loaders/loads';
import { hasItems, zip } from '../text/collections';
import { count, quote, summedUp } from '../text/wording';
import { lostWordCaveats } from './caveats';
import { removeMentions } from './entries';
import { flagEdits, listMentions, outsideOf } from './flags';
import { type Plan, Refusal } from './plan';
import { renameEverywhere, requireToken } from './rename';

/** Turns tokens into placeholders, so that no other token moves. Those that no token follows are taken out. */
export function remove(folder: Folder, named: string[]): Plan {
  const contents = [...new Set(named)];
  const last = lastAppended(folder, contents);
  for (const content of contents) requireRemovable(folder, content, last.has(content));
  const placed = contents
    .flatMap((content) => {
      const id = last.has(content)
        ? undefined
        : (writtenId(folder, content) ?? loadsOf(folder).known?.added.base?.idOf(content));
      return id === undefined ? [] : [{ content, id }];
    })
    .sort((a, b) => a.id - b.id);
  const declared = placed.map(({ content }) => content);
  const ids = placed.map(({ id }) => id);
  const family = hasItems(ids) ? nearestFamily(familiesOf(folder), ids[0]) : undefined;
  const names = family ? namesIn(family, ids) : ids.map(plainPlaceholder);
  const renames = new Map(zip(declared, names));
  const taken = names.find((name) => isDefinedToken(folder, name));
  if (taken) throw new Refusal(`The placeholder's name, ${quote(taken)}, is taken.`);

  const unlisted = listMentions(folder, contents);
  const flagged = declared.flatMap((content) => flagEdits(folder, content, flagsOfFamily(family)));
  const edits = [...renameEverywhere(folder, renames), ...flagged].filter(outsideOf(unlisted));
  const outcome = (content: string) => {
    const id = writtenId(folder, content);
    const name = renames.get(content);
    if (name !== undefined) return `is now the placeholder ${quote(name)}, ID ${id}`;
    return last.has(content) ? `is taken out, since no token follows its ID ${id}` : 'has left the lists';
  };
  const notes = summedUp(
    contents,
    (content) => `${quote(content)} ${outcome(content)}.`,
    (more) => `${count(more, 'more token')} are removed.`,
  );
  const takenOut = [...last].flatMap((content) => declarationsOf(folder, content));
  return {
    edits: [...edits, ...removeMentions(folder, [...unlisted, ...takenOut])],
    intent: { renames, frees: contents.filter((content) => !renames.has(content)) },
    notes: [...notes, ...lostWordCaveats(folder, contents)],
  };
}

/** Those of the tokens that end the added ones. Placeholders that end on the embedding's last row keep that length. */
function lastAppended(folder: Folder, contents: string[]): Set<string> {
  const named = new Set(contents);
  const last = new Set<string>();
  const end = nextId(folder);
  if (end === undefined || (end === rowCount(folder) && nearestFamily(familiesOf(folder), end))) return last;
  // Where we do not know what loads, a named token may not be the last.
  const mayGo = (content: string) => named.has(content) && (loadsOf(folder).known ?? isFree(folder, content));
  for (let id = end - 1; id >= (baseEnd(folder) ?? 0); id--) {
    const content = bestContent(folder, id);
    if (content === undefined || !mayGo(content)) break;
    last.add(content);
  }
  return last;
}

/** Why a placeholder cannot be taken out. */
function whyKept(folder: Folder, content: string): string {
  const id = writtenId(folder, content) ?? 0;
  const end = nextId(folder);
  if (id < (baseEnd(folder) ?? 0)) return 'the vocabulary has it, where its entry keeps the later IDs in place';
  if (end === undefined) return 'without the vocabulary we cannot tell whether a token follows it';
  return id + 1 < end && end !== rowCount(folder)
    ? `it keeps the tokens after ID ${id} in place. Only the last ones can be taken out`
    : `the tokenizer ends on the last of the embedding's ${end} rows, which a resize would then cut off`;
}

function requireRemovable(folder: Folder, content: string, isLast: boolean): void {
  requireToken(folder, content);
  if (tokensInUse(folder).has(content)) {
    const use = allMentions(folder, content).find(({ kind }) => !['declaration', 'vocabulary', 'list'].includes(kind));
    throw new Refusal(
      `${quote(content)} is in use, ${use ? `by ${use.key ?? PARTS[use.kind]} in ${use.file}` : "as the class's default for a role"}. Change that first.`,
    );
  }
  if (familyOf(folder, content) && isDefinedToken(folder, content) && !isLast)
    throw new Refusal(`${quote(content)} is a placeholder already, and must stay: ${whyKept(folder, content)}.`);
  if (isDefinedToken(folder, content) && !slotsByContent(folder).has(content)) {
    throw new Refusal(`${quote(content)} is an ordinary entry of the vocabulary, not an added token.`);
  }
}

/** Numbers that fit between the neighbours; where none do, the next after the highest, as no other name may change. */
const namesIn = (family: Family, ids: number[]): string[] =>
  namesBetween(family, ids) ?? ids.map((_, index) => nameAfter(highestName(family), index + 1));
