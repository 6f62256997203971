// What the scanners share. A function takes an offset, and returns the one past what it read, or `Irregular`.
import { skipSpace } from '../../text/utf8';

// The bundler inlines an enum's values, which these loops depend on for their speed.
export const enum Byte {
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
}

export const enum Scan {
  /** Not a well-formed entry. */
  Irregular = -1,
}

export function pastMark(bytes: Uint8Array, at: number, mark: Byte): number {
  if (at < 0) return at;
  const found = bytes[at] === mark ? at : skipSpace(bytes, at);
  return bytes[found] === mark ? found + 1 : Scan.Irregular;
}

export function pastDigits(bytes: Uint8Array, at: number): number {
  if (!isDigit(bytes[at])) return Scan.Irregular;
  while (isDigit(bytes[at])) at++;
  return at;
}

export function pastInteger(bytes: Uint8Array, at: number): number {
  return bytes[at] === Byte.Zero ? at + 1 : pastDigits(bytes, at);
}

export function isDigit(byte: number | undefined): boolean {
  return byte !== undefined && byte >= Byte.Zero && byte <= Byte.Zero + 9;
}
