import { ROW, type Rows } from './rows';

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN, CLOSE, SPACE] = [0x22, 0x5c, 0x2c, 0x3a, 0x5b, 0x5d, 0x20];
const [MINUS, PLUS, DOT, ZERO, HASH] = [0x2d, 0x2b, 0x2e, 0x30, 0x23];
const IRREGULAR = -1;
export const LARGEST_ID = 2 ** 32 - 1;

const UNESCAPED = new Uint8Array(128);
for (const [letter, character] of Object.entries({
  '"': '"',
  '\\': '\\',
  '/': '/',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
})) {
  UNESCAPED[letter.charCodeAt(0)] = character.charCodeAt(0);
}

// The decoded strings of the current row, end to end.
const text = new Uint8Array(4096);
let length = 0;

/**
 * Reads one well-formed entry and its comma into `rows`, and returns the offset after the comma.
 * Anything else returns -1 and is left to the general parser, which alone reports faults.
 */
export function scanRow(bytes: Uint8Array, from: number, rows: Rows, tableStart: number): number {
  length = 0;
  const start = skip(bytes, from);
  if (rows.shape === 'merges') return scanMerge(bytes, start, from - tableStart, rows, tableStart);
  let id = 0;
  let at: number;
  if (rows.shape === 'ids') {
    const digits = after(bytes, scanString(bytes, start), COLON);
    if (digits < 0) return IRREGULAR;
    const first = skip(bytes, digits);
    at = scanInteger(bytes, first);
    for (let digit = first; digit < at; digit++) id = id * 10 + bytes[digit]! - ZERO;
    if (id > LARGEST_ID) return IRREGULAR;
  } else {
    if (bytes[start] !== OPEN) return IRREGULAR;
    const score = after(bytes, scanString(bytes, skip(bytes, start + 1)), COMMA);
    at = score < 0 ? IRREGULAR : after(bytes, scanNumber(bytes, skip(bytes, score)), CLOSE);
  }
  const next = after(bytes, at, COMMA);
  if (next >= 0) rows.push(from - tableStart, next - tableStart, ROW.plain, rows.pool.intern(text, 0, length), id, 0);
  return next;
}

function scanMerge(bytes: Uint8Array, start: number, from: number, rows: Rows, tableStart: number): number {
  const pair = bytes[start] === OPEN;
  let split: number;
  let at: number;
  if (pair) {
    at = after(bytes, scanString(bytes, skip(bytes, start + 1)), COMMA);
    split = length;
    if (at >= 0) at = after(bytes, scanString(bytes, skip(bytes, at)), CLOSE);
  } else {
    at = scanString(bytes, start);
    split = closeUpSpace();
    // It may be the `#version` line.
    if (split < 0 || (text[0] === HASH && split > 7)) return IRREGULAR;
  }
  const next = after(bytes, at, COMMA);
  if (next < 0) return IRREGULAR;
  const { pool } = rows;
  const [left, right] = [pool.intern(text, 0, split), pool.intern(text, split, length)];
  rows.push(from, next - tableStart, pair ? ROW.plain : ROW.joined, left, right, pool.intern(text, 0, length));
  return next;
}

/** Takes the only space out of `text`, and returns where it was. */
function closeUpSpace(): number {
  let split = IRREGULAR;
  for (let index = 0; index < length; index++) {
    const byte = text[index]!;
    if (split >= 0 && byte === SPACE) return IRREGULAR;
    if (split >= 0) text[index - 1] = byte;
    else if (byte === SPACE) split = index;
  }
  length--;
  return split;
}

function skip(bytes: Uint8Array, at: number): number {
  const end = bytes.length;
  while (at < end) {
    const byte = bytes[at]!;
    if (byte !== SPACE && byte !== 0x0a && byte !== 0x0d && byte !== 0x09) break;
    at++;
  }
  return at;
}

function after(bytes: Uint8Array, at: number, mark: number): number {
  if (at < 0) return IRREGULAR;
  const found = skip(bytes, at);
  return bytes[found] === mark ? found + 1 : IRREGULAR;
}

function scanString(bytes: Uint8Array, at: number): number {
  if (bytes[at++] !== QUOTE) return IRREGULAR;
  let filled = length;
  while (at < bytes.length && filled < text.length - 4) {
    const byte = bytes[at++]!;
    if (byte === QUOTE) {
      length = filled;
      return at;
    }
    if (byte < SPACE) break;
    if (byte !== BACKSLASH) text[filled++] = byte;
    else if (bytes[at] !== 0x75) {
      if (!(text[filled++] = UNESCAPED[bytes[at++] ?? 0] ?? 0)) break;
    } else {
      const code = escapedCodePoint(bytes, at + 1);
      if (code < 0) break;
      at += code > 0xffff ? 11 : 5;
      filled = writeUtf8(code, filled);
    }
  }
  return IRREGULAR;
}

function escapedCodePoint(bytes: Uint8Array, at: number): number {
  const high = hex(bytes, at);
  if (high < 0xd800 || high > 0xdfff) return high;
  const low = bytes[at + 4] === BACKSLASH && bytes[at + 5] === 0x75 ? hex(bytes, at + 6) : IRREGULAR;
  return high < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? 0x10000 + ((high - 0xd800) << 10) + low - 0xdc00 : IRREGULAR;
}

function hex(bytes: Uint8Array, at: number): number {
  let value = 0;
  for (let index = at; index < at + 4; index++) {
    const byte = bytes[index] ?? 0;
    const letter = byte | 0x20;
    if (isDigit(byte)) value = value * 16 + byte - ZERO;
    else if (letter >= 0x61 && letter <= 0x66) value = value * 16 + letter - 0x57;
    else return IRREGULAR;
  }
  return value;
}

function writeUtf8(code: number, at: number): number {
  const trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text[at++] = trailing ? (0xff80 >> trailing) | (code >> (6 * trailing)) : code;
  for (let rest = trailing - 1; rest >= 0; rest--) text[at++] = 0x80 | ((code >> (6 * rest)) & 0x3f);
  return at;
}

const isDigit = (byte: number | undefined): boolean => byte !== undefined && byte >= ZERO && byte <= ZERO + 9;

function scanDigits(bytes: Uint8Array, at: number): number {
  if (!isDigit(bytes[at])) return IRREGULAR;
  while (isDigit(bytes[at])) at++;
  return at;
}

const scanInteger = (bytes: Uint8Array, at: number): number => (bytes[at] === ZERO ? at + 1 : scanDigits(bytes, at));

function scanNumber(bytes: Uint8Array, start: number): number {
  let at = scanInteger(bytes, bytes[start] === MINUS ? start + 1 : start);
  if (at >= 0 && bytes[at] === DOT) at = scanDigits(bytes, at + 1);
  if (at < 0 || ((bytes[at] ?? 0) | 0x20) !== 0x65) return at;
  return scanDigits(bytes, bytes[at + 1] === MINUS || bytes[at + 1] === PLUS ? at + 2 : at + 1);
}
