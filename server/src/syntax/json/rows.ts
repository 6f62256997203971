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
  /** So many of its first rows are well-formed, and each begins where the one before ends. */
  run: number;
  /** A bit for each kind that a row here may be of. */
  kinds: number;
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
    if (at === 0) this.blocks.push({ cells: new Uint32Array(Blocks.Rows * Cell.Width), shift: 0, run: 0, kinds: 0 });
    const block = this.blockOf(this.count++);
    const { cells } = block;
    if (next > 0 && block.run * Cell.Width === at && (at === 0 || cells[at - Cell.Width + Cell.Next] === from))
      block.run++;
    block.kinds |= 1 << kind;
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
    const atLimit = source.rowAt(limit);
    while (row >= 0 && row < source.count && source.from(row) === from) {
      const most = Blocks.Rows - Math.max(row & Blocks.Mask, this.count & Blocks.Mask);
      const count = Math.max(1, Math.min(most, atLimit - row, source.blockOf(row).run - (row & Blocks.Mask)));
      const next = source.next(row + count - 1);
      if (next === 0 || next > limit) break;
      this.append(source, row, count, shift);
      row += count;
      from = next;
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

  /** In order. */
  rowsOf(kind: RowKind): number[] {
    const rows: number[] = [];
    this.blocks.forEach(({ kinds }, block) => {
      const end = kinds & (1 << kind) ? Math.min(this.count, (block + 1) * Blocks.Rows) : 0;
      for (let row = block * Blocks.Rows; row < end; row++) if (this.kind(row) === kind) rows.push(row);
    });
    return rows;
  }

  mayHave(kind: RowKind): boolean {
    return this.blocks.some(({ kinds }) => kinds & (1 << kind));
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

  /** The rows lie in one block of `source`, and fit into one here. */
  private append(source: Rows, row: number, count: number, shift: number): void {
    const block = source.blockOf(row);
    const moved = block.shift + shift;
    const first = this.count;
    const { cells, run, kinds } = block;
    if (count === Blocks.Rows) this.blocks.push({ cells, shift: moved, run, kinds });
    else {
      // This opens a block if one is needed, and notes whether the run goes on.
      this.push(source.from(row) + shift, source.next(row) + shift, source.kind(row), 0, 0, 0);
      const target = this.blockOf(first);
      target.kinds |= kinds;
      if (target.run > (first & Blocks.Mask)) target.run += count - 1;
      const copy = target.cells.subarray(cellAt(first, Cell.From));
      copy.set(cells.subarray(cellAt(row, Cell.From)).subarray(0, count * Cell.Width));
      for (let at = 0; at < count * Cell.Width; at += Cell.Width) {
        copy[at + Cell.From]! += moved;
        copy[at + Cell.Next]! += moved;
      }
    }
    this.count = first + count;
  }

  private blockOf(row: number): Block {
    return this.blocks[row >> Blocks.Bits]!;
  }

  private cell(row: number, cell: Cell): number {
    return this.blockOf(row).cells[cellAt(row, cell)]!;
  }
}
