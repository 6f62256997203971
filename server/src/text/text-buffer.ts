import { firstIndex } from './collections';
import { byStart, type Change, type Span, type Splice } from './span';
import { decode, encode, unitsOf } from './utf8';

/** Zero-based, in UTF-16 units, as in LSP. */
export interface Position {
  line: number;
  character: number;
}

const BLOCK = 1024;
const SPARE_BYTES = 16 * 1024;
const LF = 0x0a;
const CR = 0x0d;

/** A document as UTF-8 bytes, patched in place. */
export class TextBuffer {
  bytes: Uint8Array;
  private storage: Uint8Array;
  // The position of every BLOCK-th byte, found on demand. Unlike a table of lines it also serves one huge line.
  private readonly blockLines = [0];
  private readonly blockColumns = [0];

  constructor(storage: Uint8Array, length = storage.length) {
    this.storage = storage;
    this.bytes = storage.subarray(0, length);
  }

  static from(text: string): TextBuffer {
    // Room for the worst case saves a pass over the text; pages that stay unwritten cost no memory.
    const storage = new Uint8Array(3 * text.length);
    return new TextBuffer(storage, new TextEncoder().encodeInto(text, storage).written);
  }

  slice({ start, end }: Span): string {
    return decode(this.bytes, start, end);
  }

  toString(): string {
    return decode(this.bytes);
  }

  get lineBreak(): string {
    const first = this.bytes.indexOf(LF);
    return first > 0 && this.bytes[first - 1] === CR ? '\r\n' : '\n';
  }

  patch({ start, end, text }: Splice): Change {
    const inserted = encode(text);
    const newEnd = start + inserted.length;
    const length = this.bytes.length + newEnd - end;
    if (length > this.storage.length) {
      this.storage = new Uint8Array(length + SPARE_BYTES);
      this.storage.set(this.bytes);
    }
    if (newEnd !== end) this.storage.copyWithin(newEnd, end, this.bytes.length);
    this.storage.set(inserted, start);
    this.bytes = this.storage.subarray(0, length);
    const blocksKept = Math.min(this.blockLines.length, Math.max(1, Math.ceil(start / BLOCK)));
    this.blockLines.length = this.blockColumns.length = blocksKept;
    return { start, oldEnd: end, newEnd };
  }

  /** A copy with the splices applied, and the range that they cover. */
  spliced(splices: Splice[]): { text: TextBuffer; change: Change } {
    const ordered = splices.toSorted(byStart);
    const parts: Uint8Array[] = [];
    let copied = 0;
    for (const { start, end, text } of ordered) {
      if (start < copied) throw new Error('Two edits overlap.');
      parts.push(this.bytes.subarray(copied, start), encode(text));
      copied = end;
    }
    parts.push(this.bytes.subarray(copied));
    const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
    let offset = 0;
    for (const part of parts) {
      bytes.set(part, offset);
      offset += part.length;
    }
    const newEnd = copied + bytes.length - this.bytes.length;
    return { text: new TextBuffer(bytes), change: { start: ordered[0]?.start ?? 0, oldEnd: copied, newEnd } };
  }

  /** The one splice that turns this text into `other`; none if they are the same. */
  spliceTo(other: TextBuffer): Splice[] {
    const old = this.bytes;
    const now = other.bytes;
    const shortest = Math.min(old.length, now.length);
    const splits = (bytes: Uint8Array, at: number) =>
      isContinuation(bytes[at] ?? 0) || (bytes[at] === LF && bytes[at - 1] === CR);
    let head = 0;
    let tail = 0;
    while (head < shortest && old[head] === now[head]) head++;
    if (head === old.length && head === now.length) return [];
    while (splits(old, head)) head--;
    while (head + tail < shortest && old[old.length - 1 - tail] === now[now.length - 1 - tail]) tail++;
    while (splits(old, old.length - tail)) tail--;
    return [{ start: head, end: old.length - tail, text: decode(now, head, now.length - tail) }];
  }

  positionAt(offset: number): Position {
    const end = Math.min(offset, this.bytes.length);
    const block = Math.floor(end / BLOCK);
    while (this.blockLines.length <= block) this.indexNextBlock();
    return this.walk(block, end);
  }

  offsetAt({ line, character }: Position): number {
    const { bytes, blockLines, blockColumns } = this;
    const reaches = (block: number) =>
      blockLines[block]! > line || (blockLines[block] === line && blockColumns[block]! >= character);
    while (!reaches(blockLines.length - 1) && blockLines.length * BLOCK <= bytes.length) this.indexNextBlock();
    const block = Math.max(0, firstIndex(blockLines.length, reaches) - 1);
    let atLine = blockLines[block]!;
    let atColumn = blockColumns[block]!;
    for (let offset = block * BLOCK; offset < bytes.length; offset++) {
      const byte = bytes[offset]!;
      if (isContinuation(byte)) continue;
      if (atLine === line && byte === LF && bytes[offset - 1] === CR) return offset - 1;
      if (atLine === line && (atColumn >= character || byte === LF || byte === CR)) return offset;
      if (byte === LF || (byte === CR && bytes[offset + 1] !== LF)) [atLine, atColumn] = [atLine + 1, 0];
      else atColumn += unitsOf(byte);
    }
    return bytes.length;
  }

  /** The line around `offset`, cut to about `reach` bytes on either side. */
  lineAround(offset: number, reach: number): Span {
    const { bytes } = this;
    const ends = (at: number) => bytes[at] === undefined || bytes[at] === LF || bytes[at] === CR;
    let start = offset;
    let end = offset;
    while (!ends(start - 1) && (offset - start < reach || isContinuation(bytes[start]!))) start--;
    while (!ends(end) && (end - offset < reach || isContinuation(bytes[end]!))) end++;
    return { start, end };
  }

  private indexNextBlock(): void {
    const last = this.blockLines.length - 1;
    const { line, character } = this.walk(last, (last + 1) * BLOCK);
    this.blockLines.push(line);
    this.blockColumns.push(character);
  }

  private walk(block: number, end: number): Position {
    const { bytes } = this;
    let line = this.blockLines[block]!;
    let character = this.blockColumns[block]!;
    for (let offset = block * BLOCK; offset < end; offset++) {
      const byte = bytes[offset]!;
      if (byte >= 0x80) character += unitsOf(byte);
      else if (byte > CR || !(byte === LF || (byte === CR && bytes[offset + 1] !== LF))) character++;
      else {
        line++;
        character = 0;
      }
    }
    return { line, character };
  }
}

const isContinuation = (byte: number): boolean => (byte & 0xc0) === 0x80;
