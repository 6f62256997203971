// Reads the well-formed entries of a vocabulary or of merges. Anything else is left to the general parser.
import { Byte, Scan } from './bytes';
import { At, Cell, EntryKind, Extent, Shape } from './layout';
import { byteAt, Int, setByte, setWord, wordAt } from './machine';
import { pastInteger, pastMark, pastScore, pastSpace, pastString } from './parts';
import { intern, internNear } from './symbols';

/** In digits. A longer one may not fit into a word. */
const LONGEST_ID = 9;

/** Fills the cells with up to `most` entries of the window, which is at `offset` in its table. Returns how many. */
export function readEntries(shape: Shape, offset: Int, most: Int): Int {
  setWord(At.Kinds, 0);
  setWord(At.DecodedEnd, At.Decoded);
  let count = 0;
  for (let from: Int = At.Window; count < most; count++) {
    const next = readEntry(shape, from, count);
    if (next < 0) break;
    const kind = cellOf(count, Cell.Extent);
    setWord(At.Kinds, wordAt(At.Kinds) | (1 << kind));
    setCell(count, Cell.From, offset + from - At.Window);
    setCell(count, Cell.Extent, ((next - from) << Extent.KindBits) | kind);
    from = next;
  }
  // In a loop of their own, the look-ups overlap their waits for memory.
  if (shape === Shape.Merges) internMerges(count);
  else internTokens(count);
  return count;
}

/** With its comma. In place of each symbol, it notes where the decoded text ends. */
function readEntry(shape: Shape, from: Int, entry: Int): Int {
  if (shape === Shape.Ids) return textWithId(from, entry);
  const bracket = pastMark(from, Byte.Open);
  if (shape === Shape.Scores) return textWithScore(bracket, entry);
  return bracket < 0 ? joinedMerge(from, entry) : pairedMerge(bracket, entry);
}

function textWithId(from: Int, entry: Int): Int {
  const colon = pastMark(pastString(from), Byte.Colon);
  if (colon < 0) return colon;
  const start = pastSpace(colon);
  const end = pastInteger(start);
  if (end - start > LONGEST_ID) return Scan.Irregular;
  let id = 0;
  for (let at = start; at < end; at++) id = id * 10 + byteAt(at) - Byte.Zero;
  note(entry, EntryKind.Plain, wordAt(At.DecodedEnd), id, 0);
  return pastMark(end, Byte.Comma);
}

function textWithScore(from: Int, entry: Int): Int {
  const comma = pastMark(pastString(from), Byte.Comma);
  if (comma < 0) return comma;
  note(entry, EntryKind.Plain, wordAt(At.DecodedEnd), 0, 0);
  return pastMark(pastMark(pastScore(pastSpace(comma)), Byte.Close), Byte.Comma);
}

function pairedMerge(from: Int, entry: Int): Int {
  const afterLeft = pastString(from);
  const split = wordAt(At.DecodedEnd);
  const afterRight = pastString(pastMark(afterLeft, Byte.Comma));
  note(entry, EntryKind.Plain, split, 0, wordAt(At.DecodedEnd));
  return pastMark(pastMark(afterRight, Byte.Close), Byte.Comma);
}

/** `"a b"`. The space is taken out of what is decoded. */
function joinedMerge(from: Int, entry: Int): Int {
  const start = wordAt(At.DecodedEnd);
  const next = pastMark(pastString(from), Byte.Comma);
  const end = wordAt(At.DecodedEnd);
  let split = start;
  while (split < end && byteAt(split) !== Byte.Space) split++;
  const mayBeVersionLine = byteAt(start) === Byte.Hash && split - start > 7;
  if (split === end || mayBeVersionLine) return Scan.Irregular;
  for (let at = split + 1; at < end; at++) {
    if (byteAt(at) === Byte.Space) return Scan.Irregular;
    setByte(at - 1, byteAt(at));
  }
  setWord(At.DecodedEnd, end - 1);
  note(entry, EntryKind.Joined, split, 0, end - 1);
  return next;
}

function internTokens(count: Int): void {
  let start: Int = At.Decoded;
  for (let entry = 0; entry < count; entry++) {
    const end = cellOf(entry, Cell.First);
    setCell(entry, Cell.First, intern(start, end));
    start = end;
  }
}

function internMerges(count: Int): void {
  let start: Int = At.Decoded;
  let result = 0;
  for (let entry = 0; entry < count; entry++) {
    const split = cellOf(entry, Cell.First);
    const end = cellOf(entry, Cell.Third);
    // Merges mostly make their results in the vocabulary's order.
    result = internNear(result, start, end);
    setCell(entry, Cell.First, intern(start, split));
    setCell(entry, Cell.Second, intern(split, end));
    setCell(entry, Cell.Third, result);
    start = end;
  }
}

function note(entry: Int, kind: EntryKind, first: Int, second: Int, third: Int): void {
  setCell(entry, Cell.Extent, kind);
  setCell(entry, Cell.First, first);
  setCell(entry, Cell.Second, second);
  setCell(entry, Cell.Third, third);
}

function cellOf(entry: Int, cell: Cell): Int {
  return wordAt(At.Cells + 4 * (entry * Cell.Width + cell));
}

function setCell(entry: Int, cell: Cell, value: Int): void {
  setWord(At.Cells + 4 * (entry * Cell.Width + cell), value);
}
