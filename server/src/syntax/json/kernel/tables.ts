// Reads the well-formed entries of a vocabulary or of merges. Anything else is left to the general parser.
import { Byte, Scan } from './bytes';
import { At, Cell, EntryKind, Extent, Shape } from './layout';
import { byteAt, Int, setByte, setWord, wordAt } from './machine';
import { pastInteger, pastMark, pastScore, pastSpace, pastString } from './parts';
import { clearQueue, enqueue, internQueue } from './queue';

/** In digits. A longer one may not fit into a word. */
const LONGEST_ID = 9;
/** Of `#version`. */
const VERSION_LENGTH = 8;

/**
 * Fills the cells with up to `most` entries of the window, each with its comma, and returns how many. The window is at
 * `offset` in its table.
 */
export function readEntries(shape: Shape, offset: Int, most: Int): Int {
  setWord(At.DecodedEnd, At.Decoded);
  setWord(At.Kinds, 0);
  clearQueue();
  let entry = 0;
  for (let from: Int = At.Window; entry < most; entry++) {
    const next = shape === Shape.Merges ? readMerge(from, entry) : readToken(shape, from, entry);
    if (next < 0) break;
    setWord(cellAt(entry, Cell.From), offset + from - At.Window);
    from = next;
  }
  internQueue();
  return entry;
}

function readToken(shape: Shape, from: Int, entry: Int): Int {
  const start = wordAt(At.DecodedEnd);
  setWord(cellAt(entry, Cell.Second), 0);
  setWord(cellAt(entry, Cell.Third), 0);
  const next = pastMark(shape === Shape.Ids ? pastTextWithId(from, entry) : pastTextWithScore(from), Byte.Comma);
  if (next < 0) return next;
  enqueue(start, wordAt(At.DecodedEnd), cellAt(entry, Cell.First));
  setExtent(entry, next - from, EntryKind.Plain);
  return next;
}

function pastTextWithId(from: Int, entry: Int): Int {
  const colon = pastMark(pastString(from), Byte.Colon);
  if (colon < 0) return colon;
  const start = pastSpace(colon);
  const end = pastInteger(start);
  if (end - start > LONGEST_ID) return Scan.Irregular;
  let id = 0;
  for (let at = start; at < end; at++) id = id * 10 + byteAt(at) - Byte.Zero;
  setWord(cellAt(entry, Cell.Second), id);
  return end;
}

function pastTextWithScore(from: Int): Int {
  const comma = pastMark(pastString(pastMark(from, Byte.Open)), Byte.Comma);
  return comma < 0 ? comma : pastMark(pastScore(pastSpace(comma)), Byte.Close);
}

/** Its parts are decoded end to end, which spells its result. */
function readMerge(from: Int, entry: Int): Int {
  const start = wordAt(At.DecodedEnd);
  const bracket = pastMark(from, Byte.Open);
  const isJoined = bracket < 0;
  const afterFirst = pastMark(pastString(isJoined ? from : bracket), Byte.Comma);
  const split = isJoined ? takeOutSpace(start) : wordAt(At.DecodedEnd);
  const next = isJoined ? afterFirst : pastMark(pastMark(pastString(afterFirst), Byte.Close), Byte.Comma);
  if (split < 0 || next < 0) return Scan.Irregular;

  const end = wordAt(At.DecodedEnd);
  enqueue(start, split, cellAt(entry, Cell.First));
  enqueue(split, end, cellAt(entry, Cell.Second));
  enqueue(start, end, cellAt(entry, Cell.Third));
  setExtent(entry, next - from, isJoined ? EntryKind.Joined : EntryKind.Plain);
  return next;
}

/** Of a decoded `a b`. Returns where the one space was. */
function takeOutSpace(start: Int): Int {
  const end = wordAt(At.DecodedEnd);
  let split = start;
  while (split < end && byteAt(split) !== Byte.Space) split++;
  const mayBeVersionLine = byteAt(start) === Byte.Hash && split - start >= VERSION_LENGTH;
  if (split === end || mayBeVersionLine) return Scan.Irregular;
  for (let at = split + 1; at < end; at++) {
    if (byteAt(at) === Byte.Space) return Scan.Irregular;
    setByte(at - 1, byteAt(at));
  }
  setWord(At.DecodedEnd, end - 1);
  return split;
}

function setExtent(entry: Int, length: Int, kind: EntryKind): void {
  setWord(cellAt(entry, Cell.Extent), (length << Extent.KindBits) | kind);
  setWord(At.Kinds, wordAt(At.Kinds) | (1 << kind));
}

function cellAt(entry: Int, cell: Cell): Int {
  return At.Cells + 4 * (entry * Cell.Width + cell);
}
