import { entryOf } from '../../text/collections';
import { byStart, type Span } from '../../text/span';
import { decode, wordsOf } from '../../text/utf8';
import { count, grouped, quote } from '../../text/wording';

// A safetensors file is 8 bytes of header length, a JSON header, and then the data.

const LENGTH_BYTES = 8;
/** The safetensors library refuses a longer one. */
const LONGEST_HEADER = 100_000_000;
const VALUE_BYTES: Record<string, number> = { F64: 8, I64: 8, F32: 4, I32: 4, U32: 4, F16: 2, BF16: 2, I8: 1, U8: 1 };

/** The span is that of its data in the file. */
export interface Tensor extends Span {
  name: string;
  dtype: string;
  shape: number[];
}

/** `damage` follows the file's name in a sentence. */
export type Header = { tensors: Tensor[]; damage?: undefined } | { tensors?: undefined; damage: string };

export function readHeader(size: number, read: (span: Span) => Uint8Array): Header {
  if (size < LENGTH_BYTES) return { damage: size ? `has only ${count(size, 'byte')}` : 'is empty' };

  const head = read({ start: 0, end: LENGTH_BYTES });
  const length = Number(wordsOf(head).getBigUint64(0, true));
  const dataStart = LENGTH_BYTES + length;
  if (length > LONGEST_HEADER) return { damage: 'does not begin with the length of a header' };
  if (dataStart > size) return { damage: 'ends inside its header' };

  const entries = entriesOf(decode(read({ start: LENGTH_BYTES, end: dataStart })));
  if (!entries) return { damage: 'has a header that is no JSON object' };

  const tensors: Tensor[] = [];
  for (const [name, entry] of entries.filter(([key]) => key !== '__metadata__')) {
    const tensor = tensorOf(name, entry, dataStart);
    if (!tensor) return { damage: `has a damaged entry for ${quote(name)} in its header` };
    tensors.push(tensor);
  }

  const damage = damageOfLayout(tensors, dataStart, size);
  return damage === undefined ? { tensors } : { damage };
}

function entriesOf(json: string): [string, unknown][] | undefined {
  try {
    const header: unknown = JSON.parse(json);
    return header && typeof header === 'object' && !Array.isArray(header) ? Object.entries(header) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

const areCounts = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((item) => Number.isSafeInteger(item) && item >= 0);

function tensorOf(name: string, entry: unknown, dataStart: number): Tensor | undefined {
  const { dtype, shape, data_offsets: offsets } = (entry ?? {}) as Record<string, unknown>;
  if (typeof dtype !== 'string' || !areCounts(shape) || !areCounts(offsets) || offsets.length !== 2) return undefined;

  const [start, end] = offsets.map((offset) => dataStart + offset) as [number, number];
  const valueBytes = entryOf(VALUE_BYTES, dtype);
  const fits = valueBytes ? end - start === shape.reduce((all, side) => all * side, valueBytes) : start <= end;
  return fits ? { name, dtype, shape, start, end } : undefined;
}

/** The tensors must fill the data, one after another. */
function damageOfLayout(tensors: Tensor[], dataStart: number, size: number): string | undefined {
  let end = dataStart;
  for (const tensor of tensors.toSorted(byStart)) {
    if (tensor.start !== end) return `has a header that puts ${quote(tensor.name)} in the wrong place`;
    end = tensor.end;
  }
  if (end === size) return undefined;
  return `${size < end ? 'is cut off' : 'runs on past its last tensor'}: it has ${count(size, 'byte')}, and its header says ${grouped(end)}`;
}
