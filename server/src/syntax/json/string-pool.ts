import { decode, encode, unitsOf } from '../../text/utf8';

const NO_SYMBOL = -1;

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
  }

  intern(source: Uint8Array, start: number, end: number): number {
    const hash = hashOf(source, start, end);
    const slot = this.probe(source, start, end, hash);
    const known = this.slots[slot]!;
    return known === Slot.Empty ? this.add(slot, hash, source, start, end) : (known & Slot.SymbolMask) - 1;
  }

  /** Merges mostly make their results in the vocabulary's order, so a good guess saves the look-up. */
  internNear(guess: number, source: Uint8Array, length: number): number {
    if (guess < this.size && this.spells(guess, source, 0, length)) return guess;
    if (guess + 1 < this.size && this.spells(guess + 1, source, 0, length)) return guess + 1;
    return this.intern(source, 0, length);
  }

  internText(text: string): number {
    const bytes = encode(text);
    return this.intern(bytes, 0, bytes.length);
  }

  find(source: Uint8Array, start: number, end: number): number {
    return (this.slots[this.probe(source, start, end, hashOf(source, start, end))]! & Slot.SymbolMask) - 1;
  }

  findText(text: string): number {
    let symbol = this.found.get(text);
    if (symbol !== undefined) return symbol;
    if (scratch.length < text.length * 3) scratch = new Uint8Array(text.length * 3);
    symbol = this.find(scratch, 0, encoder.encodeInto(text, scratch).written);
    if (symbol !== NO_SYMBOL && this.found.size < MOST_REMEMBERED) this.found.set(text, symbol);
    return symbol;
  }

  /** For each symbol here, the one with the same text in another pool, or -1. */
  symbolsIn(other: StringPool): Int32Array {
    const { bytes, starts } = this;
    const symbols = new Int32Array(this.size);
    for (let symbol = 0; symbol < this.size; symbol++)
      symbols[symbol] = other === this ? symbol : other.find(bytes, starts[symbol]!, starts[symbol + 1]!);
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

  private spells(symbol: number, source: Uint8Array, start: number, end: number): boolean {
    const { bytes, starts } = this;
    let stored = starts[symbol]!;
    if (starts[symbol + 1]! - stored !== end - start) return false;
    for (let offset = start; offset < end; offset++) if (bytes[stored++] !== source[offset]) return false;
    return true;
  }

  /** The slot that has this text, or the empty one where it belongs. */
  private probe(source: Uint8Array, start: number, end: number, hash: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const known = slots[slot]!;
      if (known === Slot.Empty) return slot;
      if (((known ^ hash) & ~Slot.SymbolMask) === 0 && this.spells((known & Slot.SymbolMask) - 1, source, start, end))
        return slot;
    }
  }

  private add(slot: number, hash: number, source: Uint8Array, start: number, end: number): number {
    const symbol = this.size++;
    let stored = this.starts[symbol]!;
    if (stored + end - start > this.bytes.length)
      this.bytes = copyInto(new Uint8Array(2 * (stored + end - start)), this.bytes);
    const { bytes } = this;
    for (let offset = start; offset < end; offset++) bytes[stored++] = source[offset]!;
    this.starts[symbol + 1] = stored;
    this.slots[slot] = (hash & ~Slot.SymbolMask) | (symbol + 1);
    if (5 * this.size > 3 * this.slots.length) this.spread();
    return symbol;
  }

  private spread(): void {
    this.slots = new Int32Array(4 * this.slots.length);
    this.starts = copyInto(new Uint32Array(this.slots.length), this.starts);
    const { slots, starts, bytes } = this;
    for (let symbol = 0; symbol < this.size; symbol++) {
      const hash = hashOf(bytes, starts[symbol]!, starts[symbol + 1]!);
      slots[this.probe(bytes, starts[symbol]!, starts[symbol + 1]!, hash)] = (hash & ~Slot.SymbolMask) | (symbol + 1);
    }
  }
}

const encoder = new TextEncoder();
let scratch = new Uint8Array(1024);

/** FNV-1a, folded so that the low bits depend on all the others. */
function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let offset = start; offset < end; offset++) hash = Math.imul(hash ^ bytes[offset]!, 0x01000193);
  return hash ^ (hash >>> 15);
}

export function copyInto<T extends Uint8Array | Uint32Array>(larger: T, old: T): T {
  larger.set(old);
  return larger;
}
