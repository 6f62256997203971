import { Int } from './machine';

// The bundler inlines an enum's values, which the scanners' loops depend on for their speed.
export const enum Byte {
  Backspace = 0x08,
  Tab = 0x09,
  LineFeed = 0x0a,
  FormFeed = 0x0c,
  Return = 0x0d,
  Space = 0x20,
  Quote = 0x22,
  Hash = 0x23,
  Comma = 0x2c,
  Minus = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Zero = 0x30,
  Colon = 0x3a,
  Open = 0x5b,
  Backslash = 0x5c,
  Close = 0x5d,
  LowerA = 0x61,
  LowerB = 0x62,
  LowerE = 0x65,
  LowerF = 0x66,
  LowerN = 0x6e,
  LowerR = 0x72,
  LowerT = 0x74,
  LowerU = 0x75,
}

/** One byte, four times. */
export const enum Four {
  Ones = 0x01010101,
  Spaces = 0x20202020,
  Quotes = 0x22222222,
  Backslashes = 0x5c5c5c5c,
  TopBits = 0x80808080 | 0,
}

/** A scanner's function takes an offset, and returns the one past what it read, or this. */
export const enum Scan {
  Irregular = -1,
}

export function isDigit(byte: Int): boolean {
  return byte >= Byte.Zero && byte <= Byte.Zero + 9;
}

/** Of a letter. */
export function lowerCase(byte: Int): Int {
  return byte | 0x20;
}
