// Cuts a stream of bytes into rows, without parsing them.
import { decode } from '../../text/utf8';

/** A longer row is not kept, so that a lost line break cannot fill the memory. */
export const LONGEST_RECORD = 16 * 2 ** 20;

/** Lines and columns count from 0. */
export interface RawRecord {
  /** Empty for a row that is too long. */
  bytes: Uint8Array;
  line: number;
  column: number;
  problem?: 'too-long' | 'missing-comma' | 'stray-comma' | 'unclosed-list';
}

export interface RecordSplitter {
  /** The rows that this chunk completes. */
  push(chunk: Uint8Array): RawRecord[];
  end(): RawRecord[];
}

const BYTE = {
  newline: 0x0a,
  quote: 0x22,
  comma: 0x2c,
  backslash: 0x5c,
  openList: 0x5b,
  closeList: 0x5d,
  open: 0x7b,
  close: 0x7d,
};

const isSpace = (byte: number): boolean => byte === 0x20 || byte === 0x09 || byte === 0x0d || byte === BYTE.newline;

/** A row whose bytes come in several chunks. */
class Pending {
  private parts: Uint8Array[] = [];
  private length = 0;

  constructor(
    readonly line: number,
    readonly column = 0,
    private readonly problem?: RawRecord['problem'],
  ) {}

  add(part: Uint8Array): this {
    this.length += part.length;
    if (this.length > LONGEST_RECORD) this.parts = [];
    else if (part.length > 0) this.parts.push(part);
    return this;
  }

  done(): RawRecord {
    const { line, column, parts, length, problem } = this;
    if (length > LONGEST_RECORD) return { bytes: new Uint8Array(), line, column, problem: 'too-long' };
    if (parts[0]?.length === length) return { bytes: parts[0], line, column, problem };
    const bytes = new Uint8Array(length);
    parts.reduce((offset, part) => (bytes.set(part, offset), offset + part.length), 0);
    return { bytes, line, column, problem };
  }
}

/** JSONL: each line that is not blank. */
export class LineSplitter implements RecordSplitter {
  private pending = new Pending(0);

  push(chunk: Uint8Array): RawRecord[] {
    const records: RawRecord[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(BYTE.newline, start)) >= 0; start = end + 1) {
      this.pending.add(chunk.subarray(start, end));
      records.push(...this.end());
    }
    this.pending.add(chunk.subarray(start));
    return records;
  }

  end(): RawRecord[] {
    const record = this.pending.done();
    this.pending = new Pending(record.line + 1);
    return record.problem || !record.bytes.every(isSpace) ? [record] : [];
  }
}

/** One JSON list: each of its items. A lost quote or bracket spoils only its own row, if rows start their lines. */
export class ListSplitter implements RecordSplitter {
  private pending: Pending | undefined;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;
  private line = 0;
  private column = 0;
  private isLineBlank = true;
  /** Where the first row stands, if it starts an indented line. */
  private indent: number | undefined;
  private last: 'nothing' | 'opener' | 'row' | 'comma' | 'closer' = 'nothing';

  /** `isBare` takes objects that follow one another without brackets or commas, as jq prints them. */
  constructor(private readonly isBare = false) {}

  push(chunk: Uint8Array): RawRecord[] {
    const records: RawRecord[] = [];
    let start = 0;
    const finish = (end: number) => {
      if (this.pending) records.push(this.pending.add(chunk.subarray(start, end)).done());
      this.pending = undefined;
      this.depth = 0;
    };
    for (let offset = 0; offset < chunk.length; offset++) {
      const byte = chunk[offset] ?? 0;
      if (this.pending && this.endsRecordBefore(byte)) finish(offset);
      if (!this.pending && !isSpace(byte)) {
        records.push(...this.between(byte));
        start = offset;
      }
      if (this.pending && this.closesRecord(byte)) {
        finish(offset + 1);
        this.last = 'row';
      }
      this.advance(byte);
    }
    this.pending?.add(chunk.subarray(start));
    return records;
  }

  end(): RawRecord[] {
    if (this.pending) return [this.pending.done()];
    return this.last === 'closer' || this.isBare ? [] : [this.problemHere('unclosed-list')];
  }

  private endsRecordBefore(byte: number): boolean {
    if (this.isInString) return false;
    // What is no object or list runs up to the next separator.
    if (this.depth === 0) return (byte === BYTE.comma || byte === BYTE.closeList) && ((this.last = 'row'), true);
    return byte === BYTE.open && this.isLineBlank && this.column === this.indent;
  }

  private between(byte: number): RawRecord[] {
    const { last } = this;
    if (last === 'nothing' && !this.isBare) this.last = 'opener';
    else if (byte === BYTE.comma || byte === BYTE.closeList) {
      this.last = byte === BYTE.comma ? 'comma' : 'closer';
      return last === 'comma' ? [this.problemHere('stray-comma')] : [];
    } else {
      if (last === 'opener' && this.isLineBlank && this.column > 0) this.indent = this.column;
      const lacksComma = !this.isBare && (last === 'row' || last === 'closer');
      this.pending = new Pending(this.line, this.column, lacksComma ? 'missing-comma' : undefined);
      this.last = 'comma';
    }
    return [];
  }

  private closesRecord(byte: number): boolean {
    if (this.isInString) {
      this.isInString = byte !== BYTE.newline && (this.isEscaped || byte !== BYTE.quote);
      this.isEscaped = !this.isEscaped && byte === BYTE.backslash;
    } else if (byte === BYTE.quote) this.isInString = true;
    else if (byte === BYTE.open || byte === BYTE.openList) this.depth++;
    else if (byte === BYTE.close || byte === BYTE.closeList) return --this.depth <= 0;
    return false;
  }

  private advance(byte: number): void {
    this.isLineBlank = byte === BYTE.newline || (this.isLineBlank && isSpace(byte));
    if (byte === BYTE.newline) this.line++;
    // Columns count UTF-16 units.
    this.column = byte === BYTE.newline ? 0 : this.column + Number((byte & 0xc0) !== 0x80) + Number(byte >= 0xf0);
  }

  private problemHere(problem: RawRecord['problem']): RawRecord {
    return new Pending(this.line, this.column, problem).done();
  }
}

/** By the first bytes of a file. Lines that each hold a list are JSONL still. */
export function splitterFor(head: Uint8Array): RecordSplitter {
  const text = decode(head).trimStart();
  // `datasets` also reads objects that share a line, and lines that end in CR.
  if (text.startsWith('{') && /\}[ \t\r]*\{/.test(text.replace(/"(?:[^"\\\n]|\\.)*"?/g, '')))
    return new ListSplitter(true);
  if (text.startsWith('[')) return /^.*\]\s*\n\s*\[/.test(text) ? new LineSplitter() : new ListSplitter();
  return /^\{\r?\n\s+"/.test(text) ? new ListSplitter(true) : new LineSplitter();
}
