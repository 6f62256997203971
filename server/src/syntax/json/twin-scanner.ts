import { decode, skipSpace, wordsOf } from '../../text/utf8';
import { Byte, isDigit, Scan } from './kernel/bytes';
import type { JsonNode, JsonNumber, JsonString, Member } from './nodes';
import { type Pattern, patternOf, Twin } from './twin';

const NOT_PLAIN = /[^ -[\]-\uffff]/;

/**
 * Reads the entries of an object or a list that are twins of the entry before them, as in a table of added tokens.
 * Anything else is left to the general parser, which alone reports problems.
 */
export class TwinScanner {
  private readonly words: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.words = wordsOf(bytes);
  }

  /** Appends twins of the last item, each with its comma, and returns where they stop. */
  items(from: number, items: JsonNode[]): number {
    const pattern = patternOf(items.at(-1));
    while (pattern) {
      const twin = this.twin(skipSpace(this.bytes, from), pattern);
      const next = this.pastMark(twin?.end ?? Scan.Irregular, Byte.Comma);
      if (!twin || next < 0) break;
      items.push(twin);
      from = next;
    }
    return from;
  }

  /** The same for members, whatever their keys. */
  members(from: number, members: Member[]): number {
    const pattern = patternOf(members.at(-1)?.value);
    while (pattern) {
      const key = this.plainString(skipSpace(this.bytes, from));
      const colon = this.pastMark(key?.end ?? Scan.Irregular, Byte.Colon);
      const twin = colon < 0 ? undefined : this.twin(skipSpace(this.bytes, colon), pattern);
      const next = this.pastMark(twin?.end ?? Scan.Irregular, Byte.Comma);
      if (!key || !twin || next < 0) break;
      members.push({ key, value: twin, start: key.start, end: twin.end });
      from = next;
    }
    return from;
  }

  private twin(start: number, pattern: Pattern): Twin | undefined {
    const { model, variables } = pattern;
    const values = new Array<JsonString | JsonNumber>(variables.length);
    let at = start;
    let inModel = model.start;
    for (let index = 0; index < variables.length; index++) {
      const like = variables[index]!.value;
      at = this.repetition(at, inModel, like.start);
      const value = at < 0 ? undefined : like.type === 'string' ? this.plainString(at) : this.wholeNumber(at);
      if (!value) return undefined;
      values[index] = value;
      at = value.end;
      inModel = like.end;
    }
    const end = this.repetition(at, inModel, model.end);
    return end < 0 ? undefined : new Twin(pattern, values, start, end);
  }

  /** Reads once more what stands from `start` to `end`, eight bytes at a time as far as that goes. */
  private repetition(at: number, start: number, end: number): number {
    const { bytes, words } = this;
    if (at + end - start > bytes.length) return Scan.Irregular;
    // Only zeros are equal numbers with other bytes, and a sound object has no such bytes.
    for (; start + 8 <= end; start += 8, at += 8)
      if (words.getFloat64(at, true) !== words.getFloat64(start, true)) return Scan.Irregular;
    for (; start < end; start++, at++) if (bytes[at] !== bytes[start]) return Scan.Irregular;
    return at;
  }

  private pastMark(at: number, mark: Byte): number {
    if (at < 0) return at;
    const found = skipSpace(this.bytes, at);
    return this.bytes[found] === mark ? found + 1 : Scan.Irregular;
  }

  private wholeNumber(start: number): JsonNumber | undefined {
    const { bytes } = this;
    let end = start;
    let value = 0;
    while (isDigit(bytes[end] ?? 0)) value = value * 10 + bytes[end++]! - Byte.Zero;
    const isPlain = end > start && end - start <= (bytes[start] === Byte.Zero ? 1 : 15);
    return isPlain ? { type: 'number', value, integer: true, start, end } : undefined;
  }

  /** A string without escapes. */
  private plainString(start: number): JsonString | undefined {
    const { bytes } = this;
    if (bytes[start] !== Byte.Quote) return undefined;
    const end = bytes.indexOf(Byte.Quote, start + 1);
    const value = end < 0 ? undefined : decode(bytes, start + 1, end);
    return value === undefined || NOT_PLAIN.test(value) ? undefined : { type: 'string', value, start, end: end + 1 };
  }
}
