import type { Folder } from '../../folder/folder';
import { type Slot, slotsOf, tablesAreWhole } from '../../folder/slots';
import type { LibraryLoad } from '../../loaders/library-load';
import { loadsOf } from '../../loaders/loads';
import { hasItems, type NonEmpty } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { splitNumber } from '../placeholders/placeholder-names';
import { conflictsOf } from './conflicts';
import { duplicatesOf } from './duplicates';
import { earlierOf } from './earlier';
import { vocabularyOf } from './ids';

export interface IdRange {
  first: number;
  last: number;
}

/** Its IDs belong to no token, though a later one does. */
export interface Gap extends IdRange {
  below: Slot | undefined;
  above: Slot;
}

export interface Shift {
  slot: Slot;
  /** The loaders that give it another ID than the written one, or none. */
  outcomes: NonEmpty<{ load: LibraryLoad; id: number | undefined }>;
}

/** The gaps among `slots`, which are sorted by ID, from `start` on. */
function gapsAmong(slots: Slot[], start: number): Gap[] {
  const gaps: Gap[] = [];
  let next = start;
  slots.forEach((above, index) => {
    if (above.id > next) gaps.push({ first: next, last: above.id - 1, below: slots[index - 1], above });
    next = Math.max(next, above.id + 1);
  });
  return gaps;
}

/** Where the base vocabulary ends, if one is at hand. */
export function baseEnd(folder: Folder): number | undefined {
  const base = loadsOf(folder).all.find(({ known }) => known)?.added.base ?? vocabularyOf(folder);
  return base && base.highestId + 1;
}

/** The first ID after all that the files declare. A config alone lists base IDs too, so it cannot tell. */
export function nextId(folder: Folder): number | undefined {
  const end = baseEnd(folder);
  if (end === undefined && !folder.facts('addedTokens')?.table?.entries.length) return undefined;
  return Math.max(end ?? 0, (slotsOf(folder).at(-1)?.id ?? -1) + 1);
}

/**
 * With a vocabulary, every gap after it. Without one, only the gaps that no base token can explain: those in
 * added_tokens.json, those between two members of a family, and the one that a deleted first entry leaves.
 */
export const gapsOf = memoize((folder: Folder): Gap[] => {
  const slots = slotsOf(folder).filter(({ content, id }) => content !== '' && Number.isInteger(id));
  const end = baseEnd(folder);
  if (!tablesAreWhole(folder) || slots.length === 0) return [];
  if (end !== undefined) return gapsAmong(slots, end);

  const inAddedTokens = (slot: Slot) => slot.declarations.some(({ file }) => file === folder.nameOf('addedTokens'));
  const patternOf = ({ content }: Slot) => splitNumber(content, folder.configuration)?.pattern;
  const isAmongAdded = ({ first, last, below, above }: Gap) => {
    if (!below) return false;
    // Some versions saved the base vocabulary's first few special tokens in added_tokens.json too.
    const leavesBase = first < 1000 && last - first > 1000;
    const inOneFamily = patternOf(below) !== undefined && patternOf(below) === patternOf(above);
    return inOneFamily || (inAddedTokens(below) && inAddedTokens(above) && !leavesBase);
  };
  const gaps = gapsAmong(slots, 0);
  const base = gaps.findLast((gap) => !isAmongAdded(gap));
  return [...(base && inAddedTokens(base.above) ? lostStart(folder, base) : []), ...gaps.filter(isAmongAdded)];
});

/** Of the IDs that seem to be the base vocabulary's, the last ones, if added tokens had them earlier. */
function lostStart(folder: Folder, base: Gap): Gap[] {
  let first = base.last + 1;
  while (earlierOf(folder)?.byId.has(first - 1) && first > base.first) first--;
  return first > base.first && first <= base.last ? [{ ...base, first, below: undefined }] : [];
}

/** A repeated, contradicted or nameless entry shifts those after it; that is no second fault. */
export function shiftsAreExplained(folder: Folder): boolean {
  const { texts, ids } = duplicatesOf(folder);
  const hasNamelessEntry = folder
    .facts('tokenizerConfig')
    ?.valueProblems.some(({ lostName }) => lostName !== undefined);
  return (
    texts.length + ids.length > 0 || hasNamelessEntry || conflictsOf(folder).some(({ readers }) => readers.length > 0)
  );
}

export const shiftsOf = memoize((folder: Folder): Shift[] => {
  if (!tablesAreWhole(folder) || shiftsAreExplained(folder)) return [];
  const loads = loadsOf(folder).all.filter(({ known }) => known);
  const stale = new Set(conflictsOf(folder).map(({ odd }) => odd));
  const shifts: Shift[] = [];
  const slots = slotsOf(folder);
  const loaded = loads.map(({ added }) => added.tokens.idsOf(slots));
  for (const slot of slots.filter(({ id }, index) => loaded.some((ids) => ids[index] !== id))) {
    const { content } = slot;
    if (content === '' || stale.has(slot)) continue;
    const outcomes = loads
      .map((load) => ({ load, id: load.added.idOf(content) }))
      // A class that adds tokens of its own may well have one that its tables lack.
      .filter(({ load, id }) => id !== slot.id && (id !== undefined || !load.python?.addsOwnTokens));
    if (hasItems(outcomes)) shifts.push({ slot, outcomes });
  }
  return shifts;
});

const MOST_HOLES = 10_000;

/** The IDs that the base vocabulary skips. */
export function holesOf(folder: Folder): number[] {
  const vocabulary = vocabularyOf(folder);
  const missing = vocabulary ? vocabulary.highestId + 1 - vocabulary.size : 0;
  return vocabulary && missing <= MOST_HOLES ? vocabulary.holes(missing) : [];
}
