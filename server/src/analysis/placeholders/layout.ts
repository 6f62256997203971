// Where every added token belongs. Named tokens are fixed points. Placeholders keep their order, flow into the IDs that
// are left, and grow or shrink at their family's end. Every fix of placeholders, and `renumber`, is a wish to this.
import { Folder } from '../../folder/folder';
import { slotsByContent } from '../../folder/slots';
import { entriesById } from '../../folder/table-index';
import { MARKER_FLAGS, type TableToken, type TokenTable, withDefaults } from '../../formats/mention';
import { earlierOf } from '../tokens/earlier';
import { isDefinedToken } from '../tokens/ids';
import { pastesOf } from '../tokens/pastes';
import { baseEnd, gapsOf, holesOf, type IdRange, nextId, shiftsOf } from '../tokens/shifts';
import { rowCount } from '../weights/embedding';
import { clashesOf } from './clashes';
import { nearestFamily, writtenFamilies } from './families';
import { type Family } from './find-families';
import { type Deadlock, fixedPoints } from './fixed-points';
import { namedMembers, type Naming } from './naming';
import { plainPlaceholder } from './new-members';
import { splitNumber } from './placeholder-names';

export interface Wish {
  /** Named tokens that take these IDs, whatever is written. */
  placed?: ReadonlyMap<string, number>;
  /** Tokens that go. */
  dropped?: readonly string[];
  /** Deleted placeholders stay deleted, where only placeholders follow. Otherwise their IDs are filled. */
  closes?: boolean;
  /** Named tokens that were deleted come back. Otherwise placeholders take their IDs. */
  restores?: boolean;
  /** Entries that have no ID of their own, as pasted ones, are more placeholders. Otherwise they go. */
  grows: boolean;
  naming: Naming;
  /** The other families are fixed points. */
  isWanted?: (family: Family) => boolean;
}

export type Blocker =
  { kind: 'deadlock'; tokens: Deadlock } | { kind: 'wide-gap'; gap: IdRange } | { kind: 'names'; family: Family };

export interface Layout {
  /** By ascending ID. */
  tokens: TableToken[];
  /** How many more placeholders were wished for than there is room for. */
  unfitted: number;
  /** What it leaves as it is, though that is wrong. */
  blockers: Blocker[];
}

/** A wider gap is a mistyped ID, not missing tokens. */
export const WIDEST_GAP = 10_000;

export function layOut(folder: Folder, wish: Wish): Layout {
  const { placed = new Map<string, number>(), dropped = [], isWanted = () => true } = wish;
  const withIds = writtenFamilies(folder).filter(({ members }) => members.some(({ id }) => id !== undefined));
  const families = withIds.filter(isWanted).sort((a, b) => lastIdOf(a) - lastIdOf(b));
  const movable = new Set(families.flatMap(({ members }) => members.flatMap((one) => (one.pinned ? [] : one.content))));
  const { tokens, deadlocks } = fixedPoints(folder, (content) => movable.has(content), placed, dropped);
  const blockers = deadlocks.map((pair): Blocker => ({ kind: 'deadlock', tokens: pair }));

  // Each ID goes to the first that asks for it.
  const taken = new Set(tokens.map(({ id }) => id));
  const take = (ids: number[]) => ids.filter((id) => !taken.has(id) && taken.add(id));
  const runs = families.map((family) => {
    const own = take(family.members.flatMap(({ pinned, position }) => (pinned ? [] : position)));
    return { family, own, empty: [] as number[] };
  });
  const top = highest(taken);
  const lastOther = new Map(wish.closes ? runs.map(({ family, own }) => [family, highest(taken, own)]) : []);

  for (const gap of emptyRanges(folder, wish, top)) {
    const family = nearestFamily(withIds, gap.first);
    const run = runs.find((one) => one.family === family);
    const isClosed = family && (lastOther.get(family) ?? Infinity) < gap.first;
    if (gap.last - gap.first >= WIDEST_GAP && !isClosed) blockers.push({ kind: 'wide-gap', gap });
    else if (run ?? !family) {
      for (const id of take(idsFrom(gap.first, Math.min(gap.last, gap.first + WIDEST_GAP)))) {
        const restored = restoredAt(folder, wish, id, family);
        if (restored ?? !run) tokens.push(restored ?? { content: plainPlaceholder(id), id, flags: MARKER_FLAGS });
        else run.empty.push(id);
      }
    }
  }

  const rows = rowCount(folder) ?? Infinity;
  // A config alone does not tell where the vocabulary ends, unless placeholders end it.
  const endsInFamily = runs.some(({ own }) => own.includes(top));
  let next = nextId(folder) === undefined && !endsInFamily ? Infinity : Math.max(top + 1, baseEnd(folder) ?? 0);
  let unfitted = 0;
  for (const { family, own, empty } of runs) {
    const ids = [...own, ...empty].sort((a, b) => a - b);
    const size =
      own.length + (wish.closes ? -halfDeleted(folder, family) : empty.length) + growth(folder, family, wish, own);
    // A tokenizer that ends on the embedding's last row keeps its length, or the next resize would cut the model.
    const floor = top + 1 === rows ? top : Math.max(highest(taken, ids), (baseEnd(folder) ?? 0) - 1);
    while (ids.length > size && (ids.at(-1) ?? floor) > floor) ids.pop();
    while (ids.length < size && next < rows) ids.push(...take([next++]));
    unfitted += Math.max(0, size - ids.length);

    const members = namedMembers(folder, family, ids, wish.naming);
    for (const member of members ?? []) tokens.push(member);
    if (!members) blockers.push({ kind: 'names', family });
  }
  return { tokens: tokens.sort((a, b) => a.id - b.id), unfitted, blockers };
}

