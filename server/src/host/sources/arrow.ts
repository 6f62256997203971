import type * as Arrow from 'apache-arrow';
import fs from 'node:fs';
import { type ColumnNames, columnsToRead, TOKEN_COLUMNS } from '../../analysis/dataset/columns';
import { type SourceRecord } from '../../analysis/dataset/source-record';
import { ReadFailure } from '../../formats/problems';
import { inBatchesOfJson, jsonOf, type KindAt, type RecordSource } from './source';

/** An Arrow stream, as `save_to_disk` writes it, or an Arrow file. */
export const arrowSource: RecordSource = {
  takes: ({ head }) => /^(\xff{4}|ARROW1)/.test(head.toString('latin1', 0, 6)),

  async *read({ path, chunks, columns }) {
    const arrow = await import('apache-arrow');
    // Through a handle, each batch is read straight into its own buffer.
    const handle = path === undefined ? undefined : await fs.promises.open(path);
    let line = 0;
    try {
      for await (const batch of await (handle
        ? arrow.RecordBatchReader.from(handle)
        : arrow.RecordBatchReader.from(chunks))) {
        yield* inBatchesOfJson(recordsIn(arrow, batch, columns, line));
        line += batch.numRows;
      }
    } catch (error) {
      throw new ReadFailure(
        `its Arrow data cannot be read (${(error as Error).message}). Save it with save_to_disk(), which does not compress, or copy it again`,
      );
    } finally {
      await handle?.close();
    }
  },
};

function* recordsIn(
  arrow: typeof Arrow,
  batch: Arrow.RecordBatch,
  renamed: ColumnNames | undefined,
  firstLine: number,
): Generator<SourceRecord> {
  const names = batch.schema.fields.map(({ name }) => name);
  const columns = columnsToRead(names, renamed).flatMap(([name, ours]) => {
    const vector = batch.getChild<string>(name);
    const [data] = (vector?.data ?? []) as Arrow.Data[];
    return vector
      ? [{ name, vector, idsAt: data && TOKEN_COLUMNS.includes(ours) ? idsIn(arrow, data) : undefined }]
      : [];
  });
  const others = columns.filter(({ idsAt }) => !idsAt);
  const gaps = Object.fromEntries(names.map((name) => [name, null]));
  const bare = JSON.stringify(gaps);
  const whole = new arrow.Field<Arrow.DataType>('', new arrow.Struct(batch.schema.fields));
  const kindAt: KindAt = (keys) => {
    const { type, metadata } = fieldAt(arrow, whole, keys);
    return metadata.get('ARROW:extension:name') === 'arrow.json'
      ? 'json'
      : arrow.DataType.isFloat(type)
        ? 'float'
        : undefined;
  };
  for (let index = 0; index < batch.numRows; index++) {
    const lists = new Map<string, Int32Array>();
    for (const { name, idsAt } of columns) {
      const ids = idsAt?.(index);
      if (ids) lists.set(name, ids);
    }
    const values = others.map(({ name, vector }) => [name, plainOf(arrow, vector.get(index))] as const);
    const json = others.length ? jsonOf({ ...gaps, ...Object.fromEntries(values) }, kindAt) : bare;
    yield { json, lists, line: firstLine + index, column: 0, madeFrom: 'binary' };
  }
}

/** For a column of lists of whole numbers: each list, without an object for each number. */
function idsIn({ DataType }: typeof Arrow, data: Arrow.Data): ((index: number) => Int32Array | undefined) | undefined {
  const [items] = data.children;
  if (!items || !DataType.isInt(items.type) || items.nullCount > 0) return undefined;
  const offsets = data.valueOffsets as ArrayLike<number | bigint> | undefined;
  const values = asInt32(items.values as Int32Array | BigInt64Array | Int8Array, items.length);
  const startOf = (index: number) => (offsets ? Number(offsets[index]) : index * data.stride);
  return (index) => (data.getValid(index) ? values.subarray(startOf(index), startOf(index + 1)) : undefined);
}

function asInt32(values: Int32Array | BigInt64Array | Int8Array, length: number): Int32Array {
  if (values instanceof Int32Array) return values;
  if (values.BYTES_PER_ELEMENT < 8) return new Int32Array(values as Int8Array);
  // The lower halves hold all that an ID or a label can be.
  const halves = new Int32Array(values.buffer, values.byteOffset, 2 * length);
  const narrow = new Int32Array(length);
  for (let index = 0; index < length; index++) narrow[index] = halves[2 * index]!;
  return narrow;
}

function plainOf(arrow: typeof Arrow, value: unknown): unknown {
  if (value instanceof arrow.Vector) return Array.from(value as Iterable<unknown>, (item) => plainOf(arrow, item));
  if (!(value instanceof arrow.StructRow)) return value;
  return Object.fromEntries(Object.entries(value.toJSON()).map(([key, item]) => [key, plainOf(arrow, item)]));
}

function fieldAt(arrow: typeof Arrow, outer: Arrow.Field<Arrow.DataType>, keys: string[]): Arrow.Field<Arrow.DataType> {
  const isKeyed = arrow.DataType.isStruct(outer.type);
  const inner = ((outer.type.children as Arrow.Field<Arrow.DataType>[] | null) ?? []).find(
    ({ name }) => !isKeyed || name === keys[0],
  );
  return inner ? fieldAt(arrow, inner, keys.slice(Number(isKeyed))) : outer;
}
