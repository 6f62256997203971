import { RowKind, Rows } from '../../syntax/json/rows';
import { StringPool } from '../../syntax/json/string-pool';
import { itemAt } from '../../text/collections';
import type { Span } from '../../text/span';
import { decode } from '../../text/utf8';
import type { TextFormat } from '../format';
import { Merges } from '../merges';
import type { Reading } from '../reading';
import { Vocabulary } from '../vocabulary';

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;

function forEachLine(bytes: Uint8Array, visit: (start: number, end: number, next: number) => void): void {
  for (let start = 0; start < bytes.length;) {
    let next = start;
    while (next < bytes.length && bytes[next++] !== LF);
    visit(start, contentEnd(bytes, start, next), next);
    start = next;
  }
}

function contentEnd(bytes: Uint8Array, start: number, next: number): number {
  const end = bytes[next - 1] === LF ? next - 1 : next;
  return end > start && bytes[end - 1] === CR ? end - 1 : end;
}

const lineOf = (bytes: Uint8Array, rows: Rows, row: number): Span => ({
  start: rows.from(row),
  end: contentEnd(bytes, rows.from(row), rows.next(row)),
});

/** vocab.txt: one token a line. */
function readVocabText({ file, text: { bytes }, facts }: Reading): void {
  const rows = new Rows('scores', new StringPool());
  forEachLine(bytes, (start, end, next) =>
    rows.push(start, next, RowKind.Plain, rows.pool.intern(bytes, start, end), 0, 0),
  );
  facts.vocabulary = new Vocabulary(file, 'lines', rows, { start: 0, end: bytes.length }, (row) => {
    const line = lineOf(bytes, rows, row);
    return { nameAt: line, entry: line };
  });
}

/** merges.txt: `left right` on each line. */
function readMergesText({ file, text: { bytes }, facts }: Reading): void {
  const rows = new Rows('merges', new StringPool());
  const { pool } = rows;
  let joined = new Uint8Array(256);
  forEachLine(bytes, (start, end, next) => {
    if (end - start > joined.length) joined = new Uint8Array(2 * (end - start));
    let length = 0;
    let split = 0;
    let spaces = 0;
    for (let offset = start; offset < end; offset++) {
      if (bytes[offset] !== SPACE) joined[length++] = itemAt(bytes, offset);
      else [split, spaces] = [length, spaces + 1];
    }
    if (bytes[start] === 0x23 && decode(bytes, start, start + 8) === '#version')
      rows.push(start, next, RowKind.Header, 0, 0, 0);
    else if (spaces !== 1) rows.push(start, next, RowKind.Malformed, 0, 0, 0);
    else
      rows.push(
        start,
        next,
        RowKind.Joined,
        pool.intern(joined, 0, split),
        pool.intern(joined, split, length),
        pool.intern(joined, 0, length),
      );
  });
  const removals = (removed: number[]) =>
    removed.map((row) => ({ start: rows.from(row), end: rows.next(row), text: '' }));
  facts.merges = new Merges(file, rows, { start: 0, end: bytes.length }, (row) => lineOf(bytes, rows, row), removals);
}

export const vocabTextFormat: TextFormat = { name: 'vocab.txt', content: 'text', isBulk: true, read: readVocabText };

export const mergesFormat: TextFormat = { name: 'merges.txt', content: 'text', isBulk: true, read: readMergesText };
