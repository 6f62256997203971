import { decode, unitsOf, wordsOf } from '../../text/utf8';
import { areSame, copyWords, hashOf } from './words';

export const NO_SYMBOL = -1;

/** A slot holds a symbol plus one in its low bits, and the top bits of the text's hash, which spare most comparisons. */
const enum Slot {
  Empty = 0,
  SymbolMask = 0x07ffffff,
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
  private slots: Int32Array;
  /** The added tokens are looked up again after every keystroke. */
  private readonly found = new Map<string, number>();

  private readonly decoded: string[] = [];

  /** The size of the file tells how much room to start with. */
  constructor(fileSize = 0) {
    const slots = 2 ** Math.floor(Math.log2(Math.max(256, fileSize / 32)));
    this.slots = new Int32Array(slots);
    this.starts = new Uint32Array(slots);
    this.bytes = new Uint8Array(8 * slots);
    this.words = wordsOf(this.bytes);
  }

  intern(source: Uint8Array, start: number, end: number): number {
    const { bytes, words } = roomFor(end - start);
    for (let offset = start; offset < end; offset++) bytes[offset - start] = source[offset]!;
    return this.internWords(words, 0, end - start);
  }

  internText(text: string): number {
    const { bytes, words } = roomFor(3 * text.length);
    return this.internWords(words, 0, encoder.encodeInto(text, bytes).written);
  }

  /** Reads up to four bytes past `end`. */
  internWords(source: DataView, start: number, end: number): number {
    const hash = hashOf(source, start, end);
    const slot = this.probe(source, start, end, hash);
    const known = this.slots[slot]!;
    return known === Slot.Empty ? this.add(slot, hash, source, start, end) : (known & Slot.SymbolMask) - 1;
  }

  /** Two texts as one. Merges mostly make their results in the vocabulary's order, so a guess saves the look-up. */
  internJoined(left: number, right: number, guess: number): number {
    const { starts, words } = this;
    const leftStart = starts[left]!;
    const rightStart = starts[right]!;
    const leftLength = starts[left + 1]! - leftStart;
    const rightLength = starts[right + 1]! - rightStart;
    for (let symbol = guess; symbol <= guess + 1 && symbol < this.size; symbol++) {
      const start = starts[symbol]!;
      const isJoined =
        starts[symbol + 1] === start + leftLength + rightLength &&
        areSame(words, start, words, leftStart, leftLength) &&
        areSame(words, start + leftLength, words, rightStart, rightLength);
      if (isJoined) return symbol;
    }
    const joined = roomFor(leftLength + rightLength).words;
    copyWords(words, leftStart, joined, 0, leftLength);
    copyWords(words, rightStart, joined, leftLength, rightLength);
    return this.internWords(joined, 0, leftLength + rightLength);
  }

  findText(text: string): number {
    let symbol = this.found.get(text);
    if (symbol !== undefined) return symbol;
    const { bytes, words } = roomFor(3 * text.length);
    symbol = this.find(words, 0, encoder.encodeInto(text, bytes).written);
    if (symbol !== NO_SYMBOL && this.found.size < MOST_REMEMBERED) this.found.set(text, symbol);
    return symbol;
  }

  /** For each symbol here, the one with the same text in another pool, or -1. */
  symbolsIn(other: StringPool): Int32Array {
    const { words, starts } = this;
    const symbols = new Int32Array(this.size);
    for (let symbol = 0; symbol < this.size; symbol++)
      symbols[symbol] = other === this ? symbol : other.find(words, starts[symbol]!, starts[symbol + 1]!);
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

  private find(source: DataView, start: number, end: number): number {
    return (this.slots[this.probe(source, start, end, hashOf(source, start, end))]! & Slot.SymbolMask) - 1;
  }

  /** The slot that has this text, or the empty one where it belongs. */
  private probe(source: DataView, start: number, end: number, hash: number): number {
    const { slots, starts } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const known = slots[slot]!;
      if (known === Slot.Empty) return slot;
      if (((known ^ hash) & ~Slot.SymbolMask) !== 0) continue;
      const storedEnd = starts[known & Slot.SymbolMask]!;
      const stored = starts[(known & Slot.SymbolMask) - 1]!;
      if (storedEnd - stored === end - start && areSame(this.words, stored, source, start, end - start)) return slot;
    }
  }

  private add(slot: number, hash: number, source: DataView, start: number, end: number): number {
    const symbol = this.size++;
    const stored = this.starts[symbol]!;
    const storedEnd = stored + end - start;
    if (storedEnd + 4 > this.bytes.length) {
      this.bytes = copyInto(new Uint8Array(2 * storedEnd), this.bytes);
      this.words = wordsOf(this.bytes);
    }
    copyWords(source, start, this.words, stored, end - start);
    this.starts[symbol + 1] = storedEnd;
    this.slots[slot] = (hash & ~Slot.SymbolMask) | (symbol + 1);
    if (5 * this.size > 3 * this.slots.length) this.spread();
    return symbol;
  }

  private spread(): void {
    this.slots = new Int32Array(4 * this.slots.length);
    this.starts = copyInto(new Uint32Array(this.slots.length), this.starts);
    const { slots, starts, words } = this;
    for (let symbol = 0; symbol < this.size; symbol++) {
      const hash = hashOf(words, starts[symbol]!, starts[symbol + 1]!);
      slots[this.probe(words, starts[symbol]!, starts[symbol + 1]!, hash)] = (hash & ~Slot.SymbolMask) | (symbol + 1);
    }
  }
}

const encoder = new TextEncoder();
const bufferOf = (bytes: Uint8Array) => ({ bytes, words: wordsOf(bytes) });
const scratch = bufferOf(new Uint8Array(4096));

/** Where a text is put to be looked up. */
const roomFor = (length: number) =>
  length + 4 <= scratch.bytes.length ? scratch : bufferOf(new Uint8Array(length + 4));

function copyInto<T extends Uint8Array | Uint32Array>(larger: T, old: T): T {
  larger.set(old);
  return larger;
}
