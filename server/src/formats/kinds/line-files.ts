import { Entries, EntryKind } from '../../syntax/json/entries';
import { StringPool } from '../../syntax/json/string-pool';
import type { Span } from '../../text/span';
import { decode } from '../../text/utf8';
import type { TextFormat } from '../format';
import { Merges } from '../merges';
import type { Reading } from '../reading';
import { Vocabulary } from '../vocabulary';

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const USUAL_LINE = 10;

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

const lineOf = (bytes: Uint8Array, entries: Entries, entry: number): Span => ({
  start: entries.from(entry),
  end: contentEnd(bytes, entries.from(entry), entries.next(entry)),
});

/** vocab.txt: one token a line. */
function readVocabText({ file, text: { bytes }, facts }: Reading): void {
  const entries = new Entries('scores', new StringPool(bytes.length / USUAL_LINE));
  forEachLine(bytes, (start, end, next) =>
    entries.push(start, next, EntryKind.Plain, entries.pool.intern(bytes, start, end), 0, 0),
  );
  facts.vocabulary = new Vocabulary(file, 'lines', entries, { start: 0, end: bytes.length }, (entry) => {
    const line = lineOf(bytes, entries, entry);
    return { nameAt: line, entry: line };
  });
}

/** merges.txt: `left right` on each line. */
function readMergesText({ file, text: { bytes }, facts }: Reading): void {
  const entries = new Entries('merges', new StringPool(bytes.length / USUAL_LINE));
  const { pool } = entries;
  let joined = new Uint8Array(256);
  forEachLine(bytes, (start, end, next) => {
    if (end - start > joined.length) joined = new Uint8Array(2 * (end - start));
    let length = 0;
    let split = 0;
    let spaces = 0;
    for (let offset = start; offset < end; offset++) {
      const byte = bytes[offset] ?? SPACE;
      if (byte !== SPACE) joined[length++] = byte;
      else [split, spaces] = [length, spaces + 1];
    }
    if (bytes[start] === 0x23 && decode(bytes, start, start + 8) === '#version')
      entries.push(start, next, EntryKind.Header, 0, 0, 0);
    else if (spaces !== 1) entries.push(start, next, EntryKind.Malformed, 0, 0, 0);
    else
      entries.push(
        start,
        next,
        EntryKind.Joined,
        pool.intern(joined, 0, split),
        pool.intern(joined, split, length),
        pool.intern(joined, 0, length),
      );
  });
  const removals = (removed: number[]) =>
    removed.map((entry) => ({ start: entries.from(entry), end: entries.next(entry), text: '' }));
  facts.merges = new Merges(
    file,
    entries,
    { start: 0, end: bytes.length },
    (entry) => lineOf(bytes, entries, entry),
    removals,
  );
}

export const vocabTextFormat: TextFormat = { name: 'vocab.txt', content: 'text', isBulk: true, read: readVocabText };

export const mergesFormat: TextFormat = { name: 'merges.txt', content: 'text', isBulk: true, read: readMergesText };
