import { wordsOf } from '../../text/utf8';
import { Four, hashOf, mixed } from './words';

export const enum Key {
  /** A key is read from so many bytes, however short its text is. */
  Bytes = 12,
}

/**
 * What a batch holds of each text. The first three words are its key: a short text whole, with its length in the last
 * byte. Of a longer text, `Tail` is a negative hash of the rest.
 */
export const enum Field {
  Head,
  Middle,
  Tail,
  Hash,
  Start,
  Length,
  Width,
}

/** For each length, the bits of the three words that belong to the text. */
const MASKS = Int32Array.from(
  Array.from({ length: Key.Bytes }, (_, length) =>
    [0, 4, 8].map((before) => 2 ** (8 * Math.min(4, Math.max(0, length - before))) - 1),
  ).flat(),
);

/** Texts that wait to be looked up in a pool. They stay in their buffers, which have `Key.Bytes` more after each. */
export class TextBatch {
  count = 0;
  readonly fields: Int32Array;
  readonly sources: DataView[];
  /** The pool's answers. */
  readonly symbols: Int32Array;

  constructor(capacity: number) {
    this.fields = new Int32Array(capacity * Field.Width);
    this.sources = new Array<DataView>(capacity).fill(wordsOf(new Uint8Array()));
    this.symbols = new Int32Array(capacity);
  }

  add(source: DataView, start: number, end: number): void {
    const length = end - start;
    const masks = 3 * Math.min(length, Key.Bytes - 1);
    const head = source.getInt32(start, true) & MASKS[masks + Field.Head]!;
    const middle = source.getInt32(start + 4, true) & MASKS[masks + Field.Middle]!;
    const tail =
      length < Key.Bytes
        ? (source.getInt32(start + 8, true) & MASKS[masks + Field.Tail]!) | (length << 24)
        : hashOf(source, start + 8, end) | Four.TopBits;

    const { fields } = this;
    const at = this.count * Field.Width;
    fields[at + Field.Head] = head;
    fields[at + Field.Middle] = middle;
    fields[at + Field.Tail] = tail;
    fields[at + Field.Hash] = mixed(mixed(mixed(0, head), middle), tail);
    fields[at + Field.Start] = start;
    fields[at + Field.Length] = length;
    this.sources[this.count++] = source;
  }
}
