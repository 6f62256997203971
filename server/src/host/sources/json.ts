import { isUtf8 } from 'node:buffer';
import { type RecordBatch, type SourceRecord } from '../../analysis/dataset/source-record';
import { LineSplitter, type RawRecord, type RecordSplitter, splitterFor } from '../../syntax/json/record-splitter';
import { bomLength, decode } from '../../text/utf8';
import { type OpenedFile, type RecordSource } from './source';
const decoded = ({ bytes, ...record }: RawRecord): SourceRecord => ({
  ...record,
  json: decode(bytes),
  problem: isUtf8(bytes) ? record.problem : 'not-utf8',
});

async function* split({ head, chunks }: OpenedFile, splitter: RecordSplitter): AsyncGenerator<RecordBatch> {
  let mark = bomLength(head);
  for await (const chunk of chunks) {
    yield { records: splitter.push(chunk.subarray(mark)).map(decoded) };
    mark = 0;
  }
  yield { records: splitter.end().map(decoded) };
}

/** JSONL, or one JSON list. A faulty first line costs only itself. */
export const jsonSource: RecordSource = {
  takes: ({ head }) => !head.includes(0) && /^($|\{|\[\s*([[{"\]]|$))|^(.*\n){1,3}\{"/.test(head.toString().trim()),
  read: (opened) => split(opened, splitterFor(opened.head.subarray(bomLength(opened.head)))),
};

/** Each line, whatever the first one looks like. */
export const lineSource: RecordSource = {
  takes: ({ head }) => !head.includes(0),
  read: (opened) => split(opened, new LineSplitter()),
};
