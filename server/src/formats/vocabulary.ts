import { inside, itemsOf, type JsonTable } from '../syntax/json/nodes';
import { parseRow } from '../syntax/json/parser';
import { RowKind, type Rows } from '../syntax/json/rows';
import { NO_SYMBOL, type StringPool } from '../syntax/json/string-pool';
import { keeper, memoize, once } from '../text/collections';
import type { Span } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { type Declaration, IN_JSON } from './mention';

type Spans = Pick<Declaration, 'nameAt' | 'idAt' | 'entry'>;

const NO_ROW = -1;
const MOST_REDONE = 64;

/** All versions of a file share a pool. A keystroke changes a row or two, so the last version's index is patched. */
const latest = new WeakMap<StringPool, Vocabulary>();

const keptSymbols = keeper<Int32Array>();

export interface Named {
  content: string;
}

/** A base vocabulary, indexed both ways without a string or an object for each entry. */
export class Vocabulary {
  /** What the Rust library counts, and so where it starts to number added tokens. */
  readonly size: number;
  highestId = -1;
  /** Pairs of rows, the earlier one first. */
  readonly repeatedTexts: number[] = [];
  readonly repeatedIds: number[] = [];
  readonly malformed: number[] = [];
  private readonly rowOfSymbol: Int32Array;
  private readonly rowOfLowId: Int32Array;
  private readonly rowOfHighId = new Map<number, number>();

  constructor(
    readonly file: string,
    /** In all but `json`, an ID is the entry's position. */
    readonly format: 'json' | 'unigram' | 'lines' | 'sentencepiece',
    readonly rows: Rows,
    readonly span: Span,
    private readonly spansOf: (row: number) => Spans,
  ) {
    const earlier = latest.get(rows.pool);
    const stale = earlier?.format === format ? earlier.rowsToRedo(rows) : undefined;
    this.rowOfSymbol = new Int32Array(rows.pool.size).fill(NO_ROW);
    this.rowOfLowId = earlier && stale ? earlier.rowOfLowId.slice() : new Int32Array(rows.count + 4096).fill(NO_ROW);
    if (earlier && stale) {
      this.highestId = earlier.highestId;
      this.rowOfSymbol.set(earlier.rowOfSymbol);
      for (const row of stale.filter((other) => earlier.rows.kind(other) !== RowKind.Malformed))
        this.rowOfSymbol[earlier.rows.first(row)] = this.rowOfLowId[earlier.idAt(row)] = NO_ROW;
      for (const row of stale) this.enter(row);
    } else for (let row = 0; row < rows.count; row++) this.enter(row);
    this.size = format === 'unigram' ? rows.count : rows.count - this.repeatedTexts.length / 2;
    latest.set(rows.pool, this);
  }

  private enter(row: number): void {
    const { rows, rowOfSymbol, rowOfLowId } = this;
    if (rows.kind(row) === RowKind.Malformed) return void this.malformed.push(row);
    const symbol = rows.first(row);
    const id = this.idAt(row);
    const sameText = rowOfSymbol[symbol] ?? NO_ROW;
    const sameId = this.rowWithId(id);
    if (sameText !== NO_ROW) this.repeatedTexts.push(sameText, row);
    if (sameId !== NO_ROW && sameId !== sameText) this.repeatedIds.push(sameId, row);
    rowOfSymbol[symbol] = row;
    if (id < rowOfLowId.length) rowOfLowId[id] = row;
    else this.rowOfHighId.set(id, row);
    if (id > this.highestId) this.highestId = id;
  }

  /**
   * The rows to enter again, if this index is to serve other rows: those that changed, and all that may share a text or
   * an ID with one. Nothing where starting anew is simpler.
   */
  private rowsToRedo(now: Rows): number[] | undefined {
    const faulty = [
      ...this.repeatedTexts.slice(0, MOST_REDONE),
      ...this.repeatedIds.slice(0, MOST_REDONE),
      ...this.malformed.slice(0, MOST_REDONE),
    ];
    const changed =
      this.rowOfHighId.size === 0 && faulty.length < MOST_REDONE ? now.changedFrom(this.rows, MOST_REDONE) : undefined;
    if (!changed || changed.includes(this.rowWithId(this.highestId))) return undefined;
    const rivals = changed.flatMap((row) => [
      this.rowOfSymbol[now.first(row)] ?? NO_ROW,
      this.rowWithId(now.second(row)),
    ]);
    return [...new Set([...changed, ...rivals, ...faulty])].filter((row) => row !== NO_ROW).sort((a, b) => a - b);
  }

  static ofTable(file: string, text: TextBuffer, table: JsonTable): Vocabulary {
    return new Vocabulary(file, table.rows.shape === 'ids' ? 'json' : 'unigram', table.rows, table, (row) => {
      const entry = parseRow(text.bytes, table, row);
      if ('key' in entry) return { nameAt: inside(entry.key), idAt: entry.value, entry };
      return { nameAt: inside(itemsOf(entry)[0] ?? entry), entry };
    });
  }

  /** How messages name it. */
  get label(): string {
    return this.format === 'unigram' || (this.format === 'json' && this.file !== 'vocab.json')
      ? `model.vocab of ${this.file}`
      : this.file;
  }

