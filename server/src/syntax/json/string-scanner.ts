import { wordsOf } from '../../text/utf8';
import { Byte, isDigit, Scan } from './scanning';
import { beforeMark, stopsIn } from './words';

/** V8 compiles a function that is called often better than one that stays in its loop. */
const STRETCH = 4096;
/** Left free in `text`: for the last word and escape, and for what a look-up in the pool reads past a text. */
const SPARE = 24;

const UNESCAPED = new Uint8Array(256);
for (const [index, letter] of [...'"\\/bfnrt'].entries())
  UNESCAPED[letter.charCodeAt(0)] = '"\\/\b\f\n\r\t'.charCodeAt(index);

/** Decodes JSON strings from bytes to bytes. One that does not fit, or that holds half a surrogate pair, is irregular. */
export class StringScanner {
  /** How much of `text` is filled. */
  length = 0;
  readonly textWords: DataView;
  private readonly words: DataView;

  constructor(
    private readonly bytes: Uint8Array,
    /** Takes the decoded strings, end to end. */
    private readonly text: Uint8Array,
  ) {
    this.words = wordsOf(bytes);
    this.textWords = wordsOf(text);
  }

  /** Reads a whole string, from just past its opening quote. */
  string(start: number): number {
    const stop = this.decodeFrom(start);
    return this.bytes[stop] === Byte.Quote ? stop + 1 : Scan.Irregular;
  }

  /** Returns where it stops: at the closing quote, or before what is irregular. */
  decodeFrom(at: number): number {
    for (let next; (next = this.stretch(at)) > at;) at = next;
    return at;
  }

  private stretch(at: number): number {
    const { bytes, words, text, textWords } = this;
    let filled = this.length;
    const end = Math.min(bytes.length - 3, at + Math.min(STRETCH, text.length - SPARE - filled));
    while (at < end) {
      const word = words.getInt32(at, true);
      const stops = stopsIn(word);
      const plain = stops === 0 ? 4 : beforeMark(stops);
      textWords.setInt32(filled, word, true);
      filled += plain;
      at += plain;
      if (stops === 0) continue;
      const byte = bytes[at] === Byte.Backslash ? UNESCAPED[bytes[at + 1] ?? 0]! : 0;
      if (byte === 0) break;
      text[filled++] = byte;
      at += 2;
    }
    this.length = filled;
    return at < end && bytes[at] === Byte.Backslash && bytes[at + 1] === Byte.LowerU ? this.codeEscape(at) : at;
  }

  private codeEscape(at: number): number {
    const { bytes, text } = this;
    let code = this.hex(at + 2);
    if (code >= 0xd800 && code <= 0xdfff) {
      const low = bytes[at + 6] === Byte.Backslash && bytes[at + 7] === Byte.LowerU ? this.hex(at + 8) : -1;
      code = code < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? 0x10000 + ((code - 0xd800) << 10) + low - 0xdc00 : -1;
    }
    if (code < 0) return at;
    const trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text[this.length++] = trailing ? (0xff80 >> trailing) | (code >> (6 * trailing)) : code;
    for (let rest = trailing - 1; rest >= 0; rest--) text[this.length++] = 0x80 | ((code >> (6 * rest)) & 0x3f);
    return at + (trailing === 3 ? 12 : 6);
  }

  /** The value of four hexadecimal digits, or -1. */
  private hex(at: number): number {
    let value = 0;
    for (let offset = at; offset < at + 4; offset++) {
      const byte = this.bytes[offset] ?? 0;
      const letter = byte | 0x20;
      if (isDigit(byte)) value = value * 16 + byte - Byte.Zero;
      else if (letter >= 0x61 && letter <= 0x66) value = value * 16 + letter - 0x57;
      else return -1;
    }
    return value;
  }
}
