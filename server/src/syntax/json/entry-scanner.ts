import { decode } from '../../text/utf8';
import { Byte, ByteScanner, Scan } from './byte-scanner';
import type { JsonNode, JsonObject, JsonString, Member } from './nodes';

/**
 * Reads an entry of a table of added tokens, of which a large tokenizer has thousands: a flat object of plain strings,
 * whole numbers and booleans. It gives the nodes that the general parser would, and leaves anything else to it.
 */
export class EntryScanner extends ByteScanner {
  /** The entries of a table have the same keys, so each is decoded once. */
  private readonly keys: string[] = [];

  object(start: number): JsonObject | undefined {
    const members: Member[] = [];
    for (let at = start + 1; ;) {
      const key = this.plainString(this.skip(at), this.keys[members.length]);
      const colon = key ? this.past(key.end, Byte.Colon) : Scan.Irregular;
      const value = colon < 0 ? undefined : this.value(this.skip(colon));
      if (!key || !value) return undefined;
      this.keys[members.length] = key.value;
      members.push({ key, value, start: key.start, end: value.end });
      at = this.skip(value.end) + 1;
      if (this.bytes[at - 1] === Byte.CloseBrace) return { type: 'object', members, sound: true, start, end: at };
      if (this.bytes[at - 1] !== Byte.Comma) return undefined;
    }
  }

  private value(start: number): JsonNode | undefined {
    if (this.spells(start, 'false')) return { type: 'boolean', value: false, start, end: start + 5 };
    if (this.spells(start, 'true')) return { type: 'boolean', value: true, start, end: start + 4 };
    const end = this.integer(start);
    if (end < 0) return this.plainString(start, undefined);
    return end - start > 15
      ? undefined
      : { type: 'number', value: this.valueOfDigits(start, end), integer: true, start, end };
  }

  /** A string without escapes. */
  private plainString(start: number, likely: string | undefined): JsonString | undefined {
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
    const isLikely = likely?.length === end - start - 1 && this.spells(start + 1, likely);
    return { type: 'string', value: isLikely ? likely : decode(bytes, start + 1, end), start, end: end + 1 };
  }

  private spells(start: number, ascii: string): boolean {
    for (let index = 0; index < ascii.length; index++) {
      const code = ascii.charCodeAt(index);
      if (code > 0x7f || this.bytes[start + index] !== code) return false;
    }
    return true;
  }
}
