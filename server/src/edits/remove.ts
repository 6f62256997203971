import { familyOf, tokensInUse, type Family } from '../analysis/placeholders/families';
import { isDefinedToken, writtenId } from '../analysis/tokens/ids';
import { allMentions, PARTS } from '../analysis/tokens/mentions';
import type { Folder } from '../folder/folder';
import { slotsByContent } from '../folder/slots';
import { quote } from '../text/wording';
import { removeMentions } from './entries';
import { flagsOfFamily, joinFamily, nearestFamily } from './fill-gap';
import { flagEdits, listMentions, outsideOf } from './flags';
import { nameAfter, plainPlaceholder } from './placeholder-name';
import { Refusal, type Plan } from './plan';
import { renameEverywhere, requireToken } from './rename';

/** Turns tokens into placeholders, so that no other token moves. */
export function remove(folder: Folder, named: string[]): Plan {
  const contents = [...new Set(named)];
  for (const content of contents) requireRemovable(folder, content);
  const declared = contents
    .filter((content) => isDefinedToken(folder, content))
    .sort((a, b) => writtenId(folder, a)! - writtenId(folder, b)!);
  const ids = declared.map((content) => writtenId(folder, content)!);
  const family = ids.length ? nearestFamily(folder, ids[0]!) : undefined;
  const names = family ? namesIn(family, ids) : ids.map(plainPlaceholder);
  const renames = new Map(declared.map((content, index) => [content, names[index]!]));
  const taken = names.find((name) => isDefinedToken(folder, name));
  if (taken) throw new Refusal(`The placeholder's name, ${quote(taken)}, is taken.`);

  const unlisted = listMentions(folder, contents);
  const flagged = declared.flatMap((content) => flagEdits(folder, content, flagsOfFamily(family)));
  const edits = [...renameEverywhere(folder, renames), ...flagged].filter(outsideOf(unlisted));
  const notes = contents.map((content) =>
    renames.has(content)
      ? `${quote(content)} is now the placeholder ${quote(renames.get(content)!)}, ID ${writtenId(folder, content)}.`
      : `${quote(content)} has left the lists.`,
  );
  return {
    edits: [...edits, ...removeMentions(folder, unlisted)],
    intent: { renames, frees: contents.filter((content) => !renames.has(content)) },
    notes,
  };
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
