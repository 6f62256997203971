import { type Family, familyOf, tokensInUse } from '../analysis/placeholders/families';
import { isDefinedToken, writtenId } from '../analysis/tokens/ids';
import { allMentions, declarationsOf, PARTS } from '../analysis/tokens/mentions';
import { rowCount } from '../analysis/weights/embedding';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import { loadsOf } from '../loaders/loads';
import { firstOf, itemAt, present, valueAt } from '../text/collections';
import { count, quote, summedUp } from '../text/wording';
import { lostWordCaveats } from './caveats';
import { removeMentions } from './entries';
import { flagsOfFamily, joinFamily, nearestFamily } from './fill-gap';
import { flagEdits, listMentions, outsideOf } from './flags';
import { nameAfter, plainPlaceholder } from './placeholder-name';
import { type Plan, Refusal } from './plan';
import { renameEverywhere, requireToken } from './rename';

/** Turns tokens into placeholders, so that no other token moves. Those that no token follows are taken out. */
export function remove(folder: Folder, named: string[]): Plan {
  const contents = [...new Set(named)];
  for (const content of contents) requireRemovable(folder, content);
  const last = lastAppended(folder, contents);
  const declared = contents
    .filter((content) => isDefinedToken(folder, content) && !last.has(content))
    .sort((a, b) => present(writtenId(folder, a)) - present(writtenId(folder, b)));
  const ids = declared.map((content) => present(writtenId(folder, content)));
  const family = ids.length ? nearestFamily(folder, firstOf(ids)) : undefined;
  const names = family ? namesIn(family, ids) : ids.map(plainPlaceholder);
  const renames = new Map(declared.map((content, index) => [content, itemAt(names, index)]));
  const taken = names.find((name) => isDefinedToken(folder, name));
  if (taken) throw new Refusal(`The placeholder's name, ${quote(taken)}, is taken.`);

  const unlisted = listMentions(folder, contents);
  const flagged = declared.flatMap((content) => flagEdits(folder, content, flagsOfFamily(family)));
  const edits = [...renameEverywhere(folder, renames), ...flagged].filter(outsideOf(unlisted));
  const outcome = (content: string) => {
    const id = writtenId(folder, content);
    if (renames.has(content)) return `is now the placeholder ${quote(valueAt(renames, content))}, ID ${id}`;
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

/** Those of the tokens that end the added ones. One that may have claimed a family's last slot gives it back instead. */
function lastAppended(folder: Folder, contents: string[]): Set<string> {
  const load = loadsOf(folder).known;
  const named = new Set(contents);
  const last = new Set<string>();
  if (!load) return last;
  for (let id = load.added.highestId; id > present(load.added.base).highestId; id--) {
    const content = load.added.contentOf(id);
    if (content === undefined || !named.has(content) || (id + 1 === rowCount(folder) && nearestFamily(folder, id)))
      break;
    last.add(content);
  }
  return last;
}

function requireRemovable(folder: Folder, content: string): void {
  requireToken(folder, content);
  if (tokensInUse(folder).has(content)) {
    const use = allMentions(folder, content).find(({ kind }) => !['declaration', 'vocabulary', 'list'].includes(kind));
    throw new Refusal(
      `${quote(content)} is in use, ${use ? `by ${use.key ?? PARTS[use.kind]} in ${use.file}` : "as the class's default for a role"}. Change that first.`,
    );
  }
  if (familyOf(folder, content)) throw new Refusal(`${quote(content)} is a placeholder already.`);
  if (isDefinedToken(folder, content) && !slotsByContent(folder).has(content)) {
    throw new Refusal(`${quote(content)} is an ordinary entry of the vocabulary, not an added token.`);
  }
}

/** Numbers that fit between the neighbours; where none do, the next after the highest, as no other name may change. */
function namesIn(family: Family, ids: number[]): string[] {
  const joined = joinFamily(family, ids);
  if (joined?.changes.length === 0) return joined.names;
  return ids.map((_, index) => nameAfter(family, index + 1));
}
