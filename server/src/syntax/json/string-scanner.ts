import { wordsOf } from '../../text/utf8';
import { Byte, isDigit, pastMark, Scan } from './scanning';
import { beforeMark, stopsIn } from './words';

/** V8 compiles a function that is called often better than one that stays in its loop. */
const STRETCH = 4096;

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

  string(from: number): number {
    let at = pastMark(this.bytes, from, Byte.Quote);
    while (at >= 0 && this.bytes[at] !== Byte.Quote) at = this.stretch(at);
    return at < 0 ? Scan.Irregular : at + 1;
  }

  /** Decodes up to the closing quote, a `\u` escape, or the end of a stretch. */
  private stretch(at: number): number {
    const { bytes, words, text, textWords } = this;
    let filled = this.length;
    const end = Math.min(bytes.length - 3, at + Math.min(STRETCH, text.length - 12 - filled));
    if (at >= end) return Scan.Irregular;
    while (at < end) {
      const word = words.getInt32(at, true);
      const stops = stopsIn(word);
      const plain = stops === 0 ? 4 : beforeMark(stops);
      textWords.setInt32(filled, word, true);
      filled += plain;
      at += plain;
      if (stops === 0) continue;
      if (bytes[at] === Byte.Quote) break;
      if (bytes[at] !== Byte.Backslash) return Scan.Irregular;
      const byte = UNESCAPED[bytes[++at] ?? 0]!;
      if (byte === 0) {
        this.length = filled;
        return bytes[at] === Byte.LowerU ? this.codeEscape(at) : Scan.Irregular;
      }
      text[filled++] = byte;
      at++;
    }
    this.length = filled;
    return at;
  }

  private codeEscape(at: number): number {
    const { bytes, text } = this;
    let code = this.hex(at + 1);
    if (code >= 0xd800 && code <= 0xdfff) {
      const low = bytes[at + 5] === Byte.Backslash && bytes[at + 6] === Byte.LowerU ? this.hex(at + 7) : -1;
      code = code < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? 0x10000 + ((code - 0xd800) << 10) + low - 0xdc00 : -1;
    }
    if (code < 0) return Scan.Irregular;
    const trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text[this.length++] = trailing ? (0xff80 >> trailing) | (code >> (6 * trailing)) : code;
    for (let rest = trailing - 1; rest >= 0; rest--) text[this.length++] = 0x80 | ((code >> (6 * rest)) & 0x3f);
    return at + (trailing === 3 ? 11 : 5);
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
