// The header of a GGUF file: its fields, and where its tensors end. No string of a list is decoded.
import { entryOf } from '../../text/collections';
import type { Span } from '../../text/span';
import { decode } from '../../text/utf8';
import BLOCKS from './blocks.json';

/** A real one takes a tenth of this. */
const LARGEST_HEADER = 100 * 2 ** 20;
const STEP = 2 ** 20;
const STRING = 8;
const LIST = 9;
const MOST_DIMENSIONS = 8;
const USUAL_ALIGNMENT = 32;

/** By the number of the type. */
const NUMBERS: Record<number, { size: number; at: (view: DataView, offset: number) => number }> = {
  0: { size: 1, at: (view, offset) => view.getUint8(offset) },
  1: { size: 1, at: (view, offset) => view.getInt8(offset) },
  2: { size: 2, at: (view, offset) => view.getUint16(offset, true) },
  3: { size: 2, at: (view, offset) => view.getInt16(offset, true) },
  4: { size: 4, at: (view, offset) => view.getUint32(offset, true) },
  5: { size: 4, at: (view, offset) => view.getInt32(offset, true) },
  6: { size: 4, at: (view, offset) => view.getFloat32(offset, true) },
  7: { size: 1, at: (view, offset) => view.getUint8(offset) },
  10: { size: 8, at: (view, offset) => Number(view.getBigUint64(offset, true)) },
  11: { size: 8, at: (view, offset) => Number(view.getBigInt64(offset, true)) },
  12: { size: 8, at: (view, offset) => view.getFloat64(offset, true) },
};

export interface GgufList {
  length: number;
  /** Of a list of numbers. */
  numberAt?: (index: number) => number;
  /** Of a list of strings: where one stands in the header's bytes. */
  spanAt?: (index: number) => Span;
}

export type GgufValue = number | string | GgufList;

/** `damage` and `unread` end a sentence that begins with the file's name. */
export type GgufHeader =
  | { fields: Map<string, GgufValue>; shapes: Map<string, number[]>; bytes: Uint8Array }
  | { damage: string }
  | { unread: string };

class Damage extends Error {}

class Cursor {
  offset = 0;
  /** Pages that are never written cost no memory. */
  readonly bytes: Uint8Array;
  private readonly view: DataView;
  private filled = 0;

  constructor(
    private readonly size: number,
    private readonly read: (span: Span) => Uint8Array,
  ) {
    this.bytes = new Uint8Array(Math.min(size, LARGEST_HEADER));
    this.view = new DataView(this.bytes.buffer);
  }

  requireRoom(length: number): void {
    const end = this.offset + length;
    if (end > LARGEST_HEADER) throw new Damage('has a damaged header, which claims absurd sizes');
    if (end > this.size) throw new Damage('is cut off inside its header');
  }

  /** Moves on, and tells where it stood. */
  take(length: number): number {
    if (this.offset + length > this.filled) {
      this.requireRoom(length);
      const end = Math.min(this.bytes.length, this.offset + length + STEP);
      const more = this.read({ start: this.filled, end });
      if (this.filled + more.length < end) throw new Damage('is cut off inside its header');
      this.bytes.set(more, this.filled);
      this.filled = end;
    }
    return (this.offset += length) - length;
  }

  small(): number {
    return this.view.getUint32(this.take(4), true);
  }

  large(): number {
    return this.small() + 2 ** 32 * this.small();
  }

  string(): string {
    return decode(this.bytes, this.take(this.large()), this.offset);
  }

  value(type: number): GgufValue {
    if (type === STRING) return this.string();
    if (type === LIST) return this.list(this.small(), this.large());
    const { size, at } = numberType(type);
    return at(this.view, this.take(size));
  }

  private list(type: number, length: number): GgufList {
    if (type !== STRING) {
      const { size, at } = numberType(type);
      const start = this.take(size * length);
      return { length, numberAt: (index) => at(this.view, start + size * index) };
    }
    this.requireRoom(8 * length);
    const bounds = new Uint32Array(length + 1).fill(this.offset, 0, 1);
    for (let index = 1; index <= length; index++) {
      this.take(this.large());
      bounds[index] = this.offset;
    }
    return { length, spanAt: (index) => ({ start: (bounds[index] ?? 0) + 8, end: bounds[index + 1] ?? 0 }) };
  }
}

function numberType(type: number) {
  const known = NUMBERS[type];
  if (!known) throw new Damage('has a damaged header');
  return known;
}

/** `end` is where the last ends, from the start of the first. One of a newer type counts as a single byte. */
function readTensors(cursor: Cursor, tensors: number): { shapes: Map<string, number[]>; end: number } {
  const shapes = new Map<string, number[]>();
  let end = 0;
  for (let tensor = 0; tensor < tensors; tensor++) {
    const name = cursor.string();
    const dimensions = cursor.small();
    if (dimensions > MOST_DIMENSIONS) throw new Damage('has a damaged header');
    const shape = Array.from({ length: dimensions }, () => cursor.large());
    if (shapes.has(name)) throw new Damage('has a damaged header');
    shapes.set(name, shape);
    const values = shape.reduce((all, size) => all * size, 1);
    const [perBlock = values, blockSize = 1] = entryOf<number[]>(BLOCKS, String(cursor.small())) ?? [];
    end = Math.max(end, cursor.large() + (values && (values / perBlock) * blockSize));
  }
  return { shapes, end };
}

function readFields(cursor: Cursor, size: number): GgufHeader {
  if (size < 8 || decode(cursor.bytes, cursor.take(4), 4) !== 'GGUF')
    throw new Damage(size ? 'is no GGUF file' : 'is empty');
  const version = cursor.small();
  if (version % 2 ** 16 === 0 && version > 0) return { unread: 'is written big-endian' };
  if (version !== 2 && version !== 3) return { unread: `has version ${version} of the format` };
  const tensors = cursor.large();
  const fieldCount = cursor.large();
  cursor.requireRoom(24 * tensors + 13 * fieldCount);
  const fields = new Map<string, GgufValue>();
  for (let field = 0; field < fieldCount; field++) {
    const key = cursor.string();
    if (key === '' || fields.has(key)) throw new Damage('has a damaged header');
    fields.set(key, cursor.value(cursor.small()));
  }
  const { shapes, end } = readTensors(cursor, tensors);
  const alignment = Number(fields.get('general.alignment')) || USUAL_ALIGNMENT;
  const needed = Math.ceil(cursor.offset / alignment) * alignment + end;
  if (tensors > 0 && needed > size)
    throw new Damage(`is cut off: it has ${size} of the ${needed} bytes that its header lists`);
  return { fields, shapes, bytes: cursor.bytes };
}

export function readGgufHeader(size: number, read: (span: Span) => Uint8Array): GgufHeader {
  try {
    return readFields(new Cursor(size, read), size);
  } catch (error) {
    if (error instanceof Damage) return { damage: error.message };
    throw error;
  }
}
