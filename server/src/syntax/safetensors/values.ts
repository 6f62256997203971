import { entryOf } from '../../text/collections';
import type { Span } from '../../text/span';
import { wordsOf } from '../../text/utf8';
import type { Tensor } from './header';

interface FloatType {
  bytes: number;
  at(view: DataView, offset: number): number;
}

const scratch = new DataView(new ArrayBuffer(4));

/** It is the upper half of a 32-bit float. */
function brainFloat(bits: number): number {
  scratch.setUint32(0, bits << 16);
  return scratch.getFloat32(0);
}

function halfFloat(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 0x400;
  if (exponent === 0x1f) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

/** All other types are quantized, and mean nothing without their scales. */
const FLOAT_TYPES: Record<string, FloatType> = {
  F32: { bytes: 4, at: (view, offset) => view.getFloat32(offset, true) },
  F16: { bytes: 2, at: (view, offset) => halfFloat(view.getUint16(offset, true)) },
  BF16: { bytes: 2, at: (view, offset) => brainFloat(view.getUint16(offset, true)) },
};

/** The first values of one row of a table; nothing if it is quantized, or the file no longer has them. */
export function readRow(
  { dtype, shape: [, width = 0], start }: Tensor,
  row: number,
  most: number,
  read: (span: Span) => Uint8Array,
): Float64Array | undefined {
  const type = entryOf(FLOAT_TYPES, dtype);
  if (!type) return undefined;

  const from = start + row * width * type.bytes;
  const values = new Float64Array(Math.min(width, most));
  const bytes = read({ start: from, end: from + values.length * type.bytes });
  if (bytes.length < values.length * type.bytes) return undefined;

  const view = wordsOf(bytes);
  for (let index = 0; index < values.length; index++) values[index] = type.at(view, index * type.bytes);
  return values;
}
