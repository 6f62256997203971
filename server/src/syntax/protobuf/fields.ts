import { PbfReader } from 'pbf';
import { memoize } from '../../text/keeping';
import type { Span } from '../../text/span';

/** A field of a message. The span is that of its value, without tag and length. */
export interface Field extends Span {
  number: number;
  /** Where the whole field begins. */
  tagStart: number;
  /** Present for a whole number; otherwise the value is the bytes of the span. */
  integer?: number;
  /** A string, bytes or an inner message. */
  isDelimited: boolean;
}

const VARINT = 0;
const LENGTH_DELIMITED = 2;

export class NotProtobuf extends Error {}

/** The fields of the message that fills a span. Throws `NotProtobuf` if it is none. */
export function fieldsIn(bytes: Uint8Array, { start, end }: Span): Field[] {
  const reader = readerOf(bytes);
  const fields: Field[] = [];
  for (let at = start; at < end;) {
    reader.pos = at;
    const field = readField(reader);
    if (field.end > end || field.end <= at) throw new NotProtobuf('A field runs past the end of its message.');
    at = field.end;
    fields.push(field);
  }
  return fields;
}

const readerOf = memoize((bytes: Uint8Array) => new PbfReader(bytes));

function readField(reader: PbfReader): Field {
  try {
    const tagStart = reader.pos;
    const tag = reader.readVarint();
    const number = tag >> 3;
    const type = tag & 7;
    const length = type === LENGTH_DELIMITED ? reader.readVarint() : undefined;
    const start = reader.pos;
    if (length !== undefined)
      return { number, tagStart, integer: undefined, start, end: start + length, isDelimited: true };
    const integer = type === VARINT ? reader.readVarint(true) : void reader.skip(tag);
    return { number, tagStart, integer, start, end: reader.pos, isDelimited: false };
  } catch (error) {
    throw new NotProtobuf((error as Error).message);
  }
}
