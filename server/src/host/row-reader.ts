// Streams the rows of a data file. It never holds more than a batch, or one row group of Parquet.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { RowBatch, SourceRow } from '../analysis/dataset/source-row';
import { Refusal } from '../edits/plan';
import { ReadFailure } from '../formats/problems';
import { LineSplitter, type RawRow, splitterFor } from '../syntax/json/row-splitter';
import { bomLength, decode } from '../text/utf8';
import { codeOf, reasonOf, stat, textFileOf } from './disk';
import { STANDARD_INPUT } from './paths';

const CHUNK = 2 ** 19;
/** Enough to tell the kind of a file by. */
const HEAD = 2 ** 16;

export interface RowSource {
  /** `-` is standard input. */
  file: string;
  /** An editor's text, which beats the file. */
  bytes?: Uint8Array;
  /** Each line is a row, whatever the first one looks like. */
  asLines?: boolean;
}

type Chunks = AsyncIterable<Buffer, unknown>;

async function peek(chunks: Chunks): Promise<{ head: Buffer; all: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  for (let next; head.length < HEAD && !(next = await iterator.next()).done;) head = Buffer.concat([head, next.value]);
  async function* all() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head: head.subarray(0, HEAD), all: all() };
}

function* slicesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += CHUNK) yield bytes.subarray(start, start + CHUNK);
}

const decoded = ({ bytes, ...row }: RawRow): SourceRow => ({
  ...row,
  json: decode(bytes),
  problem: isUtf8(bytes) ? row.problem : 'not-utf8',
});

/** A byte that is no UTF-8 costs only its row, so it is no reason here. */
function whyNoRows(file: string, head: Buffer): string | undefined {
  if (textFileOf(file, head).disk.fileProblem?.cause === 'utf-16') return 'it is UTF-16. Save it as UTF-8';
  if (head.toString('latin1', 0, 64).startsWith('version https://git-lfs'))
    return 'it is a Git LFS pointer. Run "git lfs pull"';
  return head.includes(0) ? 'it is not JSONL, a JSON list, gzip or Parquet. Save the rows as one of those' : undefined;
}

async function* batchesOf({ file, bytes, asLines }: RowSource): AsyncGenerator<RowBatch> {
  const stream = bytes
    ? Readable.from(slicesOf(bytes))
    : STANDARD_INPUT.includes(file)
      ? process.stdin
      : fs.createReadStream(file, { highWaterMark: CHUNK });
  const size = stat(file)?.size;
  const share = () => (stream instanceof fs.ReadStream && size ? stream.bytesRead / size : undefined);
  try {
    let { head, all } = await peek(stream);
    if (head.toString('latin1', 0, 4) === 'PAR1') {
      yield* (await import('./parquet')).parquetBatches(file);
      return;
    }
    if (head[0] === 0x1f && head[1] === 0x8b)
      ({ head, all } = await peek(pipeline(all, createGunzip({ chunkSize: CHUNK }), () => undefined)));
    const reason = whyNoRows(file, head);
    if (reason) throw new ReadFailure(reason);

    let mark = bomLength(head);
    const splitter = asLines ? new LineSplitter() : splitterFor(head.subarray(mark));
    for await (const chunk of all) {
      yield { rows: splitter.push(chunk.subarray(mark)).map(decoded), share: share() };
      mark = 0;
    }
    yield { rows: splitter.end().map(decoded), share: share() };
  } finally {
    stream.destroy();
  }
}

function whyUnread(error: unknown): string {
  if (error instanceof ReadFailure) return error.message;
  return codeOf(error).startsWith('Z_') ? 'its gzip data is cut off or damaged. Copy it again' : reasonOf(error);
}

/** It throws a `Refusal` for a file that cannot be read. */
export async function* readRows(source: RowSource): AsyncGenerator<RowBatch> {
  try {
    yield* batchesOf(source);
  } catch (error) {
    throw new Refusal(`Cannot read ${source.file}: ${whyUnread(error)}.`);
  }
}
