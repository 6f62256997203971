import { decode, unitsOf, wordsOf } from '../../text/utf8';
import { areSame, copyWords, hashOf, OVERREACH } from './words';

export const NO_SYMBOL = -1;

/** A text in a buffer, which has `OVERREACH` more bytes after it. */
export interface Piece {
  source: DataView;
  start: number;
  length: number;
  /** As `hashOf` gives it. */
  hash: number;
}

const enum LookUp {
  Find,
  /** Adds the text if it is new. */
  Intern,
}

const MOST_REMEMBERED = 50_000;

/**
 * Gives each distinct byte string a small number, its symbol, without making a JavaScript string of it.
 * It only grows, so all versions of a file share one pool and their symbols compare.
 */
export class StringPool {
  size = 0;
  bytes: Uint8Array;
  /** Symbol `s` is `bytes` from `starts[s]` to `starts[s + 1]`. */
  starts: Uint32Array;
  private words: DataView;
  /** The hash table. A slot has a symbol plus one in its low bits, and above them those of its text's hash. */
  private slots: Int32Array;
  /** The added tokens are looked up again after every keystroke. */
  private readonly found = new Map<string, number>();

  private readonly decoded: string[] = [];

  /** The size of the file tells how much room to start with. */
  constructor(fileSize = 0) {
    const slots = 2 ** Math.floor(Math.log2(Math.max(256, fileSize / 48)));
    // A page that is read before it is written faults twice.
    this.slots = new Int32Array(slots).fill(0);
    this.starts = new Uint32Array(slots);
    this.bytes = new Uint8Array(8 * slots);
    this.words = wordsOf(this.bytes);
  }

  intern(source: Uint8Array, start: number, end: number): number {
    const { bytes, words } = roomFor(end - start);
    for (let offset = start; offset < end; offset++) bytes[offset - start] = source[offset]!;
    return this.lookUp(words, 0, end - start, LookUp.Intern);
  }

  internText(text: string): number {
    const { bytes, words } = roomFor(3 * text.length);
    return this.lookUp(words, 0, encoder.encodeInto(text, bytes).written, LookUp.Intern);
  }

  internPiece({ source, start, length, hash }: Piece): number {
    return this.search(source, start, length, hash, LookUp.Intern);
  }

  private lookUp(source: DataView, start: number, length: number, mode: LookUp): number {
    return this.search(source, start, length, hashOf(source, start, length), mode);
  }

  private search(source: DataView, start: number, length: number, hash: number, mode: LookUp): number {
    const { slots, starts } = this;
    const lowBits = slots.length - 1;
    for (let at = hash & lowBits; ; at = (at + 1) & lowBits) {
      // A new text goes on to be compared too, or V8 would compile this again at the first merge.
      if (slots[at] === 0) {
        if (mode === LookUp.Find) return NO_SYMBOL;
        slots[at] = (hash & ~lowBits) | (this.add(source, start, length) + 1);
      }
      const slot = slots[at]!;
      if ((slot ^ hash) & ~lowBits) continue;
      const symbol = (slot & lowBits) - 1;
      const stored = starts[symbol]!;
      if (starts[symbol + 1]! - stored === length && areSame(this.words, stored, source, start, length)) return symbol;
    }
  }

  /** Returns the new symbol. */
  private add(source: DataView, start: number, length: number): number {
    const stored = this.starts[this.size]!;
    if (stored + length + OVERREACH > this.bytes.length) this.makeRoom(2 * (stored + length));
    copyWords(source, start, this.words, stored, length);
    this.starts[++this.size] = stored + length;
    // `spread` enters this text too, so the caller may go on with the old table.
    if (5 * this.size > 3 * this.slots.length) this.spread();
    return this.size - 1;
  }

  /** Two texts as one. Merges mostly make their results in the vocabulary's order, so a guess saves the look-up. */
  internJoined(left: Piece, right: Piece, guess: number): number {
    const { starts, words } = this;
    const length = left.length + right.length;
    for (let symbol = guess; symbol <= guess + 1 && symbol < this.size; symbol++) {
      const start = starts[symbol]!;
      const isJoined =
        starts[symbol + 1] === start + length &&
        areSame(words, start, left.source, left.start, left.length) &&
        areSame(words, start + left.length, right.source, right.start, right.length);
      if (isJoined) return symbol;
    }
    const joined = roomFor(length).words;
    copyWords(left.source, left.start, joined, 0, left.length);
    copyWords(right.source, right.start, joined, left.length, right.length);
    return this.lookUp(joined, 0, length, LookUp.Intern);
  }

  findText(text: string): number {
    let symbol = this.found.get(text);
    if (symbol !== undefined) return symbol;
    const { bytes, words } = roomFor(3 * text.length);
    symbol = this.lookUp(words, 0, encoder.encodeInto(text, bytes).written, LookUp.Find);
    if (symbol !== NO_SYMBOL && this.found.size < MOST_REMEMBERED) this.found.set(text, symbol);
    return symbol;
  }

  /** For each symbol here, the one with the same text in another pool, or -1. */
  symbolsIn(other: StringPool): Int32Array {
    const { words, starts } = this;
    const symbols = new Int32Array(this.size);
    for (let symbol = 0; symbol < this.size; symbol++)
      symbols[symbol] =
        other === this
          ? symbol
          : other.lookUp(words, starts[symbol]!, starts[symbol + 1]! - starts[symbol]!, LookUp.Find);
    return symbols;
  }

  text(symbol: number): string {
    return decode(this.bytes, this.starts[symbol], this.starts[symbol + 1]);
  }

  /** The text of every symbol, for a search. One call decodes them all, which is many times faster than a call for each. */
  texts(): readonly string[] {
    const { bytes, starts, decoded } = this;
    const all = decode(bytes, starts[decoded.length], starts[this.size]);
    for (let symbol = decoded.length, from = 0; symbol < this.size; symbol++) {
      let to = from;
      for (let offset = starts[symbol]!; offset < starts[symbol + 1]!; offset++) to += unitsOf(bytes[offset]!);
      decoded.push(all.slice(from, to));
      from = to;
    }
    return decoded;
  }

  private makeRoom(length: number): void {
    const larger = new Uint8Array(length);
    larger.set(this.bytes);
    this.bytes = larger;
    this.words = wordsOf(larger);
  }

  private spread(): void {
    const { size, starts, words } = this;
    this.slots = new Int32Array(4 * this.slots.length);
    this.starts = new Uint32Array(4 * starts.length);
    this.size = 0;
    for (let symbol = 0; symbol < size; symbol++)
      this.lookUp(words, starts[symbol]!, starts[symbol + 1]! - starts[symbol]!, LookUp.Intern);
  }
}

const encoder = new TextEncoder();
const bufferOf = (bytes: Uint8Array) => ({ bytes, words: wordsOf(bytes) });
const scratch = bufferOf(new Uint8Array(4096));

/** Where a text is put to be looked up. */
const roomFor = (length: number) =>
  length + OVERREACH <= scratch.bytes.length ? scratch : bufferOf(new Uint8Array(length + OVERREACH));
