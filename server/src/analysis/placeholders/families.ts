import { apartIfIgnored } from '../../folder/configuration';
import type { Folder } from '../../folder/folder';
import { type Slot, slotsByContent, slotsById, slotsOf } from '../../folder/slots';
import { listsIn } from '../../formats/facts';
import { hasName } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { allRoles } from '../../loaders/specials';
import { firstReaching, isDefined } from '../../text/collections';
import { keepLast, memoize } from '../../text/keeping';
import { isDelimited } from '../../text/token-shape';
import { conflictsOf } from '../tokens/conflicts';
import { bestContent } from '../tokens/ids';
import { usesIn } from '../tokens/mentions';
import { type Family, type FamilyMember, findFamilies } from './find-families';
import { looksLikePlaceholder, splitAnyNumber } from './placeholder-names';
import { vocabularyCandidates } from './vocabulary-candidates';

/** The tokens that a role, a template, the pipeline or a model config relies on. */
export const tokensInUse = memoize((folder: Folder): Set<string> => {
  // Where a fault shifts what loads, an ID still means the token that is written with it.
  const withId = (id: number) => {
    const loaded = bestContent(folder, id);
    const written = slotsById(folder).get(id) ?? [];
    return written.length || slotsByContent(folder).has(loaded ?? '') ? written.map(({ content }) => content) : loaded;
  };
  return new Set([
    ...usesIn(folder)
      .filter(({ kind }) => kind !== 'list')
      .flatMap((mention) => (hasName(mention) ? mention.content : withId(mention.id)))
      .filter(isDefined),
    ...allRoles(loadsOf(folder).v5).map(([, { content }]) => content),
  ]);
});

const without = keepLast((all: Slot[], left: Slot[]): Slot[] => {
  const isLeft = new Set(left);
  return all.filter((slot) => !isLeft.has(slot));
});

/** Where two tables contradict each other, only the likelier side is a member. */
export const familiesOf = memoize((folder: Folder): Family[] => {
  const odd = conflictsOf(folder).map((conflict) => conflict.odd);
  return odd.length ? familiesAmong(folder, without(slotsOf(folder), odd)) : writtenFamilies(folder);
});

/** With both sides of every contradiction. */
export const writtenFamilies = memoize((folder: Folder): Family[] => familiesAmong(folder, slotsOf(folder)));

const lastFamilies = keepLast(findFamilies);

function familiesAmong(folder: Folder, slots: Slot[]): Family[] {
  const lists = folder.documents.flatMap(({ facts }) => listsIn(facts).map(({ tokens }) => tokens));
  return lastFamilies(
    slots,
    vocabularyCandidates(folder),
    lists,
    [...tokensInUse(folder)],
    folder.configuration.placeholders,
  );
}

const membership = (folder: Folder) => familyByContent(familiesOf(folder));

const familyByContent = memoize((families: Family[]) => {
  const byContent = new Map<string, Family>();
  for (const family of families) for (const { content } of family.members) byContent.set(content, family);
  return byContent;
});

export const familyOf = (folder: Folder, content: string): Family | undefined => membership(folder).get(content);

/** Only the plainest names are trusted without a family. */
export const needsNoFamily = (folder: Folder, content: string): boolean =>
  /reserved|unused|placeholder|dummy/i.test(content) &&
  isDelimited(content) &&
  looksLikePlaceholder(content, folder.configuration);

/** The last one or two of a family that has been claimed. */
const isLeftOver = (folder: Folder, content: string): boolean =>
  needsNoFamily(folder, content) && slotsByContent(folder).get(content)?.length === 1;

export const isPlaceholder = (folder: Folder, content: string): boolean =>
  membership(folder).has(content) || isLeftOver(folder, content);

export const isFree = (folder: Folder, content: string): boolean =>
  isPlaceholder(folder, content) && !tokensInUse(folder).has(content);

export type FreeSlot = { content: string; id: number | undefined };

/** The free members of families by ascending ID, and then the lone placeholders. */
export const claimable = memoize((folder: Folder): FreeSlot[] => {
  const members = familiesOf(folder)
    .flatMap((family) => family.members.filter(({ pinned }) => !pinned))
    .sort((a, b) => a.position - b.position);
  const inFamily = new Set(members.map(({ content }) => content));
  const lone = slotsOf(folder).filter(({ content }) => !inFamily.has(content) && isFree(folder, content));
  return [...members, ...lone];
});

/** Of the families with IDs, the one that has a member nearest to this ID. */
export function nearestFamily(families: Family[], id: number): Family | undefined {
  const distance = (family: Family) =>
    Math.min(...membersAround(family, id, id).map((member) => Math.abs((member?.id ?? Infinity) - id)));
  return families.filter((family) => distance(family) < Infinity).sort((a, b) => distance(a) - distance(b))[0];
}

/** The last member below an ID, and the first from `from` on. */
export function membersAround({ members }: Family, id: number, from = id + 1): (FamilyMember | undefined)[] {
  const indexOf = (lowest: number) => firstReaching(members, ({ position }) => position >= lowest);
  return [members[indexOf(id) - 1], members[indexOf(from)]];
}

/** Tokens that differ only in a number are one group for a finding, placeholders or not. */
export const groupKey = (folder: Folder, content: string): string =>
  tokensInUse(folder).has(content) || apartIfIgnored(folder.configuration, content)
    ? content
    : (splitAnyNumber(content)?.pattern ?? content);
