import { firstIndex } from '../../text/collections';
import { Cell, EntryKind, Extent } from './kernel/layout';
import type { StringPool } from './string-pool';

export { EntryKind };

/** `ids` is `"text": 7`, `scores` is `["text", -1.5]`, and `merges` is `["a", "b"]` or `"a b"`. */
export type EntryShape = 'ids' | 'scores' | 'merges';

const enum Blocks {
  Bits = 10,
  Size = 1 << Bits,
  Mask = Size - 1,
}

/** Versions of a table share the cells of the blocks that an edit missed. */
interface Block {
  cells: Uint32Array;
  /** What to add to the offsets in `cells`. */
  shift: number;
  /** So many of its first entries are well-formed, and each begins where the one before ends. */
  run: number;
  /** A bit for each kind that an entry here may be of. */
  kinds: number;
}

const cellAt = (entry: number, cell: Cell): number => (entry & Blocks.Mask) * Cell.Width + cell;

/**
 * The entries of a bulk table as numbers. Offsets count from the table's start, so a table that an edit
 * only moves is kept whole.
 */
export class Entries {
  count = 0;
  private blocks: Block[] = [];

  constructor(
    readonly shape: EntryShape,
    readonly pool: StringPool,
  ) {}

  /** Where the entry, or the white space before it, begins. */
  from(entry: number): number {
    return this.cell(entry, Cell.From) + this.blockOf(entry).shift;
  }

  /** Just past the entry's comma or line; 0 for an entry that the general parser had to read. */
  next(entry: number): number {
    const length = this.cell(entry, Cell.Extent) >> Extent.KindBits;
    return length === Extent.Unknown ? 0 : this.from(entry) + length;
  }

  kind(entry: number): EntryKind {
    return this.cell(entry, Cell.Extent) & Extent.Kind;
  }

  /** The symbol of a token's text, or of a merge's left part. */
  first(entry: number): number {
    return this.cell(entry, Cell.First);
  }

  /** A token's ID, or the symbol of a merge's right part. */
  second(entry: number): number {
    return this.cell(entry, Cell.Second);
  }

  /** The symbol of a merge's result. */
  third(entry: number): number {
    return this.cell(entry, Cell.Third);
  }

  /** Much quicker than asking for each entry's numbers. */
  forEach(visit: (entry: number, kind: EntryKind, first: number, second: number) => void): void {
    this.blocks.forEach(({ cells }, block) => {
      const end = Math.min(this.count, (block + 1) * Blocks.Size);
      for (let entry = block * Blocks.Size, at = 0; entry < end; entry++, at += Cell.Width)
        visit(entry, cells[at + Cell.Extent]! & Extent.Kind, cells[at + Cell.First]!, cells[at + Cell.Second]!);
    });
  }

  /** The last entry that begins at or before `offset`, or -1. */
  entryAt(offset: number): number {
    return firstIndex(this.count, (entry) => this.from(entry) > offset) - 1;
  }

  push(from: number, next: number, kind: EntryKind, first: number, second: number, third: number): void {
    const at = cellAt(this.count, Cell.From);
    const { cells } = this.extend(1, 1 << kind, next > 0 ? from : undefined);
    cells[at + Cell.From] = from;
    cells[at + Cell.Extent] = ((next > 0 ? next - from : Extent.Unknown) << Extent.KindBits) | kind;
    cells[at + Cell.First] = first;
    cells[at + Cell.Second] = second;
    cells[at + Cell.Third] = third;
  }

  /** How many entries `pushRun` can take now. */
  get leftInBlock(): number {
    return Blocks.Size - (this.count & Blocks.Mask);
  }

  /** Takes the cells of well-formed entries that follow each other, moved by `shift`, and a bit for each of their kinds. */
  pushRun(cells: Uint32Array, kinds: number, shift = 0): void {
    const at = cellAt(this.count, Cell.From);
    const block = this.extend(cells.length / Cell.Width, kinds, cells[Cell.From]! + shift);
    block.cells.set(cells, at);
    if (shift !== 0) for (let from = at; from < at + cells.length; from += Cell.Width) block.cells[from]! += shift;
  }

