import { decode } from '../../text/utf8';
import { Byte, ByteScanner, Scan } from './byte-scanner';
import type { JsonNode, JsonNumber, JsonString, Member } from './nodes';
import { type Pattern, patternOf, Twin } from './twin';
import { areSame } from './words';

/**
 * Reads the entries of an object or a list that are twins of the entry before them, as in a table of added tokens.
 * Anything else is left to the general parser, which alone reports problems.
 */
export class TwinScanner extends ByteScanner {
  /** Appends twins of the last item, each with its comma, and returns where they stop. */
  items(from: number, items: JsonNode[]): number {
    const pattern = patternOf(items.at(-1));
    while (pattern) {
      const twin = this.twin(this.skip(from), pattern);
      const next = this.past(twin?.end ?? Scan.Irregular, Byte.Comma);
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
      const key = this.plainString(this.skip(from));
      const colon = this.past(key?.end ?? Scan.Irregular, Byte.Colon);
      const twin = colon < 0 ? undefined : this.twin(this.skip(colon), pattern);
      const next = this.past(twin?.end ?? Scan.Irregular, Byte.Comma);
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

  /** Reads the same bytes as stand from `start` to `end`. */
  private repetition(at: number, start: number, end: number): number {
    const next = at + end - start;
    return next + 4 <= this.bytes.length && areSame(this.words, at, this.words, start, end - start)
      ? next
      : Scan.Irregular;
  }

  private wholeNumber(start: number): JsonNumber | undefined {
    const end = this.integer(start);
    if (end < 0 || end - start > 15) return undefined;
    return { type: 'number', value: this.valueOfDigits(start, end), integer: true, start, end };
  }

  /** A string without escapes. */
  private plainString(start: number): JsonString | undefined {
    const { bytes } = this;
    if (bytes[start] !== Byte.Quote) return undefined;
    let end = start + 1;
    while (
      end < bytes.length &&
      bytes[end] !== Byte.Quote &&
      bytes[end] !== Byte.Backslash &&
      bytes[end]! >= Byte.Space
    )
      end++;
    if (bytes[end] !== Byte.Quote) return undefined;
    return { type: 'string', value: decode(bytes, start + 1, end), start, end: end + 1 };
  }
}
