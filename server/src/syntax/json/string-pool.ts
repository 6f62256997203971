import { decode, unitsOf, wordsOf } from '../../text/utf8';
import { Field, Key, TextBatch } from './text-batch';
import { areSame, copyWords } from './words';

export const NO_SYMBOL = -1;

/** A text in a buffer, which has `Key.Bytes` more after it. */
export interface Piece {
  source: DataView;
  start: number;
  end: number;
}

/** A slot of the hash table. It holds a text's key, so nearly all parts of merges are found without reading the pool. */
const enum Slot {
  Head,
  Middle,
  Tail,
  /** The symbol plus one, so that 0 is an empty slot. */
  Symbol,
  Width,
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
  private slots: Int32Array;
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

  /** Fills in the batch's `symbols`. */
  internAll(batch: TextBatch): void {
    const { slots } = this;
    const { fields, symbols, count } = batch;
    const lastSlot = slots.length - Slot.Width;
    // A large table is not in the processor's cache. Read in one go, the slots arrive side by side.
    for (let text = 0; text < count; text++) {
      const slot = fields[text * Field.Width + Field.Hash]!;
      symbols[text] = slots[slot & lastSlot]! | slots[(slot + Slot.Width) & lastSlot]!;
    }
    for (let text = 0; text < count; text++) symbols[text] = this.symbolOf(batch, text, LookUp.Intern);
  }

  private lookUp(source: DataView, start: number, end: number, mode: LookUp): number {
    oneText.count = 0;
    oneText.add(source, start, end);
    return this.symbolOf(oneText, 0, mode);
  }

  private symbolOf({ fields, sources }: TextBatch, text: number, mode: LookUp): number {
    const at = text * Field.Width;
    const head = fields[at + Field.Head]!;
    const middle = fields[at + Field.Middle]!;
    const tail = fields[at + Field.Tail]!;
    const hash = fields[at + Field.Hash]!;
    const start = fields[at + Field.Start]!;
    const length = fields[at + Field.Length]!;
    const source = sources[text]!;

    if (5 * this.size > 3 * this.starts.length) this.spread();
    const { slots, starts } = this;
    const lastSlot = slots.length - Slot.Width;
    for (let slot = hash & lastSlot; ; slot = (slot + Slot.Width) & lastSlot) {
      // A new text goes on to be compared too, or V8 would compile this again at the first merge.
      if (slots[slot + Slot.Symbol] === 0) {
        if (mode === LookUp.Find) return NO_SYMBOL;
        slots[slot + Slot.Head] = head;
        slots[slot + Slot.Middle] = middle;
        slots[slot + Slot.Tail] = tail;
        slots[slot + Slot.Symbol] = this.store(source, start, length) + 1;
      }
      // One branch for the three words is mispredicted less often than three.
      if ((slots[slot + Slot.Head]! ^ head) | (slots[slot + Slot.Middle]! ^ middle) | (slots[slot + Slot.Tail]! ^ tail))
        continue;
      const symbol = slots[slot + Slot.Symbol]! - 1;
      if (length < Key.Bytes) return symbol;
      const stored = starts[symbol]!;
      if (starts[symbol + 1]! - stored === length && areSame(this.words, stored, source, start, length)) return symbol;
    }
  }

  /** Returns the new symbol. */
  private store(source: DataView, start: number, length: number): number {
    const stored = this.starts[this.size]!;
    const storedEnd = stored + length;
    if (storedEnd + Key.Bytes > this.bytes.length) {
      const larger = new Uint8Array(2 * storedEnd);
      larger.set(this.bytes);
      this.bytes = larger;
      this.words = wordsOf(larger);
    }
    copyWords(source, start, this.words, stored, length);
    this.starts[this.size + 1] = storedEnd;
    return this.size++;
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

const oneText = new TextBatch(1);
const encoder = new TextEncoder();
const bufferOf = (bytes: Uint8Array) => ({ bytes, words: wordsOf(bytes) });
const scratch = bufferOf(new Uint8Array(4096));

/** Where a text is put to be looked up. */
const roomFor = (length: number) =>
  length + Key.Bytes <= scratch.bytes.length ? scratch : bufferOf(new Uint8Array(length + Key.Bytes));
