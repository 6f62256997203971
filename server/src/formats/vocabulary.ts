import { type Entries } from '../syntax/json/entries';
import { inside, itemsOf, type JsonTable } from '../syntax/json/nodes';
import { parseEntry } from '../syntax/json/parser';
import { NO_SYMBOL } from '../syntax/json/string-pool';
import { memoize, once } from '../text/keeping';
import type { Span } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { type Declaration, IN_JSON } from './mention';
import { indexOfEntries, NO_ENTRY, symbolsOf, VocabularyIndex } from './vocabulary-index';

type Spans = Pick<Declaration, 'nameAt' | 'idAt' | 'entry'>;

export interface Named {
  content: string;
}

/** A base vocabulary. An entry becomes a string or an object only when it is asked for. */
export class Vocabulary {
  /** What the Rust library counts, and so where it starts to number added tokens. */
  readonly size: number;
  readonly highestId: number;
  /** Pairs of entries, the earlier one first. */
  readonly repeatedTexts: number[];
  readonly repeatedIds: number[];
  readonly malformed: number[];
  private readonly index: VocabularyIndex;

  constructor(
    readonly file: string,
    /** In all but `json`, an ID is the entry's position. */
    readonly format: 'json' | 'unigram' | 'lines' | 'sentencepiece',
    readonly entries: Entries,
    readonly span: Span,
    private readonly spansOf: (entry: number) => Spans,
  ) {
    const index = (this.index = indexOfEntries(entries.pool, entries, format === 'json'));
    this.highestId = index.highestId;
    this.repeatedTexts = index.repeatedTexts;
    this.repeatedIds = index.repeatedIds;
    this.malformed = index.malformed;
    this.size = format === 'unigram' ? entries.count : entries.count - index.repeatedTexts.length / 2;
  }

  static ofTable(file: string, text: TextBuffer, table: JsonTable): Vocabulary {
    return new Vocabulary(
      file,
      table.entries.shape === 'ids' ? 'json' : 'unigram',
      table.entries,
      table,
      (position) => {
        const entry = parseEntry(text.bytes, table, position);
        if ('key' in entry) return { nameAt: inside(entry.key), idAt: entry.value, entry };
        return { nameAt: inside(itemsOf(entry)[0] ?? entry), entry };
      },
    );
  }

  /** How messages name it. */
  get label(): string {
    return this.format === 'unigram' || (this.format === 'json' && this.file !== 'vocab.json')
      ? `model.vocab of ${this.file}`
      : this.file;
  }

  /** The entries whose text the other vocabulary does not have at their ID. */
  readonly entriesNotIn = memoize((other: Vocabulary): number[] => {
    const symbols = this.entries.pool.symbolsIn(other.entries.pool);
    const positions: number[] = [];
    for (let position = 0; position < this.entries.count; position++) {
      const there = other.entryWithId(this.idAt(position));
      if (there === NO_ENTRY || other.entries.first(there) !== symbols[this.entries.first(position)])
        positions.push(position);
    }
    return positions;
  });

  hasSymbol(symbol: number): boolean {
    return this.index.entryWithSymbol(symbol) !== NO_ENTRY;
  }

  /** As in a sound file that was just read, whose merges then need nothing else. */
  get hasWholePool(): boolean {
    return this.entries.count - this.malformed.length - this.repeatedTexts.length / 2 === this.entries.pool.size;
  }

  /** Whether it has every symbol that is marked. */
  hasSymbols(marked: Uint8Array): boolean {
    const { entryOfSymbol } = this.index;
    for (let symbol = 0; symbol < marked.length; symbol++)
      if (marked[symbol] === 1 && (entryOfSymbol[symbol] ?? NO_ENTRY) === NO_ENTRY) return false;
    return true;
  }

  /** Every entry with one of these texts, in order. */
  entriesOf(symbols: readonly number[]): number[] {
    const wanted = once(() => new Set(symbols));
    const overridden = this.repeatedTexts.filter(
      (entry, index) => index % 2 === 0 && wanted().has(this.entries.first(entry)),
    );
    const last = symbols.map((symbol) => this.index.entryWithSymbol(symbol)).filter((entry) => entry !== NO_ENTRY);
    return [...overridden, ...last].sort((a, b) => a - b);
  }

