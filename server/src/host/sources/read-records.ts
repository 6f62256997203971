// Streams the records of a data set, from whichever source takes its files.
import fs from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { type ColumnNames } from '../../analysis/dataset/columns';
import { type RecordBatch } from '../../analysis/dataset/source-record';
import { Refusal } from '../../edits/plan';
import { isLfsPointer } from '../../formats/impostors';
import { ReadFailure } from '../../formats/problems';
import { codeOf, reasonOf, stat, textFileOf } from '../disk';
import { STANDARD_INPUT } from '../paths';
import { arrowSource } from './arrow';
import { jsonSource } from './json';
import { parquetSource } from './parquet';
import { shardsOf } from './saved-folder';
import { type OpenedFile, type RecordSource } from './source';
import { spreadsheetSource } from './spreadsheet';

/** The first that takes a file reads it. */
const SOURCES: RecordSource[] = [parquetSource, arrowSource, spreadsheetSource, jsonSource];

const CHUNK = 2 ** 19;
/** Enough to tell the kind of a file by. */
const HEAD = 2 ** 16;

export interface WantedRecords {
  /** A file or a saved folder. `-` is standard input. */
  file: string;
  /** An editor's text, which beats the file. */
  bytes?: Uint8Array;
  columns?: ColumnNames;
  sources?: RecordSource[];
}

type Chunks = OpenedFile['chunks'];

async function peek(rest: Chunks): Promise<{ head: Buffer; chunks: Chunks }> {
  const iterator = rest[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  for (let next; head.length < HEAD && !(next = await iterator.next()).done;) head = Buffer.concat([head, next.value]);
  async function* all() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head: head.subarray(0, HEAD), chunks: all() };
}

function* slicesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += CHUNK) yield bytes.subarray(start, start + CHUNK);
}

function whyNotTaken({ name, head }: OpenedFile): string {
  if (textFileOf(name, head).disk.fileProblem?.cause === 'utf-16') return 'it is UTF-16. Save it as UTF-8';

  return 'it is not JSONL, a JSON list, CSV, Parquet or Arrow. Save the rows as one of those';
}

async function* batchesOf({ file, bytes, columns, sources = SOURCES }: WantedRecords): AsyncGenerator<RecordBatch> {
  const stream = bytes
    ? Readable.from(slicesOf(bytes))
    : STANDARD_INPUT.includes(file)
      ? process.stdin
      : fs.createReadStream(file, { highWaterMark: CHUNK });
  const stats = stream instanceof fs.ReadStream ? stat(file) : undefined;
  try {
    let opened: OpenedFile = { name: file, path: stats?.isFile() ? file : undefined, columns, ...(await peek(stream)) };
    if (opened.head[0] === 0x1f && opened.head[1] === 0x8b)
      opened = {
        ...opened,
        path: undefined,
        ...(await peek(pipeline(opened.chunks, createGunzip({ chunkSize: CHUNK }), () => undefined))),
      };
    if (isLfsPointer(opened.head.toString('utf8', 0, 64)))
      throw new ReadFailure('it is a Git LFS pointer. Run "git lfs pull"');
    const source = sources.find((one) => one.takes(opened));
    if (!source) throw new ReadFailure(whyNotTaken(opened));
    for await (const batch of source.read(opened)) {
      const isStreamed = stream instanceof fs.ReadStream && stats?.size && batch.records[0]?.madeFrom !== 'binary';
      yield isStreamed ? { ...batch, share: stream.bytesRead / stats.size } : batch;
    }
  } finally {
    stream.destroy();
  }
}

function whyUnread(error: unknown): string {
  if (error instanceof ReadFailure) return error.message;
  return codeOf(error).startsWith('Z_') ? 'its gzip data is cut off or damaged. Copy it again' : reasonOf(error);
}

/** It throws a `Refusal` for a file that cannot be read. */
export async function* readRecords(wanted: WantedRecords): AsyncGenerator<RecordBatch> {
  const shards = shardsOf(wanted.file);
  let line = 0;
  for (const [index, file] of (shards ?? [wanted.file]).entries()) {
    try {
      for await (const batch of batchesOf({ ...wanted, file })) {
        if (shards) for (const record of batch.records) record.line = line++;
        yield shards ? { ...batch, share: index / shards.length } : batch;
      }
    } catch (error) {
      throw new Refusal(`Cannot read ${file}: ${whyUnread(error)}.`);
    }
  }
}
