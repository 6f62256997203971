import { inside, type JsonNode, type JsonTable } from '../syntax/json/nodes';
import { parseRow } from '../syntax/json/parser';
import { RowKind, type Rows } from '../syntax/json/rows';
import { removeSpans } from '../syntax/json/splices';
import { firstOf, itemAt, memoize } from '../text/collections';
import { type Span, type Splice, touches } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import type { NameMention } from './mention';
import type { Vocabulary } from './vocabulary';

export interface MergeCheck {
  /** Not two parts. */
  malformed: number[];
  /** A part or the result is not in the vocabulary. */
  stranded: number[];
  /** Pairs among strings, or strings among pairs: whichever are fewer. */
  otherForm: number[];
}

/** The merges of a BPE model. */
export class Merges {
  readonly check = memoize((vocabulary: Vocabulary) => this.checkAgainst(vocabulary));

  constructor(
    readonly file: string,
    readonly rows: Rows,
    readonly span: Span,
    readonly spanOf: (row: number) => JsonNode | Span,
    /** Takes out these rows, which are in order. */
    readonly removals: (rows: number[]) => Splice[],
    /** What the right part loses when the two are joined. */
    private readonly prefix = '',
  ) {}

  static ofTable(file: string, text: TextBuffer, table: JsonTable, prefix: string): Merges {
    const spanOf = (row: number) => parseRow(text.bytes, table, row);
    return new Merges(file, table.rows, table, spanOf, (rows) => removeRuns(text, rows, spanOf), prefix);
  }

  /** The left part, the right part and the result; nothing for a row that is no merge, or is not there. */
  partsOf(row: number): string[] {
    const { rows, prefix } = this;
    if (row >= rows.count || rows.kind(row) >= RowKind.Header) return [];
    const left = rows.pool.text(rows.first(row));
    const right = rows.pool.text(rows.second(row));
    return [left, right, left + right.slice(prefix.length)];
  }

  /** The part of a merge that stands at an offset. */
  partAt(text: TextBuffer, offset: number): NameMention | undefined {
    const row = touches(this.span, offset) ? this.rows.rowAt(offset - this.span.start) : -1;
    const parts = row < 0 ? [] : this.partsOf(row);
    if (parts.length === 0) return undefined;
    const entry = this.spanOf(row);
    const [left, right] = partSpans(text, entry);
    const isOnRight = offset > left.end;
    const [content, nameAt] = isOnRight ? [itemAt(parts, 1), right] : [firstOf(parts), left];
    return { kind: 'merge', file: this.file, content, nameAt, entry, quoting: [] };
  }

  /** Tells whether any merge takes or makes a text. */
  usage(): (content: string) => boolean {
    const used = symbolsUsed(this.rows);
    return (content) => used[this.rows.pool.findText(content)] === 1;
  }

  /** The merges whose parts and result are all among these entries, in order. */
  among(entries: string[]): string[][] {
    const { rows } = this;
    const isWanted = new Uint8Array(rows.pool.size);
    const texts = new Set(entries);
    for (const entry of entries) isWanted[rows.pool.findText(entry)] = 1;
    const found: string[][] = [];
    for (let row = 0; row < rows.count; row++) {
      if (!isWanted[rows.first(row)] || !isWanted[rows.second(row)]) continue;
      const parts = this.partsOf(row);
      if (parts[2] !== undefined && texts.has(parts[2])) found.push(parts.slice(0, 2));
    }
    return found;
  }

  /** The same pairs in the same order, however they are written. */
  equals(other: Merges): boolean {
    const mine = this.rows;
    const theirs = other.rows;
    const symbolThere = mine.pool.symbolsIn(theirs.pool);
    const skipping = (rows: Rows, row: number) =>
      row < rows.count && rows.kind(row) >= RowKind.Header ? row + 1 : row;
    let a = skipping(mine, 0);
    let b = skipping(theirs, 0);
    while (
      a < mine.count &&
      b < theirs.count &&
      symbolThere[mine.first(a)] === theirs.first(b) &&
      symbolThere[mine.second(a)] === theirs.second(b)
    ) {
      a = skipping(mine, a + 1);
      b = skipping(theirs, b + 1);
    }
    return a === mine.count && b === theirs.count;
  }

  /** The first few texts that merges need and the vocabulary lacks. */
  missingFrom(vocabulary: Vocabulary): string[] {
    const parts = this.check(vocabulary)
      .stranded.slice(0, 1000)
      .flatMap((row) => this.partsOf(row));
    return [...new Set(parts)].filter((part) => vocabulary.idOf(part) === undefined);
  }

  private checkAgainst(vocabulary: Vocabulary): MergeCheck {
    const { rows } = this;
    const there = rows.pool === vocabulary.rows.pool ? undefined : rows.pool.symbolsIn(vocabulary.rows.pool);
    const isKnown = (symbol: number) => vocabulary.hasSymbol(there ? (there[symbol] ?? -1) : symbol);
    const plainJoin = this.prefix === '';
    const hasAll = () =>
      there
        ? symbolsUsed(rows).every((isUsed, symbol) => !isUsed || isKnown(symbol))
        : vocabulary.hasWholePool || vocabulary.hasSymbols(symbolsUsed(rows));

    const stranded: number[] = [];
    for (let row = plainJoin && hasAll() ? rows.count : 0; row < rows.count; row++) {
      if (rows.kind(row) >= RowKind.Header) continue;
      const made = plainJoin ? isKnown(rows.third(row)) : vocabulary.idOf(itemAt(this.partsOf(row), 2)) !== undefined;
      if (!made || !isKnown(rows.first(row)) || !isKnown(rows.second(row))) stranded.push(row);
    }
    return { ...oddRows(rows), stranded };
  }
}

// These two do not depend on the vocabulary, and so outlast a keystroke there.

/** Marks each symbol that a merge takes or makes. */
const symbolsUsed = memoize((rows: Rows) => {
  const used = new Uint8Array(rows.pool.size);
  for (let row = 0; row < rows.count; row++)
    if (rows.kind(row) < RowKind.Header) used[rows.first(row)] = used[rows.second(row)] = used[rows.third(row)] = 1;
  return used;
});

const oddRows = memoize((rows: Rows) => {
  const forms = [RowKind.Joined, RowKind.Plain];
  const inEach = forms.every((form) => rows.mayHave(form)) ? forms.map((form) => rows.rowsOf(form)) : [];
  const [otherForm = []] = inEach.sort((a, b) => a.length - b.length);
  return { malformed: rows.rowsOf(RowKind.Malformed), otherForm };
});

/** The two parts of `["a", "b"]`, of `"a b"`, or of a line of merges.txt. */
function partSpans(text: TextBuffer, entry: JsonNode | Span): [Span, Span] {
  if ('items' in entry) return entry.items.map(inside) as [Span, Span];
  const { start, end } = 'type' in entry ? inside(entry) : entry;
  const space = text.bytes.indexOf(0x20, start);
  return [
    { start, end: space },
    { start: space + 1, end },
  ];
}

/** Neighbouring rows go as one, since they share the commas between them. */
function removeRuns(text: TextBuffer, rows: number[], spanOf: (row: number) => Span): Splice[] {
  const firsts = rows.filter((row, index) => rows[index - 1] !== row - 1);
  const lasts = rows.filter((row, index) => rows[index + 1] !== row + 1);
  return removeSpans(
    text,
    firsts.map((first, run) => ({ start: spanOf(first).start, end: spanOf(itemAt(lasts, run)).end })),
  );
}