  /** The first few IDs below the highest that no entry has. */
  holes(most: number): number[] {
    const holes: number[] = [];
    const low = this.index.entryOfLowId.length;
    for (let id = 0; holes.length < most; id++) {
      const next = id < low ? this.index.entryOfLowId.indexOf(NO_ENTRY, id) : id;
      id = next < 0 ? low : next;
      if (id >= this.highestId) break;
      if (!this.hasId(id)) holes.push(id);
    }
    return holes;
  }

  hasId(id: number): boolean {
    return this.entryWithId(id) !== NO_ENTRY;
  }

  idOf(content: string): number | undefined {
    const entry = this.entryWithText(content);
    return entry === NO_ENTRY ? undefined : this.idAt(entry);
  }

  /** As `idOf` for each, but quick when asked again for the same list, as after a keystroke. */
  idsOf(tokens: readonly Named[]): (number | undefined)[] {
    const { symbols } = symbolsOf(tokens, this.entries.pool);
    return tokens.map((_, index) => {
      const entry = this.index.entryWithSymbol(symbols[index] ?? NO_SYMBOL);
      return entry === NO_ENTRY ? undefined : this.idAt(entry);
    });
  }

  /** -1 where no entry has it. */
  entryWithId(id: number): number {
    return this.index.entryWithId(id);
  }

  entryOf(content: string): number | undefined {
    const entry = this.entryWithText(content);
    return entry === NO_ENTRY ? undefined : entry;
  }

  contentOf(id: number): string | undefined {
    const entry = this.entryWithId(id);
    return entry === NO_ENTRY ? undefined : this.contentAt(entry);
  }

  /** Every text with this ID, also those that a later entry overrides. */
  contentsOf(id: number): string[] {
    const entries = new Set([...this.repeatedIds.filter((entry) => this.idAt(entry) === id), this.entryWithId(id)]);
    return [...entries].filter((entry) => entry !== NO_ENTRY).map((entry) => this.contentAt(entry));
  }

  /** The entry at an offset of the file, or -1. */
  entryAt(offset: number): number {
    return this.entries.entryAt(offset - this.span.start);
  }

  /** A copy in which some entries count as having another text or ID. */
  with(changes: { entry: number; content: string; id: number }[]): Vocabulary {
    const { file, format, entries, span, spansOf } = this;
    const cells = changes.map(({ entry, content, id }) => ({
      entry,
      first: entries.pool.internText(content),
      second: id,
    }));
    return new Vocabulary(file, format, entries.with(cells), span, spansOf);
  }

  idAt(entry: number): number {
    return this.index.idAt(entry);
  }

  contentAt(entry: number): string {
    return this.entries.pool.text(this.entries.first(entry));
  }

  declarationAt(entry: number): Declaration {
    const quoting = this.format === 'json' || this.format === 'unigram' ? IN_JSON : [];
    const content = this.contentAt(entry);
    const id = this.idAt(entry);
    return { kind: 'vocabulary', file: this.file, content, id, quoting, ...this.spansOf(entry) };
  }

  declarationOf(content: string): Declaration | undefined {
    const entry = this.entryWithText(content);
    return entry === NO_ENTRY ? undefined : this.declarationAt(entry);
  }

  /** Every entry with this text, also those that a later one overrides. */
  declarationsOf(content: string): Declaration[] {
    const last = this.entryWithText(content);
    if (last === NO_ENTRY) return [];
    const symbol = this.entries.first(last);
    const earlier = this.repeatedTexts.filter(
      (entry, index) => index % 2 === 0 && this.entries.first(entry) === symbol,
    );
    return [...earlier, last].map((entry) => this.declarationAt(entry));
  }

  private entryWithText(content: string): number {
    const symbol = this.entries.pool.findText(content);
    return this.index.entryWithSymbol(symbol);
  }
}
