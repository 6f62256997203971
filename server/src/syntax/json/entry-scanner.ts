import { skipSpace } from '../../text/utf8';
import { type Entries, EntryKind } from './entries';
import { Punctuation } from './punctuation';
import { Byte, pastDigits, pastInteger, pastMark, Scan } from './scanning';
import { TextScanner } from './text-scanner';

export const LARGEST_ID = 2 ** 32 - 1;
/** The Rust library reads `-0` as a float, which is no ID. */
export const isId = (id: number): boolean => id >= 0 && id <= LARGEST_ID && !Object.is(id, -0);

const LONGEST_NUMBER = 300;

/**
 * Reads the well-formed entries of a bulk table straight from its bytes. Anything else is left to the general parser,
 * which alone reports problems.
 */
export class EntryScanner {
  /** A token's text, or the left part of a merge. */
  private readonly text: TextScanner;
  private readonly right: TextScanner;
  private readonly opensText: Punctuation;
  private readonly opensPair: Punctuation;
  private readonly opensRight: Punctuation;
  private readonly closesPair: Punctuation;
  private lastResult = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly entries: Entries,
    private readonly tableStart: number,
  ) {
    this.text = new TextScanner(bytes);
    this.right = new TextScanner(bytes);
    this.opensText = new Punctuation(bytes, [Byte.Quote]);
    this.opensPair = new Punctuation(bytes, [Byte.Open, Byte.Quote]);
    this.opensRight = new Punctuation(bytes, [Byte.Comma, Byte.Quote]);
    this.closesPair = new Punctuation(bytes, [Byte.Close, Byte.Comma]);
  }

  /** Reads entries, each with its comma, until one is irregular or `limit` is reached; returns where they stop. */
  run(from: number, limit: number): number {
    const { shape } = this.entries;
    for (let next; from < limit; from = next) {
      next = shape === 'merges' ? this.merge(from) : shape === 'ids' ? this.textWithId(from) : this.textWithScore(from);
      if (next < 0) break;
    }
    return from;
  }

  private textWithId(from: number): number {
    const { bytes, text, entries, tableStart } = this;
    let at = pastMark(bytes, text.read(this.opensText.after(from)), Byte.Colon);
    if (at < 0) return at;
    const first = (at = skipSpace(bytes, at));
    let id = 0;
    for (let digit; (digit = bytes[at]! - Byte.Zero) >= 0 && digit <= 9; at++) id = id * 10 + digit;
    const isPlain = at > first && id <= LARGEST_ID && (bytes[first] !== Byte.Zero || at === first + 1);
    const next = isPlain ? pastMark(bytes, at, Byte.Comma) : Scan.Irregular;
    if (next < 0) return next;
    entries.push(from - tableStart, next - tableStart, EntryKind.Plain, entries.pool.internPiece(text), id, 0);
    return next;
  }

  private textWithScore(from: number): number {
    const { bytes, text, entries, tableStart } = this;
    const comma = pastMark(bytes, text.read(this.opensPair.after(from)), Byte.Comma);
    const next = comma < 0 ? comma : this.closesPair.after(this.number(skipSpace(bytes, comma)));
    if (next < 0) return next;
    entries.push(from - tableStart, next - tableStart, EntryKind.Plain, entries.pool.internPiece(text), 0, 0);
    return next;
  }

  private merge(from: number): number {
    const { text, right, entries, tableStart } = this;
    const afterLeft = text.read(this.opensPair.after(from));
    const next =
      afterLeft < 0 ? this.joinedMerge(from) : this.closesPair.after(right.read(this.opensRight.after(afterLeft)));
    if (next < 0) return next;
    const { pool } = entries;
    const made = (this.lastResult = pool.internJoined(text, right, this.lastResult));
    const kind = afterLeft < 0 ? EntryKind.Joined : EntryKind.Plain;
    entries.push(from - tableStart, next - tableStart, kind, pool.internPiece(text), pool.internPiece(right), made);
    return next;
  }

  /** Finds the parts of `"a b"`. */
  private joinedMerge(from: number): number {
    const { text, right } = this;
    const next = pastMark(this.bytes, text.read(this.opensText.after(from)), Byte.Comma);
    if (next < 0) return next;
    const { source, start } = text;
    const end = start + text.length;
    let split = -1;
    for (let at = start; at < end; at++) {
      if (source.getUint8(at) !== Byte.Space) continue;
      if (split >= 0) return Scan.Irregular;
      split = at;
    }
    // It may be the `#version` line.
    if (split < 0 || (source.getUint8(start) === Byte.Hash && split - start > 7)) return Scan.Irregular;
    text.take(source, start, split - start);
    right.take(source, split + 1, end - split - 1);
    return next;
  }

  /** One that may be too large for a double is left to the parser. */
  private number(start: number): number {
    const { bytes } = this;
    let at = pastInteger(bytes, bytes[start] === Byte.Minus ? start + 1 : start);
    if (at - start > LONGEST_NUMBER) return Scan.Irregular;
    if (at >= 0 && bytes[at] === Byte.Dot) at = pastDigits(bytes, at + 1);
    if (at < 0 || ((bytes[at] ?? 0) | 0x20) !== Byte.LowerE) return at;
    return bytes[at + 1] === Byte.Minus ? pastDigits(bytes, at + 2) : Scan.Irregular;
  }
}
