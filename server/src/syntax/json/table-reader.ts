import type { Change } from '../../text/span';
import { integerOf, itemsOf, stringOf, type JsonNode, type JsonTable, type Member } from './nodes';
import { LARGEST_ID, RowScanner } from './row-scanner';
import { RowKind, Rows, type RowShape } from './rows';
import type { StringPool } from './string-pool';

export interface EarlierTable {
  table: JsonTable;
  change: Change;
}

/** Fills the rows of one bulk table, copying those that the last edit did not touch. */
export class TableReader {
  readonly rows: Rows;
  private readonly scanner: RowScanner;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly start: number,
    shape: RowShape,
    pool: StringPool,
    private readonly earlier: EarlierTable | undefined,
  ) {
    this.rows = new Rows(shape, pool);
    this.scanner = new RowScanner(bytes, this.rows, start);
  }

  /** Takes every well-formed entry from `offset` on, and returns where they stop. */
  readRun(offset: number): number {
    if (!this.earlier) return this.scanner.run(offset, this.bytes.length);
    for (;;) {
      const copied = this.copyRun(offset, this.earlier);
      offset = this.scanner.run(copied, copied + 1);
      if (offset === copied) return offset;
    }
  }

  /** Adds an entry that the general parser read: the last one, or a faulty one. */
  add(entry: Member | JsonNode): void {
    const { rows } = this;
    const from = entry.start - this.start;
    const intern = (text: string | undefined) => rows.pool.internText(text ?? '');
    if ('key' in entry) {
      const id = integerOf(entry.value) ?? -1;
      const valid = id >= 0 && id <= LARGEST_ID;
      return rows.push(from, 0, valid ? RowKind.Plain : RowKind.Malformed, intern(entry.key.value), valid ? id : 0, 0);
    }
    const items = itemsOf(entry);
    if (rows.shape === 'scores') {
      const valid = items.length === 2 && items[0]!.type === 'string' && items[1]!.type === 'number';
      return rows.push(from, 0, valid ? RowKind.Plain : RowKind.Malformed, intern(stringOf(items[0])), 0, 0);
    }
    if (entry.type === 'string') return pushMergeLine(rows, entry.value, from, 0);
    const [left, right] = items.map(stringOf);
    if (items.length !== 2 || left === undefined || right === undefined)
      return rows.push(from, 0, RowKind.Malformed, 0, 0, 0);
    rows.push(from, 0, RowKind.Plain, intern(left), intern(right), intern(left + right));
  }

  /** A row depends on nothing but its own bytes, so one that starts here and misses the change still holds. */
  private copyRun(offset: number, { table, change }: EarlierTable): number {
    const before = offset < change.start;
    if (!before && offset < change.newEnd) return offset;
    const from = (before ? offset : offset - change.newEnd + change.oldEnd) - table.start;
    const limit = before ? change.start - table.start : Infinity;
    return offset + this.rows.appendRun(table.rows, from, limit, offset - this.start - from) - from;
  }
}

/** Adds a merge written as `left right`. */
function pushMergeLine(rows: Rows, line: string, from: number, next: number): void {
  const parts = line.split(' ');
  if (line.startsWith('#version')) return rows.push(from, next, RowKind.Header, 0, 0, 0);
  if (parts.length !== 2) return rows.push(from, next, RowKind.Malformed, 0, 0, 0);
  const [left, right, result] = [...parts, parts.join('')].map((part) => rows.pool.internText(part));
  rows.push(from, next, RowKind.Joined, left!, right!, result!);
}
