import type { FamilyMember } from '../analysis/placeholders/families';
import type { Folder } from '../folder/folder';
import { groupBy, valueAt } from '../text/collections';
import { changeTokens, type TokenChange } from './change-tokens';
import type { Plan } from './plan';

/** The changes that give each member its new name or ID. */
export function memberChanges(
  members: FamilyMember[],
  change: (member: FamilyMember, index: number) => Pick<TokenChange, 'newContent' | 'newId'>,
): TokenChange[] {
  const copies = groupBy(members, ({ content }) => content);
  const copyIndex = new Map(
    [...copies.values()].flatMap((same) => same.map((member, index) => [member, index] as const)),
  );
  return members.flatMap((member, index) => {
    const { content, id } = member;
    const { newContent = content, newId = id } = change(member, index);
    const same = valueAt(copies, content);
    const copy = same.length > 1 ? { index: valueAt(copyIndex, member), total: same.length } : undefined;
    return newContent === content && newId === id
      ? []
      : [{ content, id, copy, newContent, newId: newId === id ? undefined : newId }];
  });
}

export function planOf(folder: Folder, changes: TokenChange[]): Plan {
  const renames = new Map(
    changes.filter(({ copy }) => !copy).map(({ content, newContent }) => [content, newContent ?? content]),
  );
  const frees = changes
    .filter(({ copy, newId }) => copy || newId !== undefined)
    .flatMap(({ content, newContent }) => [content, newContent ?? content]);
  return { edits: changeTokens(folder, changes), intent: { renames, frees, realigns: frees.length > 0 } };
}
