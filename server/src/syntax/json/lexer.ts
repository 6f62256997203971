import { createScanner, type JSONScanner } from 'jsonc-parser';
import { decode, encode, skipSpace, skipSpaceBack } from '../../text/utf8';
import { quote } from '../../text/wording';
import type { JsonProblem } from './problems';

export type TokenKind = '{' | '}' | '[' | ']' | ',' | ':' | 'string' | 'number' | 'literal' | 'junk' | 'end';

// jsonc-parser's SyntaxKind and ScanError are const enums, which a bundler cannot import.
// prettier-ignore
const KINDS = [
  undefined, '{', '}', '[', ']', ',', ':', 'literal', 'literal', 'literal', 'string', 'number',
  'comment', 'comment', 'space', 'space', 'junk', 'end',
] as const;
const SCAN_ERRORS = [
  undefined,
  'This comment is never closed',
  'This string is never closed',
  'This number is incomplete',
  'A \\u escape needs four hexadecimal digits',
  'This string holds an escape that JSON does not have; write a backslash as \\\\',
  'This string holds a raw control character; write a tab as \\t',
];

/** By byte. Half of all tokens are these, and they need no scanner. */
const PUNCTUATION = Array.from({ length: 256 }, (_, byte) =>
  (['{', '}', '[', ']', ',', ':'] as const).find((mark) => mark.charCodeAt(0) === byte),
);
const LITERALS = new Map(Object.entries({ true: true, false: false, null: null, none: null }));
const FOREIGN_STRING = /^(?:'((?:[^'\\\r\n]|\\.)*)'|[“”„]((?:[^“”"\\\r\n]|\\.)*)[“”"]|‘([^’\r\n]*)’)/;
const FOREIGN_SPACE = /^[\u00a0\u2000-\u200b\u202f\u3000]+/;
const NON_ASCII = /[\u0080-\uffff]/;
const SMALLEST_WINDOW = 512;
const USUAL_WINDOW = 2 ** 21;

// One character a byte, so that the scanner's offsets are byte offsets.
const singleByte = new TextDecoder('latin1');

