import { PbfWriter } from 'pbf';
import { byStart, type Span } from '../../text/span';
import { encode } from '../../text/utf8';
import { type Field, fieldsIn } from './fields';

export interface ByteSplice extends Span {
  bytes: Uint8Array;
}

/** The bytes of a span, with parts of it replaced. */
export function splicedBytes(bytes: Uint8Array, { start, end }: Span, splices: ByteSplice[]): Uint8Array {
  const growth = splices.reduce((sum, splice) => sum + splice.bytes.length - (splice.end - splice.start), 0);
  const result = new Uint8Array(end - start + growth);
  let from = start;
  let to = 0;
  for (const splice of [...splices.toSorted(byStart), { start: end, end, bytes: new Uint8Array() }]) {
    for (const part of [bytes.subarray(from, splice.start), splice.bytes]) {
      result.set(part, to);
      to += part.length;
    }
    from = splice.end;
  }
  return result;
}

function written(number: number, value: string | number | Uint8Array | undefined): Uint8Array {
  const writer = new PbfWriter();
  if (typeof value === 'number') writer.writeVarintField(number, value);
  else if (value !== undefined) writer.writeBytesField(number, typeof value === 'string' ? encode(value) : value);
  return writer.finish();
}

/** Sets fields of an inner message, and with them its length. A field that it lacks is appended, and one without a value removed. */
export function withValues(
  bytes: Uint8Array,
  message: Field,
  values: ReadonlyMap<number, string | number | undefined>,
): ByteSplice[] {
  if (values.size === 0) return [];

  const fields = fieldsIn(bytes, message);
  const inner = [...values].map(([number, value]) => {
    const old = fields.findLast((field) => field.number === number);
    return { start: old?.tagStart ?? message.end, end: old?.end ?? message.end, bytes: written(number, value) };
  });
  return [
    { start: message.tagStart, end: message.end, bytes: written(message.number, splicedBytes(bytes, message, inner)) },
  ];
}