  /** The rows whose text the other vocabulary does not have at their ID. */
  readonly rowsNotIn = memoize((other: Vocabulary): number[] => {
    const symbols = this.rows.pool.symbolsIn(other.rows.pool);
    const rows: number[] = [];
    for (let row = 0; row < this.rows.count; row++) {
      const there = other.rowWithId(this.idAt(row));
      if (there === NO_ROW || other.rows.first(there) !== symbols[this.rows.first(row)]) rows.push(row);
    }
    return rows;
  });

  hasSymbol(symbol: number): boolean {
    return symbol >= 0 && symbol < this.rowOfSymbol.length && this.rowOfSymbol[symbol] !== NO_ROW;
  }

  /** As in a sound file that was just read, whose merges then need nothing else. */
  get hasWholePool(): boolean {
    return this.rows.count - this.malformed.length - this.repeatedTexts.length / 2 === this.rows.pool.size;
  }

  /** Whether it has every symbol that is marked. */
  hasSymbols(marked: Uint8Array): boolean {
    const { rowOfSymbol } = this;
    for (let symbol = 0; symbol < marked.length; symbol++)
      if (marked[symbol] === 1 && (rowOfSymbol[symbol] ?? NO_ROW) === NO_ROW) return false;
    return true;
  }

  /** Every row with one of these texts, in order. */
  rowsOf(symbols: readonly number[]): number[] {
    const wanted = once(() => new Set(symbols));
    const overridden = this.repeatedTexts.filter((row, index) => index % 2 === 0 && wanted().has(this.rows.first(row)));
    const last = symbols.map((symbol) => this.rowOfSymbol[symbol] ?? NO_ROW).filter((row) => row !== NO_ROW);
    return [...overridden, ...last].sort((a, b) => a - b);
  }

  /** The first few IDs below the highest that no entry has. */
  holes(most: number): number[] {
    const holes: number[] = [];
    const low = this.rowOfLowId.length;
    for (let id = 0; holes.length < most; id++) {
      const next = id < low ? this.rowOfLowId.indexOf(NO_ROW, id) : id;
      id = next < 0 ? low : next;
      if (id >= this.highestId) break;
      if (!this.hasId(id)) holes.push(id);
    }
    return holes;
  }

  hasId(id: number): boolean {
    return this.rowWithId(id) !== NO_ROW;
  }

  idOf(content: string): number | undefined {
    const row = this.rowWithText(content);
    return row === NO_ROW ? undefined : this.idAt(row);
  }

  /** As `idOf` for each, but quick when asked again for the same list, as after a keystroke. */
  idsOf(tokens: readonly Named[]): (number | undefined)[] {
    const { pool } = this.rows;
    const symbols = keptSymbols(tokens, [pool], () => new Int32Array(tokens.length).fill(NO_SYMBOL));
    return tokens.map(({ content }, index) => {
      if (symbols[index] === NO_SYMBOL) symbols[index] = pool.findText(content);
      const row = this.rowOfSymbol[symbols[index] ?? NO_SYMBOL] ?? NO_ROW;
      return row === NO_ROW ? undefined : this.idAt(row);
    });
  }

  rowOf(content: string): number | undefined {
    const row = this.rowWithText(content);
    return row === NO_ROW ? undefined : row;
  }

  contentOf(id: number): string | undefined {
    const row = this.rowWithId(id);
    return row === NO_ROW ? undefined : this.contentAt(row);
  }

  /** Every text with this ID, also those that a later entry overrides. */
  contentsOf(id: number): string[] {
    const rows = new Set([...this.repeatedIds.filter((row) => this.idAt(row) === id), this.rowWithId(id)]);
    return [...rows].filter((row) => row !== NO_ROW).map((row) => this.contentAt(row));
  }

  /** The row of the entry at an offset of the file, or -1. */
  rowAt(offset: number): number {
    return this.rows.rowAt(offset - this.span.start);
  }

  /** A copy in which some entries count as having another text or ID. */
  with(entries: { row: number; content: string; id: number }[]): Vocabulary {
    const { file, format, rows, span, spansOf } = this;
    const changes = entries.map(({ row, content, id }) => ({ row, first: rows.pool.internText(content), second: id }));
    return new Vocabulary(file, format, rows.with(changes), span, spansOf);
  }

  idAt(row: number): number {
    return this.format === 'json' ? this.rows.second(row) : row;
  }

  contentAt(row: number): string {
    return this.rows.pool.text(this.rows.first(row));
  }

  declarationAt(row: number): Declaration {
    const quoting = this.format === 'json' || this.format === 'unigram' ? IN_JSON : [];
    const content = this.contentAt(row);
    const id = this.idAt(row);
    return { kind: 'vocabulary', file: this.file, content, id, quoting, ...this.spansOf(row) };
  }

  declarationOf(content: string): Declaration | undefined {
    const row = this.rowWithText(content);
    return row === NO_ROW ? undefined : this.declarationAt(row);
  }

  /** Every entry with this text, also those that a later one overrides. */
  declarationsOf(content: string): Declaration[] {
    const last = this.rowWithText(content);
    if (last === NO_ROW) return [];
    const symbol = this.rows.first(last);
    const earlier = this.repeatedTexts.filter((row, index) => index % 2 === 0 && this.rows.first(row) === symbol);
    return [...earlier, last].map((row) => this.declarationAt(row));
  }

  private rowWithText(content: string): number {
    const symbol = this.rows.pool.findText(content);
    return this.rowOfSymbol[symbol] ?? NO_ROW;
  }

  private rowWithId(id: number): number {
    return (id < this.rowOfLowId.length ? this.rowOfLowId[id] : this.rowOfHighId.get(id)) ?? NO_ROW;
  }
}
