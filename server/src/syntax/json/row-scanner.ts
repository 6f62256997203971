import { Byte, ByteScanner, Scan } from './byte-scanner';
import { RowKind, type Rows } from './rows';
import { StringScanner } from './string-scanner';
import { areSame, beforeMark, stopsIn } from './words';

export const LARGEST_ID = 2 ** 32 - 1;
const LONGEST_ROW = 4096;

/** Marks with white space before each, such as `, "`. A table spells them alike in every entry, so the last spelling is tried first. */
class Punctuation extends ByteScanner {
  private lastAt = 0;
  private lastLength = 0;

  constructor(
    bytes: Uint8Array,
    private readonly marks: Byte[],
  ) {
    super(bytes);
  }

  after(at: number): number {
    const { words, lastLength } = this;
    const isAsLast =
      at >= 0 &&
      lastLength > 0 &&
      at + lastLength + 4 <= this.bytes.length &&
      areSame(words, at, words, this.lastAt, lastLength);
    return isAsLast ? at + lastLength : this.learn(at);
  }

  private learn(at: number): number {
    const end = this.marks.reduce((offset, mark) => this.past(offset, mark), at);
    if (end < 0 || end + 4 > this.bytes.length) return Scan.Irregular;
    this.lastAt = at;
    this.lastLength = end - at;
    return end;
  }
}

/**
 * Reads the well-formed entries of a bulk table straight from its bytes. Anything else is left to the general parser,
 * which alone reports problems.
 */
export class RowScanner extends ByteScanner {
  private readonly unescaper = new StringScanner(this.bytes, new Uint8Array(LONGEST_ROW));
  private readonly opensText = new Punctuation(this.bytes, [Byte.Quote]);
  private readonly opensPair = new Punctuation(this.bytes, [Byte.Open, Byte.Quote]);
  private readonly opensRight = new Punctuation(this.bytes, [Byte.Comma, Byte.Quote]);
  private readonly closesPair = new Punctuation(this.bytes, [Byte.Close, Byte.Comma]);
  /** Where the text of the last string is: in the file, or in the unescaper. */
  private source = this.words;
  private start = 0;
  private end = 0;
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
      next = shape === 'merges' ? this.merge(from) : shape === 'ids' ? this.textWithId(from) : this.textWithScore(from);
      if (next < 0) break;
    }
    return from;
  }

  private textWithId(from: number): number {
    const colon = this.past(this.text(this.opensText.after(from)), Byte.Colon);
    if (colon < 0) return Scan.Irregular;
    const first = this.skip(colon);
    const end = this.integer(first);
    const id = this.valueOfDigits(first, end);
    const next = id > LARGEST_ID ? Scan.Irregular : this.past(end, Byte.Comma);
    if (next >= 0) this.rows.push(from - this.tableStart, next - this.tableStart, RowKind.Plain, this.symbol(), id, 0);
    return next;
  }

  private textWithScore(from: number): number {
    const comma = this.past(this.text(this.opensPair.after(from)), Byte.Comma);
    const next = comma < 0 ? comma : this.closesPair.after(this.number(this.skip(comma)));
    if (next >= 0) this.rows.push(from - this.tableStart, next - this.tableStart, RowKind.Plain, this.symbol(), 0, 0);
    return next;
  }

  private merge(from: number): number {
    const afterLeft = this.text(this.opensPair.after(from));
    if (afterLeft < 0) return this.joinedMerge(from);
    const left = this.symbol();
    const next = this.closesPair.after(this.text(this.opensRight.after(afterLeft)));
    if (next >= 0) this.pushMerge(from, next, RowKind.Plain, left, this.symbol());
    return next;
  }

  private joinedMerge(from: number): number {
    const next = this.past(this.text(this.opensText.after(from)), Byte.Comma);
    if (next < 0) return next;
    const { source, start, end } = this;
    const { pool } = this.rows;
    let split = -1;
    for (let at = start; at < end; at++) {
      if (source.getUint8(at) !== Byte.Space) continue;
      if (split >= 0) return Scan.Irregular;
      split = at;
    }
    // It may be the `#version` line.
    if (split < 0 || (source.getUint8(start) === Byte.Hash && split - start > 7)) return Scan.Irregular;
    const left = pool.internWords(source, start, split);
    this.pushMerge(from, next, RowKind.Joined, left, pool.internWords(source, split + 1, end));
    return next;
  }

  private pushMerge(from: number, next: number, kind: RowKind, left: number, right: number): void {
    const { rows, tableStart } = this;
    this.lastResult = rows.pool.internJoined(left, right, this.lastResult);
    rows.push(from - tableStart, next - tableStart, kind, left, right, this.lastResult);
  }

  private symbol(): number {
    return this.rows.pool.internWords(this.source, this.start, this.end);
  }

  /** Reads a string from just past its opening quote. */
  private text(start: number): number {
    const { words, bytes } = this;
    const last = bytes.length - 8;
    for (let at = start; at >= 0 && at <= last; at += 4) {
      const stops = stopsIn(words.getInt32(at, true));
      if (stops === 0) continue;
      const end = at + beforeMark(stops);
      if (bytes[end] !== Byte.Quote) return this.escapedText(start);
      this.source = words;
      this.start = start;
      this.end = end;
      return end + 1;
    }
    return Scan.Irregular;
  }

  private escapedText(start: number): number {
    const { unescaper } = this;
    unescaper.length = 0;
    const next = unescaper.string(start - 1);
    this.source = unescaper.textWords;
    this.start = 0;
    this.end = unescaper.length;
    return next;
  }

  private number(start: number): number {
    const { bytes } = this;
    let at = this.integer(bytes[start] === Byte.Minus ? start + 1 : start);
    if (at >= 0 && bytes[at] === Byte.Dot) at = this.digits(at + 1);
    if (at < 0 || ((bytes[at] ?? 0) | 0x20) !== Byte.LowerE) return at;
    return this.digits(bytes[at + 1] === Byte.Minus || bytes[at + 1] === Byte.Plus ? at + 2 : at + 1);
  }
}
