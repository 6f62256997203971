import { decode, encode, unitsOf, wordsOf } from '../../text/utf8';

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

  intern(source: DataView, start: number, end: number): number {
    const hash = hashOf(source, start, end);
    const slot = this.probe(source, start, end, hash);
    const known = this.slots[slot]!;
    return known === Slot.Empty ? this.add(slot, hash, source, start, end) : (known & Slot.SymbolMask) - 1;
  }

  /** Merges mostly make their results in the vocabulary's order, so a good guess saves the look-up. */
  internNear(guess: number, source: DataView, length: number): number {
    if (guess < this.size && this.spells(guess, source, 0, length)) return guess;
    if (guess + 1 < this.size && this.spells(guess + 1, source, 0, length)) return guess + 1;
    return this.intern(source, 0, length);
  }

  internText(text: string): number {
    const bytes = encode(text);
    return this.intern(wordsOf(bytes), 0, bytes.length);
  }

  find(source: DataView, start: number, end: number): number {
    return (this.slots[this.probe(source, start, end, hashOf(source, start, end))]! & Slot.SymbolMask) - 1;
  }

  findText(text: string): number {
    let symbol = this.found.get(text);
    if (symbol !== undefined) return symbol;
    const { read, written } = encoder.encodeInto(text, scratch);
    const source = read === text.length ? scratchWords : wordsOf(encode(text));
    symbol = this.find(source, 0, read === text.length ? written : source.byteLength);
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

  private spells(symbol: number, source: DataView, start: number, end: number): boolean {
    const { words, starts } = this;
    const shift = starts[symbol]! - start;
    if (starts[symbol + 1] !== end + shift) return false;
    for (let at = start; at + 4 < end; at += 4)
      if (words.getInt32(at + shift, true) !== source.getInt32(at, true)) return false;
    return lastWord(words, start + shift, end + shift) === lastWord(source, start, end);
  }

  /** The slot that has this text, or the empty one where it belongs. */
  private probe(source: DataView, start: number, end: number, hash: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const known = slots[slot]!;
      if (known === Slot.Empty) return slot;
      if (((known ^ hash) & ~Slot.SymbolMask) === 0 && this.spells((known & Slot.SymbolMask) - 1, source, start, end))
        return slot;
    }
  }

  private add(slot: number, hash: number, source: DataView, start: number, end: number): number {
    const symbol = this.size++;
    let stored = this.starts[symbol]!;
    if (stored + end - start > this.bytes.length) {
      this.bytes = copyInto(new Uint8Array(2 * (stored + end - start)), this.bytes);
      this.words = wordsOf(this.bytes);
    }
    const { bytes } = this;
    for (let offset = start; offset < end; offset++) bytes[stored++] = source.getUint8(offset);
    this.starts[symbol + 1] = stored;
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
const scratch = new Uint8Array(1024);
const scratchWords = wordsOf(scratch);

/** The last four bytes of a text, or all of a shorter one. */
function lastWord(source: DataView, start: number, end: number): number {
  if (end - start >= 4) return source.getInt32(end - 4, true);
  if (end === start) return 0;
  return source.getUint8(start) | (source.getUint8((start + end) >> 1) << 8) | (source.getUint8(end - 1) << 16);
}

/** Folded, so that the low bits depend on all the others. */
function mixed(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1 | 0);
  return product ^ (product >>> 15);
}

function hashOf(source: DataView, start: number, end: number): number {
  let hash = mixed(0, end - start);
  for (let at = start; at + 4 < end; at += 4) hash = mixed(hash, source.getInt32(at, true));
  return mixed(mixed(hash, lastWord(source, start, end)), 0);
}

function copyInto<T extends Uint8Array | Uint32Array>(larger: T, old: T): T {
  larger.set(old);
  return larger;
}
