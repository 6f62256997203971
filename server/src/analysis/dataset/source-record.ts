import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { RawRecord } from '../../syntax/json/record-splitter';
import { isDefined } from '../../text/collections';
import type { Span } from '../../text/span';
import type { Position } from '../../text/text-buffer';
import type { JsonPath } from './shapes';
import { type Lists } from './tokenized';

/** What users call a row, as it stands in its file. In a binary file its line is its number. */
export interface SourceRecord extends Omit<RawRecord, 'bytes' | 'problem'> {
  json: string;
  /** Its JSON is not the file's own text. */
  madeFrom?: 'spreadsheet' | 'binary';
  /** Of its first line in a spreadsheet. */
  width?: number;
  /** Of a binary file: the columns that are lists of whole numbers. In the JSON they are null. */
  lists?: Lists;
  problem?: RawRecord['problem'] | 'not-utf8' | 'extra-cell';
}

export interface RecordPart {
  start: Position;
  end: Position;
  /** Its span in the row's JSON, in UTF-16 units. */
  span: Span;
}

const LONGEST_SEARCHED = 2 ** 20;

/** The value at a path, or the nearest one that is there. Without a path, the whole row. */
export function partOfRecord(record: SourceRecord, path: JsonPath = []): RecordPart {
  const { json } = record;
  const root = path.length && json.length < LONGEST_SEARCHED ? parseTree(json) : undefined;
  const node = root && path.map((_, cut) => findNodeAtLocation(root, path.slice(0, path.length - cut))).find(isDefined);
  const span = node
    ? { start: node.offset, end: node.offset + node.length }
    : { start: Math.max(0, json.search(/\S/)), end: json.trimEnd().length };
  const positionAt = (offset: number): Position => {
    const before = json.slice(0, offset);
    const breaks = before.split('\n').length - 1;
    return {
      line: record.line + breaks,
      character: breaks ? offset - before.lastIndexOf('\n') - 1 : offset + record.column,
    };
  };
  if (record.madeFrom)
    return {
      start: { line: record.line, character: 0 },
      end: { line: record.line, character: record.width ?? 0 },
      span,
    };
  return { start: positionAt(span.start), end: positionAt(span.end), span };
}

/** A fault between the rows of a list is none. */
export const isRecord = ({ problem }: SourceRecord): boolean =>
  problem !== 'stray-comma' && problem !== 'unclosed-list';

export interface RecordBatch {
  records: SourceRecord[];
  /** How much of the file is read, from 0 to 1. Unknown for a pipe. */
  share?: number;
}
