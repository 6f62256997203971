import { firstIndex } from '../../text/collections';
import { copyInto, type StringPool } from './string-pool';

/** `ids` is `"text": 7`, `scores` is `["text", -1.5]`, and `merges` is `["a", "b"]` or `"a b"`. */
export type RowShape = 'ids' | 'scores' | 'merges';

/** `Joined` is a merge written as one string, and `Header` a `#version` line among them. */
export const enum RowKind {
  Plain,
  Joined,
  Header,
  Malformed,
}

const enum Cell {
  From,
  Next,
  Kind,
  First,
  Second,
  Third,
  Width,
}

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
    this.cells = new Uint32Array(capacity * Cell.Width);
  }

  /** Where the entry, or the white space before it, begins. */
  from(row: number): number {
    return this.cells[row * Cell.Width + Cell.From]!;
  }

  /** Just past the entry's comma or line; 0 for an entry that the general parser had to read. */
  next(row: number): number {
    return this.cells[row * Cell.Width + Cell.Next]!;
  }

  kind(row: number): RowKind {
    return this.cells[row * Cell.Width + Cell.Kind]!;
  }

  /** The symbol of a token's text, or of a merge's left part. */
  first(row: number): number {
    return this.cells[row * Cell.Width + Cell.First]!;
  }

  /** A token's ID, or the symbol of a merge's right part. */
  second(row: number): number {
    return this.cells[row * Cell.Width + Cell.Second]!;
  }

  /** The symbol of a merge's result. */
  third(row: number): number {
    return this.cells[row * Cell.Width + Cell.Third]!;
  }

  /** The last row that begins at or before `offset`, or -1. */
  rowAt(offset: number): number {
    return firstIndex(this.count, (row) => this.from(row) > offset) - 1;
  }

  push(from: number, next: number, kind: RowKind, first: number, second: number, third: number): void {
    const at = this.reserve(1);
    const { cells } = this;
    cells[at + Cell.From] = from;
    cells[at + Cell.Next] = next;
    cells[at + Cell.Kind] = kind;
    cells[at + Cell.First] = first;
    cells[at + Cell.Second] = second;
    cells[at + Cell.Third] = third;
  }

  /** Appends rows `start` to `end` of `source`, their offsets moved by `shift`. */
  append(source: Rows, start: number, end: number, shift: number): void {
    const first = this.reserve(end - start);
    const { cells } = this;
    cells.set(source.cells.subarray(start * Cell.Width, end * Cell.Width), first);
    for (let at = first; shift !== 0 && at < this.count * Cell.Width; at += Cell.Width) {
      cells[at + Cell.From]! += shift;
      cells[at + Cell.Next]! += shift;
    }
  }

  /** A copy in which some rows have another text and ID. */
  with(changes: { row: number; first: number; second: number }[]): Rows {
    const copy = new Rows(this.shape, this.pool, this.count);
    copy.append(this, 0, this.count, 0);
    for (const { row, first, second } of changes) copy.cells.set([first, second], row * Cell.Width + Cell.First);
    return copy;
  }

  private reserve(rows: number): number {
    const at = this.count * Cell.Width;
    this.count += rows;
    const needed = this.count * Cell.Width;
    // Pages that are never written cost no memory, so growing fourfold only saves copies.
    if (needed > this.cells.length) this.cells = copyInto(new Uint32Array(4 * needed), this.cells);
    return at;
  }
}
