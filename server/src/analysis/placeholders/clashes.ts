// Two entries of one table with one ID, where no typo explains it. One of them came later, and the question is which.
import { Folder } from '../../folder/folder';
import { slotsByContent, slotsById } from '../../folder/slots';
import type { Declaration } from '../../formats/mention';
import { isDefined, uniqueBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { duplicatesOf } from '../tokens/duplicates';
import { earlierOf, isAsEarlier, isNewName } from '../tokens/earlier';
import { vocabularyOf } from '../tokens/ids';
import { nextId } from '../tokens/shifts';
import { rowCount } from '../weights/embedding';
import { claimable, familiesOf, familyOf, isFree, membersAround, tokensInUse } from './families';
import { isInOrder } from './numbering';
import { splitNumber } from './placeholder-names';

export interface Clash {
  label: string;
  holder: Declaration;
  newcomer: Declaration;
  /** Else either may have come later. */
  isCertain: boolean;
}

export const clashesOf = memoize((folder: Folder): Clash[] => {
  const inTables = duplicatesOf(folder).ids.filter(({ again }) => again.kind === 'declaration');
  return inTables.map(({ label, first, again }) => {
    const telling = signsOfAge(folder).find((isOlder) => isOlder(first) !== isOlder(again));
    const [holder, newcomer] = telling?.(again) ? [again, first] : [first, again];
    // A name that had an ID of its own may have been trained, so it is not sent elsewhere unasked.
    const isTyped = earlierOf(folder) ? isNewName(folder, newcomer.content) : telling !== undefined;
    const isCertain = isTyped || [first, again].some(({ content }) => isFree(folder, content));
    return {
      label,
      holder,
      newcomer,
      isCertain: isCertain || (!earlierOf(folder) && wasPlaceholder(folder, first.id)),
    };
  });
});

/** The first of these that tells two entries apart decides. */
function signsOfAge(folder: Folder): ((entry: Declaration) => boolean)[] {
  const isInEveryTable = ({ content, id }: Declaration) => {
    const slot = slotsByContent(folder)
      .get(content)
      ?.find((one) => one.id === id);
    return new Set(slot?.declarations.map(({ table }) => table)).size === folder.tables.length;
  };
  return [
    (entry) => isAsEarlier(folder, entry),
    ({ content, id }) => vocabularyOf(folder)?.idOf(content) === id,
    isInEveryTable,
    (entry) => isFree(folder, entry.content) && fitsFamily(folder, entry),
    ({ content }) => !isFree(folder, content),
    ({ content }) => tokensInUse(folder).has(content),
  ];
}

/** Its number lies between those of the members around it. */
function fitsFamily(folder: Folder, { content, id }: Declaration): boolean {
  const family = familyOf(folder, content);
  const digits = splitNumber(content, folder.configuration)?.digits;
  const [below, above] = family ? membersAround(family, id) : [];
  return isInOrder([below, { position: id, digits, pinned: false }, above].filter(isDefined));
}

/** A family counts this ID, as it does after a claim. So neither name on it was there from the start. */
const wasPlaceholder = (folder: Folder, id: number): boolean =>
  familiesOf(folder).some((family) => {
    const [below, above] = membersAround(family, id);
    return below && above && Math.abs(Number(above.digits) - Number(below.digits)) === above.position - below.position;
  });

/** For each name that was surely typed with another named token's ID: the next free ID. */
export const newcomersPlaced = memoize((folder: Folder): ReadonlyMap<string, number> => {
  const named = clashesOf(folder).filter(
    ({ holder, newcomer, isCertain }) =>
      isCertain && ![holder, newcomer].some(({ content }) => isFree(folder, content)),
  );
  return nextFreeIds(
    folder,
    named.map(({ newcomer }) => newcomer),
  );
});

/** Each takes the next free placeholder after its ID, or else the first, or else a spare row. With none it is left out. */
export function nextFreeIds(folder: Folder, entries: Declaration[]): Map<string, number> {
  if (entries.length === 0) return new Map();
  const isShared = (id: number) => (slotsById(folder).get(id)?.length ?? 0) > 1;
  const free = claimable(folder).flatMap(({ id }) => (id === undefined || isShared(id) ? [] : id));
  let next = nextId(folder) ?? Infinity;
  const placed = new Map<string, number>();
  for (const { content, id } of uniqueBy(entries, (entry) => entry.content)) {
    const above = free.findIndex((other) => other > id);
    const [taken] = free.splice(Math.max(0, above), 1);
    if (taken !== undefined) placed.set(content, taken);
    else if (next < (rowCount(folder) ?? Infinity)) placed.set(content, next++);
  }
  return placed;
}
