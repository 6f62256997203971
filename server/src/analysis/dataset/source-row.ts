import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { RawRow } from '../../syntax/json/row-splitter';
import { isDefined, lastOf } from '../../text/collections';
import type { Span } from '../../text/span';
import type { Position } from '../../text/text-buffer';
import type { JsonPath } from './shapes';

/** A row as it stands in its file. In Parquet its line is its number. */
export interface SourceRow extends Omit<RawRow, 'bytes' | 'problem'> {
  json: string;
  problem?: RawRow['problem'] | 'not-utf8';
}

export interface RowPart {
  start: Position;
  end: Position;
  /** Its span in the row's JSON, in UTF-16 units. */
  span: Span;
}

/** The value at a path, or the nearest one that is there. Without a path, the whole row. */
export function partOfRow(row: SourceRow, path: JsonPath = []): RowPart {
  const { json } = row;
  const root = path.length ? parseTree(json) : undefined;
  const node = root && path.map((_, cut) => findNodeAtLocation(root, path.slice(0, path.length - cut))).find(isDefined);
  const span = node
    ? { start: node.offset, end: node.offset + node.length }
    : { start: Math.max(0, json.search(/\S/)), end: json.trimEnd().length };
  const positionAt = (offset: number): Position => {
    const lines = json.slice(0, offset).split('\n');
    return { line: row.line + lines.length - 1, character: lastOf(lines).length + (lines.length > 1 ? 0 : row.column) };
  };
  return { start: positionAt(span.start), end: positionAt(span.end), span };
}

/** A fault between the rows of a list is none. */
export const isRow = ({ problem }: SourceRow): boolean => problem !== 'stray-comma' && problem !== 'unclosed-list';

export interface RowBatch {
  rows: SourceRow[];
  /** How much of the file is read, from 0 to 1. Unknown for a pipe. */
  share?: number;
}