/** Runs jsonc-parser's scanner over a moving window, so that a large file never becomes one string. */
export class Lexer {
  kind: TokenKind = 'end';
  start = 0;
  end = 0;
  value: string | number | boolean | null = null;
  integer = false;
  private scanner: JSONScanner = createScanner('');
  private base = 0;
  private windowEnd = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly report: (problem: JsonProblem) => void,
  ) {}

  /** Makes the next token the first at or after `offset`. */
  seek(offset: number): void {
    this.end = offset;
  }

  advance(): void {
    for (;;) {
      const start = skipSpace(this.bytes, this.end);
      const mark = PUNCTUATION[this.bytes[start] ?? 0];
      if (mark) return this.acceptMark(mark, start);
      const kind = this.scan(start);
      const problem = SCAN_ERRORS[this.scanner.getTokenError()];
      if (problem) this.report({ kind: 'fatal', problem, start: this.start, end: this.end });
      if (kind === 'space') continue;
      if (kind === 'comment') this.reportComment();
      else if (kind !== 'junk') return this.accept(kind);
      else if (this.readForeign()) return;
    }
  }

  private acceptMark(mark: TokenKind, start: number): void {
    this.kind = mark;
    this.start = start;
    this.end = start + 1;
  }

  private scan(start: number): NonNullable<(typeof KINDS)[number]> {
    if (start < this.base || start >= this.windowEnd) {
      const goesOn = start >= this.base && start < this.windowEnd + SMALLEST_WINDOW;
      this.openWindow(start, goesOn ? Math.min(USUAL_WINDOW, 8 * (this.windowEnd - this.base)) : 0);
    }
    for (;;) {
      this.scanner.setPosition(start - this.base);
      const kind = KINDS[this.scanner.scan()];
      this.start = start;
      this.end = Math.min(this.base + this.scanner.getPosition(), this.bytes.length);
      if (this.end < this.windowEnd || this.windowEnd === this.bytes.length) return kind;
      this.openWindow(start, 4 * (this.windowEnd - start));
    }
  }

  private openWindow(start: number, size: number): void {
    this.base = start;
    this.windowEnd = Math.min(this.bytes.length, start + Math.max(size, SMALLEST_WINDOW));
    this.scanner = createScanner(singleByte.decode(this.bytes.subarray(start, this.windowEnd)));
  }

  private accept(kind: TokenKind): void {
    this.kind = kind;
    const text = this.scanner.getTokenValue();
    if (kind === 'string') this.value = NON_ASCII.test(text) ? this.unquote(this.text()) : text;
    else if (kind === 'literal') this.value = LITERALS.get(text) ?? null;
    else if (kind === 'number') {
      this.value = Number(text);
      this.integer = !/[.eE]/.test(text);
      if (text === '0') this.readAfterZero();
      if (!Number.isFinite(this.value)) this.report({ kind: 'non-finite', start: this.start, end: this.end });
    }
  }

  /** The scanner ends a number after a leading zero. */
  private readAfterZero(): void {
    const digits = /^0\d+(?![\d.eE])/.exec(this.text(this.start + 32))?.[0];
    if (digits === undefined) return;
    this.end = this.start + digits.length;
    this.value = Number(digits);
    this.report({ kind: 'leading-zero', replacement: String(this.value), start: this.start, end: this.end });
  }

  private unquote(quoted: string): string {
    const scanner = createScanner(quoted);
    scanner.scan();
    const value = scanner.getTokenValue();
    if (!value.isWellFormed()) this.report({ kind: 'surrogate', start: this.start, end: this.end });
    return value;
  }

  private text(end = this.end): string {
    return decode(this.bytes, this.start, end);
  }

  private reportComment(): void {
    const repairAt = { start: skipSpaceBack(this.bytes, this.start), end: this.end };
    this.report({ kind: 'comment', replacement: '', repairAt, start: this.start, end: this.end });
  }

  /** Reads what Python, a word processor or a web page left here. Returns false if it was no token. */
  private readForeign(): boolean {
    const { start } = this;
    const ahead = this.text(start + 256);
    const take = (text: string) => ({ start, end: (this.end = start + encode(text).length) });
    const space = FOREIGN_SPACE.exec(ahead)?.[0];
    if (space) {
      this.report({ kind: 'space', replacement: ' '.repeat(space.length), ...take(space) });
      return false;
    }
    if (ahead.startsWith('#')) {
      while (this.end < this.bytes.length && this.bytes[this.end] !== 0x0a && this.bytes[this.end] !== 0x0d) this.end++;
      this.reportComment();
      return false;
    }
    const quoted =
      FOREIGN_STRING.exec(ahead) ?? (ahead[0] === "'" ? FOREIGN_STRING.exec(this.text(start + 65536)) : null);
    const word = /^-?\w+/.exec(ahead)?.[0] ?? '';
    if (quoted) {
      const body = quoted[1] ?? quoted[2] ?? quoted[3] ?? '';
      const replacement = `"${body.replace(/\\.|"/g, (part) => (part === '"' ? '\\"' : part === "\\'" ? "'" : part))}"`;
      this.report({ kind: 'quotes', replacement, ...take(quoted[0]) });
      [this.kind, this.value] = ['string', this.unquote(replacement)];
    } else if (LITERALS.has(word.toLowerCase())) {
      [this.kind, this.value] = ['literal', LITERALS.get(word.toLowerCase()) ?? null];
      this.report({ kind: 'literal', replacement: String(this.value), ...take(word) });
    } else if (/^(NaN|-?Infinity)$/.test(word)) {
      [this.kind, this.value, this.integer] = ['number', Number(word), false];
      this.report({ kind: 'non-finite', ...take(word) });
    } else {
      const conflict = /^(<{7}|={7}|>{7})/.test(ahead);
      const problem = conflict
        ? 'A Git merge conflict is unresolved here'
        : `${quote(this.text(Math.min(this.end, start + 256)))} is not JSON`;
      this.kind = 'junk';
      this.report({ kind: 'fatal', problem, start, end: this.end });
    }
    return true;
  }
}
