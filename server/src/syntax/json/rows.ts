import { firstIndex } from '../../text/collections';
import type { StringPool } from './string-pool';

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

const enum Blocks {
  Bits = 10,
  Rows = 1 << Bits,
  Mask = Rows - 1,
}

/** Versions of a table share the cells of the blocks that an edit missed. */
interface Block {
  cells: Uint32Array;
  /** What to add to the offsets in `cells`. */
  shift: number;
  /** Each row is well-formed, and begins where the one before ends. */
  isRun: boolean;
}

const cellAt = (row: number, cell: Cell): number => (row & Blocks.Mask) * Cell.Width + cell;

/**
 * The entries of a bulk table as numbers. Offsets count from the table's start, so a table that an edit
 * only moves is kept whole.
 */
export class Rows {
  count = 0;
  private blocks: Block[] = [];

  constructor(
    readonly shape: RowShape,
    readonly pool: StringPool,
  ) {}

  /** Where the entry, or the white space before it, begins. */
  from(row: number): number {
    return this.cell(row, Cell.From) + this.blockOf(row).shift;
  }

  /** Just past the entry's comma or line; 0 for an entry that the general parser had to read. */
  next(row: number): number {
    const next = this.cell(row, Cell.Next);
    return next && next + this.blockOf(row).shift;
  }

  kind(row: number): RowKind {
    return this.cell(row, Cell.Kind);
  }

  /** The symbol of a token's text, or of a merge's left part. */
  first(row: number): number {
    return this.cell(row, Cell.First);
  }

  /** A token's ID, or the symbol of a merge's right part. */
  second(row: number): number {
    return this.cell(row, Cell.Second);
  }

  /** The symbol of a merge's result. */
  third(row: number): number {
    return this.cell(row, Cell.Third);
  }

  /** The last row that begins at or before `offset`, or -1. */
  rowAt(offset: number): number {
    return firstIndex(this.count, (row) => this.from(row) > offset) - 1;
  }

  push(from: number, next: number, kind: RowKind, first: number, second: number, third: number): void {
    const at = cellAt(this.count, Cell.From);
    if (at === 0) this.blocks.push({ cells: new Uint32Array(Blocks.Rows * Cell.Width), shift: 0, isRun: true });
    const block = this.blockOf(this.count++);
    const { cells } = block;
    if (next === 0 || (at > 0 && cells[at - Cell.Width + Cell.Next] !== from)) block.isRun = false;
    cells[at + Cell.From] = from;
    cells[at + Cell.Next] = next;
    cells[at + Cell.Kind] = kind;
    cells[at + Cell.First] = first;
    cells[at + Cell.Second] = second;
    cells[at + Cell.Third] = third;
  }

  /**
   * Appends the well-formed rows of `source` that follow each other from the offset `from` up to `limit`, moved by
   * `shift`. Returns where they end in `source`.
   */
  appendRun(source: Rows, from: number, limit: number, shift: number): number {
    let row = source.rowAt(from);
    while (row >= 0 && row < source.count && source.from(row) === from) {
      const block = source.blockOf(row);
      const last = row + Blocks.Mask;
      const next = source.next(row);
      const isAligned = ((row | this.count) & Blocks.Mask) === 0;
      if (isAligned && block.isRun && last < source.count && source.next(last) <= limit) {
        this.blocks.push({ ...block, shift: block.shift + shift });
        this.count += Blocks.Rows;
        row = last;
      } else if (next > 0 && next <= limit) {
        this.push(
          from + shift,
          next + shift,
          source.kind(row),
          source.first(row),
          source.second(row),
          source.third(row),
        );
      } else break;
      from = source.next(row++);
    }
    return from;
  }

  /** The rows that say something else than in a table of the same length; nothing if they are more than `most`. */
  changedFrom(other: Rows, most: number): number[] | undefined {
    if (other.count !== this.count) return undefined;
    const changed: number[] = [];
    const differs = (row: number, cell: Cell) => this.cell(row, cell) !== other.cell(row, cell);
    for (let row = 0; row < this.count && changed.length <= most; row++) {
      if (this.blockOf(row).cells === other.blockOf(row).cells) row += Blocks.Mask;
      else if (differs(row, Cell.First) || differs(row, Cell.Second) || differs(row, Cell.Kind)) changed.push(row);
    }
    return changed.length > most ? undefined : changed;
  }

  /** A copy in which some rows have another text and ID. */
  with(changes: { row: number; first: number; second: number }[]): Rows {
    const touched = new Set(changes.map(({ row }) => this.blockOf(row)));
    const copy = new Rows(this.shape, this.pool);
    copy.count = this.count;
    copy.blocks = this.blocks.map((block) => (touched.has(block) ? { ...block, cells: block.cells.slice() } : block));
    for (const { row, first, second } of changes) copy.blockOf(row).cells.set([first, second], cellAt(row, Cell.First));
    return copy;
  }

  private blockOf(row: number): Block {
    return this.blocks[row >> Blocks.Bits]!;
  }

  private cell(row: number, cell: Cell): number {
    return this.blockOf(row).cells[cellAt(row, cell)]!;
  }
}