  /**
   * Appends the well-formed entries of `source` that follow each other from the offset `from` up to `limit`, moved by
   * `shift`. Returns where they end in `source`.
   */
  appendRun(source: Entries, from: number, limit: number, shift: number): number {
    let entry = source.entryAt(from);
    const atLimit = source.entryAt(limit);
    while (entry >= 0 && entry < source.count && source.from(entry) === from) {
      const most = Math.min(Blocks.Size - (entry & Blocks.Mask), this.leftInBlock);
      const count = Math.max(1, Math.min(most, atLimit - entry, source.blockOf(entry).run - (entry & Blocks.Mask)));
      const next = source.next(entry + count - 1);
      if (next === 0 || next > limit) break;
      this.append(source, entry, count, shift);
      entry += count;
      from = next;
    }
    return from;
  }

  /** The entries that say something else than in a table of the same length; nothing if they are more than `most`. */
  changedFrom(other: Entries, most: number): number[] | undefined {
    if (other.count !== this.count) return undefined;
    const changed: number[] = [];
    const differs = (entry: number, cell: Cell) => this.cell(entry, cell) !== other.cell(entry, cell);
    for (let entry = 0; entry < this.count && changed.length <= most; entry++) {
      if (this.blockOf(entry).cells === other.blockOf(entry).cells) entry += Blocks.Mask;
      else if (differs(entry, Cell.First) || differs(entry, Cell.Second) || this.kind(entry) !== other.kind(entry))
        changed.push(entry);
    }
    return changed.length > most ? undefined : changed;
  }

  /** In order. */
  entriesOf(kind: EntryKind): number[] {
    const entries: number[] = [];
    this.blocks.forEach(({ kinds }, block) => {
      const end = kinds & (1 << kind) ? Math.min(this.count, (block + 1) * Blocks.Size) : 0;
      for (let entry = block * Blocks.Size; entry < end; entry++) if (this.kind(entry) === kind) entries.push(entry);
    });
    return entries;
  }

  mayHave(kind: EntryKind): boolean {
    return this.blocks.some(({ kinds }) => kinds & (1 << kind));
  }

  /** A copy in which some entries have another text and ID. */
  with(changes: { entry: number; first: number; second: number }[]): Entries {
    const touched = new Set(changes.map(({ entry }) => this.blockOf(entry)));
    const copy = new Entries(this.shape, this.pool);
    copy.count = this.count;
    copy.blocks = this.blocks.map((block) => (touched.has(block) ? { ...block, cells: block.cells.slice() } : block));
    for (const { entry, first, second } of changes)
      copy.blockOf(entry).cells.set([first, second], cellAt(entry, Cell.First));
    return copy;
  }

  /** The entries lie in one block of `source`, and fit into one here. */
  private append(source: Entries, entry: number, count: number, shift: number): void {
    const block = source.blockOf(entry);
    const moved = block.shift + shift;
    if (count === Blocks.Size) {
      this.blocks.push({ ...block, shift: moved });
      this.count += count;
    } else {
      const at = cellAt(entry, Cell.From);
      this.pushRun(block.cells.subarray(at, at + count * Cell.Width), block.kinds, moved);
    }
  }

  /** Counts more entries, and returns their block. `runFrom` is where they begin, if they are well-formed. */
  private extend(count: number, kinds: number, runFrom: number | undefined): Block {
    const first = this.count;
    const before = first & Blocks.Mask;
    if (before === 0)
      this.blocks.push({ cells: new Uint32Array(Blocks.Size * Cell.Width), shift: 0, run: 0, kinds: 0 });
    const block = this.blockOf(first);
    if (runFrom !== undefined && block.run === before && (before === 0 || this.next(first - 1) === runFrom))
      block.run += count;
    block.kinds |= kinds;
    this.count += count;
    return block;
  }

  private blockOf(entry: number): Block {
    return this.blocks[entry >> Blocks.Bits]!;
  }

  private cell(entry: number, cell: Cell): number {
    return this.blockOf(entry).cells[cellAt(entry, cell)]!;
  }
}
