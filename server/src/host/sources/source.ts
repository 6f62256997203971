import { type ColumnNames } from '../../analysis/dataset/columns';
import { type RecordBatch, type SourceRecord } from '../../analysis/dataset/source-record';
import { LONGEST_RECORD } from '../../syntax/json/record-splitter';

/** A file of records, opened and unzipped. */
export interface OpenedFile {
  /** Of a regular file whose bytes these are. A source that must seek needs it. */
  path: string | undefined;
  name: string;
  /** Its first bytes, which `chunks` gives too. */
  head: Buffer;
  chunks: AsyncIterable<Buffer, unknown>;
  columns: ColumnNames | undefined;
}

/** A kind of file that holds records. It never holds more than a batch. It throws a `ReadFailure`. */
export interface RecordSource {
  takes(opened: OpenedFile): boolean;
  read(opened: OpenedFile): AsyncIterable<RecordBatch>;
}

/** In bytes of JSON, and in records. */
const FULL_BATCH = { size: 2 ** 19, records: 2000 };

/** The batches of records whose JSON we made. One that is too long loses it. */
export function* inBatchesOfJson(records: Iterable<SourceRecord>, share?: number): Generator<RecordBatch> {
  let batch: SourceRecord[] = [];
  let size = 0;
  for (const record of records) {
    batch.push(record.json.length > LONGEST_RECORD ? { ...record, json: '', problem: 'too-long' } : record);
    size += record.json.length;
    if (size < FULL_BATCH.size && batch.length < FULL_BATCH.records) continue;
    yield { records: batch, share };
    batch = [];
    size = 0;
  }
  yield { records: batch, share };
}

/** What the schema says of the values under some keys. `datasets` keeps objects with differing keys as texts of JSON. */
export type KindAt = (keys: string[]) => 'float' | 'json' | undefined;

/** A value of a binary file as Python has it: a float stays one, a gap is null, and images and sound are no text. */
export function jsonOf(value: unknown, kindAt: KindAt, keys: string[] = []): string {
  if (typeof value === 'string' && kindAt(keys) === 'json') return value;
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number' && Number.isInteger(value) && Math.abs(value) < 1e21 && kindAt(keys) === 'float')
    return `${value}.0`;
  if (value === undefined || value instanceof Uint8Array) return 'null';
  if (typeof value !== 'object' || value === null || value instanceof Date) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => jsonOf(item, kindAt, keys)).join()}]`;
  const members = Object.entries(value).map(
    ([key, item]) => `${JSON.stringify(key)}:${jsonOf(item, kindAt, [...keys, key])}`,
  );
  return `{${members.join()}}`;
}
