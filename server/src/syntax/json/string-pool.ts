import { decode, unitsOf, wordsOf } from '../../text/utf8';
import { areSame, copyWords, firstBytes, mixed } from './words';

export const NO_SYMBOL = -1;

/** A text in a buffer, which has four more bytes after it. */
export interface Piece {
  source: DataView;
  start: number;
  end: number;
}

/** A slot of the hash table. One hash of a text chooses the slot, and another is its fingerprint. */
const enum Slot {
  Fingerprint,
  /** The symbol plus one, so that 0 is an empty slot. */
  Symbol,
  Width,
}

export const enum LookUp {
  Find,
  /** Adds the text if it is new. */
  Intern,
  /**
   * The same by the fingerprint alone, for the parts of merges: comparing their bytes misses the cache twice more.
   * A text that is here still gets its own symbol. Of a billion new ones, one may pass for known.
   */
  InternQuickly,
}

const enum Factor {
  Place = 0x9e3779b1 | 0,
  Fingerprint = 0x85ebca6b | 0,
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
  /** Two texts compete for a slot and have one fingerprint, so fingerprints alone do not tell. */
  private hasLookalikes = false;
  /** The added tokens are looked up again after every keystroke. */
  private readonly found = new Map<string, number>();

  private readonly decoded: string[] = [];

  /** The size of the file tells how much room to start with. */
  constructor(fileSize = 0) {
    const slots = 2 ** Math.floor(Math.log2(Math.max(256, fileSize / 48)));
    // A page that is read before it is written faults twice.
    this.slots = new Int32Array(slots * Slot.Width).fill(0);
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

  /** A text's symbol. It reads up to four bytes past `end`. This is one function, as V8 then compiles it only once. */
  lookUp(source: DataView, start: number, end: number, mode: LookUp): number {
    let place = 0;
    let fingerprint = end - start;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = source.getInt32(at, true);
      place = mixed(place, word, Factor.Place);
      fingerprint = mixed(fingerprint, word, Factor.Fingerprint);
    }
    const rest = firstBytes(source.getInt32(at, true), end - at);
    place = mixed(mixed(place, rest, Factor.Place), 0, Factor.Place);
    fingerprint = mixed(fingerprint, rest, Factor.Fingerprint);

    const { slots, starts, words } = this;
    const mask = slots.length - Slot.Width;
    const trustsFingerprint = mode === LookUp.InternQuickly && !this.hasLookalikes;
    let slot = place & mask;
    for (; slots[slot + Slot.Symbol] !== 0; slot = (slot + Slot.Width) & mask) {
      const symbol = slots[slot + Slot.Symbol]! - 1;
      if (slots[slot + Slot.Fingerprint] !== fingerprint) continue;
      if (trustsFingerprint) return symbol;
      const stored = starts[symbol]!;
      if (starts[symbol + 1]! - stored === end - start && areSame(words, stored, source, start, end - start))
        return symbol;
      this.hasLookalikes = true;
    }
    if (mode === LookUp.Find) return NO_SYMBOL;
    const symbol = this.size++;
    const stored = starts[symbol]!;
    const storedEnd = stored + end - start;
    if (storedEnd + 4 > this.bytes.length) {
      const larger = new Uint8Array(2 * storedEnd);
      larger.set(this.bytes);
      this.bytes = larger;
      this.words = wordsOf(larger);
    }
    copyWords(source, start, this.words, stored, end - start);
    starts[symbol + 1] = storedEnd;
    slots[slot + Slot.Fingerprint] = fingerprint;
    slots[slot + Slot.Symbol] = symbol + 1;
    if (5 * this.size > 3 * starts.length) this.spread();
    return symbol;
  }

  /** Two texts as one. Merges mostly make their results in the vocabulary's order, so a guess saves the look-up. */
  internJoined(left: Piece, right: Piece, guess: number): number {
    const { starts, words } = this;
    const leftLength = left.end - left.start;
    const rightLength = right.end - right.start;
    for (let symbol = guess; symbol <= guess + 1 && symbol < this.size; symbol++) {
      const start = starts[symbol]!;
      const isJoined =
        starts[symbol + 1] === start + leftLength + rightLength &&
        areSame(words, start, left.source, left.start, leftLength) &&
        areSame(words, start + leftLength, right.source, right.start, rightLength);
      if (isJoined) return symbol;
    }
    const joined = roomFor(leftLength + rightLength).words;
    copyWords(left.source, left.start, joined, 0, leftLength);
    copyWords(right.source, right.start, joined, leftLength, rightLength);
    return this.lookUp(joined, 0, leftLength + rightLength, LookUp.Intern);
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
        other === this ? symbol : other.lookUp(words, starts[symbol]!, starts[symbol + 1]!, LookUp.Find);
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

  private spread(): void {
    const { size, starts, words } = this;
    this.slots = new Int32Array(4 * this.slots.length);
    this.starts = new Uint32Array(4 * starts.length);
    this.size = 0;
    for (let symbol = 0; symbol < size; symbol++)
      this.lookUp(words, starts[symbol]!, starts[symbol + 1]!, LookUp.Intern);
  }
}

const encoder = new TextEncoder();
const bufferOf = (bytes: Uint8Array) => ({ bytes, words: wordsOf(bytes) });
const scratch = bufferOf(new Uint8Array(4096));

/** Where a text is put to be looked up. */
const roomFor = (length: number) =>
  length + 4 <= scratch.bytes.length ? scratch : bufferOf(new Uint8Array(length + 4));
