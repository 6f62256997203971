import type { Change } from '../../text/span';
import { Entries, EntryKind, type EntryShape } from './entries';
import { windowAt } from './kernel';
import { Capacity, Shape } from './kernel/layout';
import { integerOf, isId, itemsOf, type JsonNode, type JsonTable, type Member, stringOf } from './nodes';
import type { StringPool } from './string-pool';

const SHAPES = { ids: Shape.Ids, scores: Shape.Scores, merges: Shape.Merges };

export interface EarlierTable {
  table: JsonTable;
  change: Change;
}

/** Fills the entries of one bulk table, copying those that the last edit did not touch. */
export class TableReader {
  readonly entries: Entries;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly start: number,
    shape: EntryShape,
    pool: StringPool,
    private readonly earlier: EarlierTable | undefined,
  ) {
    this.entries = new Entries(shape, pool);
  }

  /** Takes every well-formed entry from `offset` on, and returns where they stop. */
  readRun(offset: number): number {
    for (;;) {
      const copied = this.earlier ? this.copyRun(offset, this.earlier) : offset;
      offset = this.scan(copied);
      if (offset === copied) return offset;
    }
  }

  /** Adds an entry that the general parser read: the last one, or a faulty one. */
  add(entry: Member | JsonNode): void {
    const { entries } = this;
    const from = entry.start - this.start;
    const intern = (text: string | undefined) => entries.pool.internText(text ?? '');
    if ('key' in entry) {
      const id = integerOf(entry.value) ?? -1;
      const valid = isId(id);
      return entries.push(
        from,
        0,
        valid ? EntryKind.Plain : EntryKind.Malformed,
        intern(entry.key.value),
        valid ? id : 0,
        0,
      );
    }
    const items = itemsOf(entry);
    if (entries.shape === 'scores') {
      const valid = items.length === 2 && items[0]!.type === 'string' && items[1]!.type === 'number';
      return entries.push(from, 0, valid ? EntryKind.Plain : EntryKind.Malformed, intern(stringOf(items[0])), 0, 0);
    }
    if (entry.type === 'string') return pushMergeLine(entries, entry.value, from);
    const [left, right] = items.map(stringOf);
    if (items.length !== 2 || left === undefined || right === undefined)
      return entries.push(from, 0, EntryKind.Malformed, 0, 0, 0);
    entries.push(from, 0, EntryKind.Plain, intern(left), intern(right), intern(left + right));
  }

  /** Takes the entries that one call of the kernel reads, and returns where they stop. */
  private scan(offset: number): number {
    const { entries } = this;
    const most = Math.min(entries.leftInBlock, Capacity.Entries);
    const window = windowAt(this.bytes, offset);
    // A merge may bring three texts, and each of its bytes is in two.
    const kernel = entries.pool.withRoom(3 * most, 2 * window.length);
    const { cells, kinds } = kernel.readEntries(window, SHAPES[entries.shape], offset - this.start, most);
    if (cells.length === 0) return offset;
    entries.pushRun(cells, kinds);
    return this.start + entries.next(entries.count - 1);
  }

  /** An entry depends on nothing but its own bytes, so one that starts here and misses the change still holds. */
  private copyRun(offset: number, { table, change }: EarlierTable): number {
    const before = offset < change.start;
    if (!before && offset < change.newEnd) return offset;
    const from = (before ? offset : offset - change.newEnd + change.oldEnd) - table.start;
    const limit = before ? change.start - table.start : Infinity;
    return offset + this.entries.appendRun(table.entries, from, limit, offset - this.start - from) - from;
  }
}

/** Adds a merge written as `left right`. */
function pushMergeLine(entries: Entries, line: string, from: number): void {
  const parts = line.split(' ');
  if (line.startsWith('#version')) return entries.push(from, 0, EntryKind.Header, 0, 0, 0);
  if (parts.length !== 2) return entries.push(from, 0, EntryKind.Malformed, 0, 0, 0);
  const [left, right, result] = [...parts, parts.join('')].map((part) => entries.pool.internText(part));
  entries.push(from, 0, EntryKind.Joined, left!, right!, result!);
}
