import { Byte, Scan } from './byte-scanner';
import { RowKind, type Rows } from './rows';
import { StringScanner } from './string-scanner';

export const LARGEST_ID = 2 ** 32 - 1;
const LONGEST_ROW = 4096;

/**
 * Reads the well-formed entries of a bulk table straight from its bytes. Anything else is left to the general parser,
 * which alone reports problems.
 */
export class RowScanner extends StringScanner {
  private lastResult = 0;

  constructor(
    bytes: Uint8Array,
    private readonly rows: Rows,
    private readonly tableStart: number,
  ) {
    super(bytes, new Uint8Array(LONGEST_ROW));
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
        rows.pool.intern(this.textWords, 0, this.length),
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
      rows.push(
        from - tableStart,
        next - tableStart,
        RowKind.Plain,
        rows.pool.intern(this.textWords, 0, this.length),
        0,
        0,
      );
    return next;
  }

  private merge(from: number): number {
    const { rows, text, textWords, tableStart } = this;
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
    const left = pool.intern(textWords, 0, split);
    const right = pool.intern(textWords, split, this.length);
    this.lastResult = pool.internNear(this.lastResult, textWords, this.length);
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

  private number(start: number): number {
    const { bytes } = this;
    let at = this.integer(bytes[start] === Byte.Minus ? start + 1 : start);
    if (at >= 0 && bytes[at] === Byte.Dot) at = this.digits(at + 1);
    if (at < 0 || ((bytes[at] ?? 0) | 0x20) !== Byte.LowerE) return at;
    return this.digits(bytes[at + 1] === Byte.Minus || bytes[at + 1] === Byte.Plus ? at + 2 : at + 1);
  }
}