const lastIdOf = ({ members }: Family): number => members.at(-1)?.position ?? 0;

export const idsFrom = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

function highest(ids: Set<number>, except: number[] = []): number {
  const left = new Set(except);
  return [...ids].reduce((most, id) => (left.has(id) ? most : Math.max(most, id)), -1);
}

/** The IDs up to `top` that have no token, or that a token is to leave. */
function emptyRanges(folder: Folder, { placed, dropped = [] }: Wish, top: number): IdRange[] {
  const leaving = [...(placed?.keys() ?? []), ...dropped].flatMap(
    (content) => slotsByContent(folder).get(content) ?? [],
  );
  const singles = [...holesOf(folder), ...leaving.map(({ id }) => id)].map((id) => ({ first: id, last: id }));
  const end = Math.max(top, (baseEnd(folder) ?? 0) - 1);
  return [...gapsOf(folder), ...singles].filter(({ last }) => last < end);
}

/** The earlier token of an empty ID, if it is to come back and its family will not name it. */
function restoredAt(folder: Folder, wish: Wish, id: number, family: Family | undefined): TableToken | undefined {
  const token = earlierOf(folder)?.byId.get(id);
  if (!token || wish.closes || isDefinedToken(folder, token.content)) return undefined;
  const pattern = splitNumber(token.content, folder.configuration)?.pattern;
  const comesBack = pattern === undefined ? wish.restores : pattern !== family?.pattern;
  return comesBack ? { ...token, flags: withDefaults(token.flags ?? MARKER_FLAGS) } : undefined;
}

/** How many members were deleted from the middle of one table, and still stand in another. */
function halfDeleted(folder: Folder, { members }: Family): number {
  const start = baseEnd(folder) ?? 0;
  const missingFrom = (table: TokenTable) => {
    const top = highest(new Set(entriesById(table).keys()));
    return members.filter(({ position: id }) => id >= start && id < top && !entriesById(table).has(id)).length;
  };
  return shiftsOf(folder).length ? Math.max(0, ...folder.tables.map(missingFrom)) : 0;
}

/** How many members have no ID of their own and are to get one. One whose ID a named token took is used up. */
function growth(folder: Folder, family: Family, { grows, naming }: Wish, own: number[]): number {
  const names = new Set(family.members.flatMap(({ pinned, content }) => (pinned ? [] : content)));
  if (naming === 'moved') return names.size - own.length;
  const homeless = new Set([
    ...pastesOf(folder).flatMap((blocks) => blocks.flatMap(({ entries }) => entries)),
    ...clashesOf(folder).map(({ newcomer }) => newcomer),
  ]);
  const countIn = ({ entries }: TokenTable) =>
    entries.filter((one) => homeless.has(one) && names.has(one.content)).length;
  return grows ? Math.max(0, ...folder.tables.map(countIn)) : 0;
}
