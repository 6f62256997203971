// The parts of an entry. A function takes an offset, and returns the one past what it read, or `Irregular`.
import { Byte, Four, isDigit, lowerCase, Scan } from './bytes';
import { byteAt, Int, trailingZeros, wordAt } from './machine';
import { decodeFrom } from './strings';

/** In digits. A longer one may not fit into a double. */
const LONGEST_SCORE = 300;

/** Appends its text to what is decoded. */
export function pastString(at: Int): Int {
  const start = pastMark(at, Byte.Quote);
  if (start < 0) return start;
  const stop = decodeFrom(start);
  return byteAt(stop) === Byte.Quote ? stop + 1 : Scan.Irregular;
}

export function pastMark(at: Int, mark: Byte): Int {
  if (at < 0) return at;
  if (byteAt(at) !== mark) at = pastSpace(at);
  return byteAt(at) === mark ? at + 1 : Scan.Irregular;
}

/** Indents are most of a table, so they go by words. */
export function pastSpace(at: Int): Int {
  while (isSpace(byteAt(at))) {
    at++;
    while (wordAt(at) === Four.Spaces) at += 4;
    at += trailingZeros(wordAt(at) ^ Four.Spaces) >> 3;
  }
  return at;
}

export function pastScore(start: Int): Int {
  let at = pastInteger(byteAt(start) === Byte.Minus ? start + 1 : start);
  if (at - start > LONGEST_SCORE) return Scan.Irregular;
  if (at >= 0 && byteAt(at) === Byte.Dot) at = pastDigits(at + 1);
  if (at < 0 || lowerCase(byteAt(at)) !== Byte.LowerE) return at;
  return byteAt(at + 1) === Byte.Minus ? pastDigits(at + 2) : Scan.Irregular;
}

export function pastInteger(at: Int): Int {
  return byteAt(at) === Byte.Zero ? at + 1 : pastDigits(at);
}

function pastDigits(start: Int): Int {
  let at = start;
  while (isDigit(byteAt(at))) at++;
  return at > start ? at : Scan.Irregular;
}

function isSpace(byte: Int): boolean {
  return byte === Byte.LineFeed || byte === Byte.Space || byte === Byte.Return || byte === Byte.Tab;
}
