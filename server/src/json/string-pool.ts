import { decode, encode } from '../text/utf8';

export const NO_SYMBOL = -1;

const FIELDS = 4;
const [SYMBOL, HASH, START, LENGTH] = [0, 1, 2, 3];

/**
 * Gives each distinct byte string a small number, its symbol, without making a JavaScript string of it.
 * It only grows, so all versions of a file share one pool and their symbols compare.
 */
export class StringPool {
  size = 0;
  bytes = new Uint8Array(1024);
  /** Symbol `s` is `bytes` from `starts[s]` to `starts[s + 1]`. */
  starts = new Uint32Array(256);
  // Open addressing. A slot holds all that a probe needs, so a look-up misses the cache only once before the bytes.
  private slots = new Int32Array(512 * FIELDS).fill(NO_SYMBOL);

  intern(source: Uint8Array, start: number, end: number): number {
    const hash = hashOf(source, start, end);
    const slot = this.probe(source, start, end, hash);
    const known = this.slots[slot + SYMBOL]!;
    return known === NO_SYMBOL ? this.add(slot, hash, source, start, end) : known;
  }

  internText(text: string): number {
    const bytes = encode(text);
    return this.intern(bytes, 0, bytes.length);
  }

  find(source: Uint8Array, start: number, end: number): number {
    return this.slots[this.probe(source, start, end, hashOf(source, start, end)) + SYMBOL]!;
  }

  findText(text: string): number {
    if (scratch.length < text.length * 3) scratch = new Uint8Array(text.length * 3);
    return this.find(scratch, 0, encoder.encodeInto(text, scratch).written);
  }

  text(symbol: number): string {
    return decode(this.bytes, this.starts[symbol], this.starts[symbol + 1]);
  }

  private probe(source: Uint8Array, start: number, end: number, hash: number): number {
    const { slots, bytes } = this;
    const mask = slots.length - 1;
    const length = end - start;
    for (let slot = (hash * FIELDS) & mask; ; slot = (slot + FIELDS) & mask) {
      if (slots[slot + SYMBOL] === NO_SYMBOL) return slot;
      if (slots[slot + HASH] !== hash || slots[slot + LENGTH] !== length) continue;
      const stored = slots[slot + START]!;
      let same = 0;
      while (same < length && bytes[stored + same] === source[start + same]) same++;
      if (same === length) return slot;
    }
  }

  private add(slot: number, hash: number, source: Uint8Array, start: number, end: number): number {
    const symbol = this.size++;
    const stored = this.starts[symbol]!;
    const length = end - start;
    if (stored + length > this.bytes.length) this.bytes = copyInto(new Uint8Array(2 * (stored + length)), this.bytes);
    if (this.size === this.starts.length) this.starts = copyInto(new Uint32Array(2 * this.size), this.starts);
    const { bytes, slots } = this;
    for (let index = 0; index < length; index++) bytes[stored + index] = source[start + index]!;
    this.starts[this.size] = stored + length;
    slots[slot + SYMBOL] = symbol;
    slots[slot + HASH] = hash;
    slots[slot + START] = stored;
    slots[slot + LENGTH] = length;
    if (this.size * FIELDS > slots.length * 0.6) this.spread();
    return symbol;
  }

  private spread(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 4).fill(NO_SYMBOL));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += FIELDS) {
      if (old[from + SYMBOL] === NO_SYMBOL) continue;
      let to = (old[from + HASH]! * FIELDS) & mask;
      while (slots[to + SYMBOL] !== NO_SYMBOL) to = (to + FIELDS) & mask;
      for (let field = 0; field < FIELDS; field++) slots[to + field] = old[from + field]!;
    }
  }
}

const encoder = new TextEncoder();
let scratch = new Uint8Array(1024);

/** FNV-1a, folded so that the low bits depend on all the others, and kept within a small integer. */
function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let offset = start; offset < end; offset++) hash = Math.imul(hash ^ bytes[offset]!, 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x0fffffff;
}

export function copyInto<T extends Uint8Array | Uint32Array>(larger: T, old: T): T {
  larger.set(old);
  return larger;
}
