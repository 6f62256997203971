import { skipSpace, wordsOf } from '../../text/utf8';
import { type Entries, EntryKind } from './entries';
import { Punctuation } from './punctuation';
import { Byte, pastDigits, pastInteger, pastMark, Scan } from './scanning';
import type { Piece } from './string-pool';
import { StringScanner } from './string-scanner';
import { Key, TextBatch } from './text-batch';
import { beforeMark, stopsIn } from './words';

export const LARGEST_ID = 2 ** 32 - 1;
/** The Rust library reads `-0` as a float, which is no ID. */
export const isId = (id: number): boolean => id >= 0 && id <= LARGEST_ID && !Object.is(id, -0);

const LONGEST_ENTRY = 4096;
const LONGEST_NUMBER = 300;
const TEXTS_IN_BATCH = 128;
/** Stands for a symbol until its batch is looked up. */
const PENDING = 0;

/** Reads a string, and then tells where its text is: in the file, or if it has escapes, in a buffer of its own. */
class TextScanner implements Piece {
  source: DataView;
  start = 0;
  end = 0;
  private readonly words: DataView;
  private readonly unescaper: StringScanner;

  constructor(private readonly bytes: Uint8Array) {
    this.source = this.words = wordsOf(bytes);
    this.unescaper = new StringScanner(bytes, new Uint8Array(LONGEST_ENTRY));
  }

  /** From just past the opening quote. */
  read(start: number): number {
    const { words, bytes } = this;
    const last = bytes.length - 4 - Key.Bytes;
    for (let at = start; at >= 0 && at <= last; at += 4) {
      const stops = stopsIn(words.getInt32(at, true));
      if (stops === 0) continue;
      const end = at + beforeMark(stops);
      if (bytes[end] !== Byte.Quote) return this.unescape(start);
      this.found(words, start, end);
      return end + 1;
    }
    return Scan.Irregular;
  }

  found(source: DataView, start: number, end: number): void {
    this.source = source;
    this.start = start;
    this.end = end;
  }

  /** Frees the buffer of the texts that had escapes. */
  forget(): void {
    this.unescaper.length = 0;
  }

  private unescape(start: number): number {
    const { unescaper } = this;
    const textStart = unescaper.length;
    const next = unescaper.string(start);
    this.found(unescaper.textWords, textStart, unescaper.length);
    return next;
  }
}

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
  private readonly batch = new TextBatch(TEXTS_IN_BATCH);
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
    const { batch, entries } = this;
    for (let next; (next = this.readBatch(from, limit)) > from; from = next) {
      entries.pool.internAll(batch);
      entries.setLastSymbols(batch);
    }
    return from;
  }

  private readBatch(from: number, limit: number): number {
    const { batch } = this;
    const { shape } = this.entries;
    batch.count = 0;
    this.text.forget();
    this.right.forget();
    for (let next; from < limit && batch.count < TEXTS_IN_BATCH; from = next) {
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
    this.batch.add(text.source, text.start, text.end);
    entries.push(from - tableStart, next - tableStart, EntryKind.Plain, PENDING, id, 0);
    return next;
  }

  private textWithScore(from: number): number {
    const { bytes, text, entries, tableStart } = this;
    const comma = pastMark(bytes, text.read(this.opensPair.after(from)), Byte.Comma);
    const next = comma < 0 ? comma : this.closesPair.after(this.number(skipSpace(bytes, comma)));
    if (next < 0) return next;
    this.batch.add(text.source, text.start, text.end);
    entries.push(from - tableStart, next - tableStart, EntryKind.Plain, PENDING, 0, 0);
    return next;
  }

  private merge(from: number): number {
    const { text, right, entries, tableStart } = this;
    const afterLeft = text.read(this.opensPair.after(from));
    const next =
      afterLeft < 0 ? this.joinedMerge(from) : this.closesPair.after(right.read(this.opensRight.after(afterLeft)));
    if (next < 0) return next;
    this.batch.add(text.source, text.start, text.end);
    this.batch.add(right.source, right.start, right.end);
    this.lastResult = entries.pool.internJoined(text, right, this.lastResult);
    const kind = afterLeft < 0 ? EntryKind.Joined : EntryKind.Plain;
    entries.push(from - tableStart, next - tableStart, kind, PENDING, PENDING, this.lastResult);
    return next;
  }

  /** Finds the parts of `"a b"`. */
  private joinedMerge(from: number): number {
    const { text, right } = this;
    const next = pastMark(this.bytes, text.read(this.opensText.after(from)), Byte.Comma);
    if (next < 0) return next;
    const { source, start, end } = text;
    let split = -1;
    for (let at = start; at < end; at++) {
      if (source.getUint8(at) !== Byte.Space) continue;
      if (split >= 0) return Scan.Irregular;
      split = at;
    }
    // It may be the `#version` line.
    if (split < 0 || (source.getUint8(start) === Byte.Hash && split - start > 7)) return Scan.Irregular;
    text.found(source, start, split);
    right.found(source, split + 1, end);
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
