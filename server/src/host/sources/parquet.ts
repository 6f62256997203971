import type { ColumnMetaData, FileMetaData, SchemaTree } from 'hyparquet';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { type ColumnNames, columnsToRead, TOKEN_COLUMNS } from '../../analysis/dataset/columns';
import { type RecordBatch, type SourceRecord } from '../../analysis/dataset/source-record';
import { ReadFailure } from '../../formats/problems';
import { count } from '../../text/wording';
import { inBatchesOfJson, jsonOf, type KindAt, type RecordSource } from './source';

/** A column of a row group is unpacked whole. These keep that under 1 GB. */
const LARGEST_GROUP = { bytes: 256 * 2 ** 20, values: 16_000_000 };

export const parquetSource: RecordSource = {
  takes: ({ head }) => head.toString('latin1', 0, 4) === 'PAR1',

  async *read({ path, columns }) {
    if (path === undefined)
      throw new ReadFailure(
        'Parquet has its index at the end, so it cannot be read from a pipe or through gzip. Name the file itself',
      );
    try {
      yield* batchesIn(path, columns);
    } catch (error) {
      if (error instanceof ReadFailure) throw error;
      throw new ReadFailure(
        `its Parquet data cannot be read (${(error as Error).message}). Copy it again, or save it as JSONL`,
      );
    }
  },
};

async function* batchesIn(path: string, renamed: ColumnNames | undefined): AsyncGenerator<RecordBatch> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } = await import('hyparquet');
  const { decompressLz4, decompressLz4Raw, decompressZstd } = await import('hyparquet-compressors');
  const compressors = {
    GZIP: (bytes: Uint8Array) => gunzipSync(bytes),
    BROTLI: (bytes: Uint8Array) => brotliDecompressSync(bytes),
    ZSTD: (bytes: Uint8Array) => decompressZstd(bytes),
    LZ4: decompressLz4,
    LZ4_RAW: decompressLz4Raw,
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const schema = parquetSchema(metadata).children;
  const names = schema.map(({ element }) => element.name);
  const wanted = columnsToRead(names, renamed);
  const floats = new Set(schema.flatMap((column) => floatsIn(column, [])));
  const kindAt: KindAt = (keys) => (floats.has(keys.join('.')) ? 'float' : undefined);
  let line = 0;
  for (const group of metadata.row_groups) {
    requireSmall(
      group,
      wanted.map(([theirs]) => theirs),
    );
    const range = { rowStart: line, rowEnd: line + Number(group.num_rows) };
    const values = new Map<string, unknown[]>();
    for (const [name, ours] of wanted) {
      const objects = await parquetReadObjects({ file, metadata, compressors, columns: [name], ...range });
      values.set(
        name,
        objects.map(({ [name]: value }) => (TOKEN_COLUMNS.includes(ours) && asIds(value)) || (value as unknown)),
      );
    }
    function* records(): Generator<SourceRecord> {
      for (; line < range.rowEnd; line++) {
        const cells = names.map((name) => [name, values.get(name)?.[line - range.rowStart]] as const);
        const lists = new Map(cells.flatMap(([name, value]) => (value instanceof Int32Array ? [[name, value]] : [])));
        const rest = Object.fromEntries(cells.map(([name, value]) => [name, lists.has(name) ? null : value]));
        yield { json: jsonOf(rest, kindAt), lists, line, column: 0, madeFrom: 'binary' };
      }
    }
    yield* inBatchesOfJson(records(), range.rowEnd / Number(metadata.num_rows));
  }
}

const asIds = (value: unknown): Int32Array | undefined =>
  Array.isArray(value) && value.every((item) => ['bigint', 'number', 'boolean'].includes(typeof item))
    ? Int32Array.from(value, Number)
    : undefined;

/** The keys that lead to each float. The levels of a list have names too, but are no keys. */
function floatsIn({ element, children }: SchemaTree, keys: string[], isKey = true): string[] {
  const own = isKey ? [...keys, element.name] : keys;
  if (element.type === 'FLOAT' || element.type === 'DOUBLE') return [own.join('.')];
  const isList = element.converted_type === 'LIST' || (!isKey && element.repetition_type === 'REPEATED');
  return children.flatMap((child) => floatsIn(child, own, !isList));
}

function requireSmall({ columns }: FileMetaData['row_groups'][number], names: string[]): void {
  const read = columns.flatMap(({ meta_data }): ColumnMetaData[] =>
    meta_data && names.includes(meta_data.path_in_schema[0] ?? '') ? [meta_data] : [],
  );
  const bytes = read.reduce((sum, { total_uncompressed_size }) => sum + Number(total_uncompressed_size), 0);
  if (bytes > LARGEST_GROUP.bytes || read.some(({ num_values }) => num_values > LARGEST_GROUP.values))
    throw new ReadFailure(
      `one of its row groups holds more than ${LARGEST_GROUP.bytes / 2 ** 20} MB, or ${count(LARGEST_GROUP.values, 'token')}. Save it with row_group_size=1000, or with save_to_disk()`,
    );
}
