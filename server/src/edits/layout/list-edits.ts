// Placeholders in the lists of special tokens, which hold names and no IDs.
import { familiesOf, tokensInUse } from '../../analysis/placeholders/families';
import { type Family } from '../../analysis/placeholders/find-families';
import { type Naming, numbersFor } from '../../analysis/placeholders/naming';
import { nameIn } from '../../analysis/placeholders/new-members';
import { looksLikePlaceholder, splitNumber } from '../../analysis/placeholders/placeholder-names';
import { isMemberName } from '../../analysis/slips/family-names';
import { isDefinedToken } from '../../analysis/tokens/ids';
import { Folder } from '../../folder/folder';
import { slotsByContent } from '../../folder/slots';
import { listsIn, type SpecialSetting } from '../../formats/facts';
import type { NameMention, TableToken } from '../../formats/mention';
import { insertEntries, spacingOf } from '../../syntax/json/splices';
import { type Edit, inFile } from '../../text/span';
import { removeMentions } from '../entries';
import { respell } from '../spelling';

export const listsOf = (folder: Folder): SpecialSetting[] => folder.documents.flatMap(({ facts }) => listsIn(facts));

/** Puts names into a list, after one of its entries or at its start. */
export function insertAfter(
  folder: Folder,
  list: SpecialSetting,
  after: NameMention | undefined,
  names: string[],
): Edit[] {
  const { value } = list.member;
  if (value.type !== 'array') return [];
  const text = folder.textOf(list.file);
  const spacing = spacingOf(text, value);
  const index = value.items.findIndex((item) => item === after?.entry) + 1;
  return inFile(
    list.file,
    insertEntries(
      text,
      value,
      names.map((name) => ({ index, text: spacing.value(name) })),
    ),
  );
}

/** A list that names every member of a family gains the new ones too. */
export function extendLists(folder: Folder, { members }: Family, names: string[]): Edit[] {
  const inFamily = new Set(members.map(({ content }) => content));
  return listsOf(folder).flatMap((list) => {
    const listed = list.tokens.filter(({ content }) => inFamily.has(content));
    const isWhole = new Set(listed.map(({ content }) => content)).size === inFamily.size;
    return isWhole ? insertAfter(folder, list, listed.at(-1), names) : [];
  });
}

/** Lists follow the tables: an entry takes the new name of its ID, or goes with it. */
export function followingLists(folder: Folder, tokens: TableToken[], renames: ReadonlyMap<string, string>): Edit[] {
  const byContent = new Map(tokens.map((token) => [token.content, token]));
  return listsOf(folder).flatMap((list) => {
    const listed = new Set<string>();
    const edits: Edit[] = [];
    const removed: NameMention[] = [];
    for (const mention of list.tokens.filter(({ content }) => isDefinedToken(folder, content))) {
      const name = renames.get(mention.content) ?? mention.content;
      const token = byContent.get(name);
      const isRenamed = name !== mention.content;
      const isGone = token
        ? isRenamed && !token.flags.special && !looksLikePlaceholder(name, folder.configuration)
        : slotsByContent(folder).has(name);
      if (isGone || listed.has(name)) removed.push(mention);
      else if (isRenamed) edits.push(respell(folder.textOf(list.file), mention, name));
      listed.add(name);
    }
    const unlisted = (family: Family) =>
      tokens.flatMap(({ content }) => (isMemberName(family, content) && !listed.has(content) ? content : []));
    const named = new Set(list.tokens.map(({ content }) => content));
    const added = familiesOf(folder)
      .filter(({ members }) => members.every(({ content }) => named.has(content)))
      .flatMap((family) => {
        const last = list.tokens.findLast((one) => isMemberName(family, one.content) && !removed.includes(one));
        return insertAfter(folder, list, last, unlisted(family));
      });
    return [...edits, ...added, ...removeMentions(folder, removed)];
  });
}

/** The new names for a family that no table has. In each list, positions stand in for IDs. */
export function renumberedLists(folder: Folder, family: Family, naming: Naming): Map<NameMention, string> | undefined {
  const names = new Map<NameMention, string>();
  for (const { tokens } of listsOf(folder)) {
    const members = tokens.flatMap((mention, position) => {
      const { pattern, digits } = splitNumber(mention.content, folder.configuration) ?? {};
      const pinned = tokensInUse(folder).has(mention.content);
      return pattern === family.pattern ? [{ mention, position, digits, pinned }] : [];
    });
    const numbers = members.length ? numbersFor(members, naming) : [];
    if (!numbers) return undefined;
    members.forEach(({ mention, digits }, index) => {
      const number = numbers[index];
      if (number !== undefined && number !== digits) names.set(mention, nameIn(family, number));
    });
  }
  return names;
}
