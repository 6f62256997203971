import { Byte, ByteScanner, isDigit, Scan } from './byte-scanner';
import { RowKind, type Rows } from './rows';

export const LARGEST_ID = 2 ** 32 - 1;

const UNESCAPED = new Uint8Array(256);
for (const [index, letter] of [...'"\\/bfnrt'].entries())
  UNESCAPED[letter.charCodeAt(0)] = '"\\/\b\f\n\r\t'.charCodeAt(index);

/**
 * Reads the well-formed entries of a bulk table straight from its bytes. Anything else is left to the general parser,
 * which alone reports faults.
 */
export class RowScanner extends ByteScanner {
  /** The decoded strings of the current row, end to end. */
  private readonly text = new Uint8Array(Scan.LongestText + 4);
  private length = 0;
  private lastResult = 0;

  constructor(
    bytes: Uint8Array,
    private readonly rows: Rows,
    private readonly tableStart: number,
  ) {
    super(bytes);
  }

  /** Reads entries, each with its comma, until one is irregular or `limit` is reached; returns where they stop. */
  run(from: number, limit: number): number {
    const { shape } = this.rows;
    for (let next; from < limit; from = next) {
      this.length = 0;
      next = shape === 'merges' ? this.merge(from) : shape === 'ids' ? this.textWithId(from) : this.textWithScore(from);
      if (next < 0) break;
    }
    return from;
  }

  private textWithId(from: number): number {
    const { rows, tableStart } = this;
    const colon = this.past(this.string(from), Byte.Colon);
    if (colon < 0) return Scan.Irregular;
    const first = this.skip(colon);
    const end = this.integer(first);
    const id = this.valueOfDigits(first, end);
    const next = id > LARGEST_ID ? Scan.Irregular : this.past(end, Byte.Comma);
    if (next >= 0)
      rows.push(
        from - tableStart,
        next - tableStart,
        RowKind.Plain,
        rows.pool.intern(this.text, 0, this.length),
        id,
        0,
      );
    return next;
  }

  private textWithScore(from: number): number {
    const { rows, tableStart } = this;
    const comma = this.past(this.string(this.past(from, Byte.Open)), Byte.Comma);
    const next = comma < 0 ? comma : this.past(this.past(this.number(this.skip(comma)), Byte.Close), Byte.Comma);
    if (next >= 0)
      rows.push(from - tableStart, next - tableStart, RowKind.Plain, rows.pool.intern(this.text, 0, this.length), 0, 0);
    return next;
  }

  private merge(from: number): number {
    const { rows, text, tableStart } = this;
    const start = this.skip(from);
    const isPair = this.bytes[start] === Byte.Open;
    let end = this.string(isPair ? start + 1 : start);
    const split = isPair ? this.length : this.closeUpSpace();
    if (isPair) end = this.past(this.string(this.past(end, Byte.Comma)), Byte.Close);
    // It may be the `#version` line.
    else if (split < 0 || (text[0] === Byte.Hash && split > 7)) return Scan.Irregular;
    const next = this.past(end, Byte.Comma);
    if (next < 0) return next;
    const { pool } = rows;
    const left = pool.intern(text, 0, split);
    const right = pool.intern(text, split, this.length);
    this.lastResult = pool.internNear(this.lastResult, text, this.length);
    rows.push(
      from - tableStart,
      next - tableStart,
      isPair ? RowKind.Plain : RowKind.Joined,
      left,
      right,
      this.lastResult,
    );
    return next;
  }

  /** Takes the only space out of `text`, and returns where it was. */
  private closeUpSpace(): number {
    const { text, length } = this;
    let split = -1;
    for (let index = 0; index < length; index++) {
      const byte = text[index]!;
      if (split >= 0 && byte === Byte.Space) return Scan.Irregular;
      if (split >= 0) text[index - 1] = byte;
      else if (byte === Byte.Space) split = index;
    }
    this.length--;
    return split;
  }

  private string(from: number): number {
    const { bytes, text } = this;
    let at = this.past(from, Byte.Quote);
    let filled = this.length;
    while (at >= 0 && at < bytes.length && filled < Scan.LongestText) {
      const byte = bytes[at++]!;
      if (byte === Byte.Quote) {
        this.length = filled;
        return at;
      }
      if (byte < Byte.Space) break;
      if (byte !== Byte.Backslash) text[filled++] = byte;
      else {
        this.length = filled;
        at = this.escape(at);
        filled = this.length;
      }
    }
    return Scan.Irregular;
  }

  private escape(at: number): number {
    const { bytes, text } = this;
    if (bytes[at] !== Byte.LowerU) {
      const character = UNESCAPED[bytes[at] ?? 0]!;
      text[this.length++] = character;
      return character ? at + 1 : Scan.Irregular;
    }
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

  private number(start: number): number {
    const { bytes } = this;
    let at = this.integer(bytes[start] === Byte.Minus ? start + 1 : start);
    if (at >= 0 && bytes[at] === Byte.Dot) at = this.digits(at + 1);
    if (at < 0 || ((bytes[at] ?? 0) | 0x20) !== Byte.LowerE) return at;
    return this.digits(bytes[at + 1] === Byte.Minus || bytes[at + 1] === Byte.Plus ? at + 2 : at + 1);
  }
}
