import { firstIndex } from '../text/collections';
import { copyInto, type StringPool } from './string-pool';

/** `ids` is `"text": 7`, `scores` is `["text", -1.5]`, and `merges` is `["a", "b"]` or `"a b"`. */
export type RowShape = 'ids' | 'scores' | 'merges';

export const ROW = { plain: 0, joined: 1, header: 2, malformed: 3 } as const;

const WIDTH = 6;
const [FROM, NEXT, KIND, FIRST, SECOND, THIRD] = [0, 1, 2, 3, 4, 5];

/**
 * The entries of a bulk table as numbers. Offsets count from the table's start, so a table that an edit
 * only moves is kept whole.
 */
export class Rows {
  count = 0;
  private cells: Uint32Array;

  constructor(
    readonly shape: RowShape,
    readonly pool: StringPool,
    capacity = 256,
  ) {
    this.cells = new Uint32Array(capacity * WIDTH);
  }

  /** Where the entry, or the white space before it, begins. */
  from(row: number): number {
    return this.cells[row * WIDTH + FROM]!;
  }

  /** Just past the entry's comma or line; 0 for an entry that the general parser had to read. */
  next(row: number): number {
    return this.cells[row * WIDTH + NEXT]!;
  }

  kind(row: number): number {
    return this.cells[row * WIDTH + KIND]!;
  }

  /** The symbol of a token's text, or of a merge's left part. */
  first(row: number): number {
    return this.cells[row * WIDTH + FIRST]!;
  }

  /** A token's ID, or the symbol of a merge's right part. */
  second(row: number): number {
    return this.cells[row * WIDTH + SECOND]!;
  }

  /** The symbol of a merge's result. */
  third(row: number): number {
    return this.cells[row * WIDTH + THIRD]!;
  }

  /** The last row that begins at or before `offset`, or -1. */
  rowAt(offset: number): number {
    return firstIndex(this.count, (row) => this.from(row) > offset) - 1;
  }

  push(from: number, next: number, kind: number, first: number, second: number, third: number): void {
    const at = this.reserve(1);
    const { cells } = this;
    cells[at + FROM] = from;
    cells[at + NEXT] = next;
    cells[at + KIND] = kind;
    cells[at + FIRST] = first;
    cells[at + SECOND] = second;
    cells[at + THIRD] = third;
  }

  /** Appends rows `start` to `end` of `source`, their offsets moved by `shift`. */
  append(source: Rows, start: number, end: number, shift: number): void {
    const first = this.reserve(end - start);
    const { cells } = this;
    cells.set(source.cells.subarray(start * WIDTH, end * WIDTH), first);
    for (let at = first; shift !== 0 && at < this.count * WIDTH; at += WIDTH) {
      cells[at + FROM]! += shift;
      cells[at + NEXT]! += shift;
    }
  }

  private reserve(rows: number): number {
    const at = this.count * WIDTH;
    this.count += rows;
    const needed = this.count * WIDTH;
    // Pages that are never written cost no memory, so growing fourfold only saves copies.
    if (needed > this.cells.length) this.cells = copyInto(new Uint32Array(4 * needed), this.cells);
    return at;
  }
}
