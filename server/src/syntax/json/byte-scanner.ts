import { wordsOf } from '../../text/utf8';
import { Four } from './words';

// The bundler inlines an enum's values, which these loops depend on for their speed.
export const enum Byte {
  Tab = 0x09,
  LineFeed = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Quote = 0x22,
  Hash = 0x23,
  Plus = 0x2b,
  Comma = 0x2c,
  Minus = 0x2d,
  Dot = 0x2e,
  Zero = 0x30,
  Colon = 0x3a,
  Open = 0x5b,
  Backslash = 0x5c,
  Close = 0x5d,
  LowerE = 0x65,
  LowerU = 0x75,
  CloseBrace = 0x7d,
}

export const enum Scan {
  /** Not a well-formed entry. */
  Irregular = -1,
}

/** What the scanners of the tables share. A method takes an offset, and returns the one past what it read or `Irregular`. */
export class ByteScanner {
  protected readonly words: DataView;

  constructor(protected readonly bytes: Uint8Array) {
    this.words = wordsOf(bytes);
  }

  /** Most of a pretty-printed file is indentation. */
  protected skip(at: number): number {
    const { bytes, words } = this;
    const end = bytes.length;
    while (at < end) {
      const byte = bytes[at]!;
      if (byte > Byte.Space) break;
      if (byte === Byte.LineFeed) for (at++; at + 4 <= end && words.getInt32(at, true) === Four.Spaces;) at += 4;
      else if (byte === Byte.Space || byte === Byte.Return || byte === Byte.Tab) at++;
      else break;
    }
    return at;
  }

  protected past(at: number, mark: Byte): number {
    if (at < 0) return at;
    const found = this.bytes[at] === mark ? at : this.skip(at);
    return this.bytes[found] === mark ? found + 1 : Scan.Irregular;
  }

  protected digits(at: number): number {
    if (!isDigit(this.bytes[at])) return Scan.Irregular;
    while (isDigit(this.bytes[at])) at++;
    return at;
  }

  protected integer(at: number): number {
    return this.bytes[at] === Byte.Zero ? at + 1 : this.digits(at);
  }

  protected valueOfDigits(start: number, end: number): number {
    let value = 0;
    for (let digit = start; digit < end; digit++) value = value * 10 + this.bytes[digit]! - Byte.Zero;
    return value;
  }
}

export function isDigit(byte: number | undefined): boolean {
  return byte !== undefined && byte >= Byte.Zero && byte <= Byte.Zero + 9;
}
