import type { JinjaError, JinjaToken } from '../syntax/jinja/lexer';
import { tagThatLacksQuote } from '../syntax/jinja/lost-quote';
import { parseJinja } from '../syntax/jinja/parser';
import type { Statement } from '../syntax/jinja/tree';
import { matchLength } from '../text/collections';
import { place, type Place, type Span } from '../text/span';
import type { Quoting } from './mention';

/** Text that a template may print: what stands between its tags, or a string inside one. */
export interface Literal {
  text: string;
  quoting: readonly Quoting[];
  /** Where `text` from `start` to `end` stands in the file. */
  spanOf: (start: number, end: number) => Span;
}

const PYTHON_ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U([\da-f]{8})|([\\'"nrt]))|[^]/gi;
const CONTROL: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** Where a template's text comes from: a whole file, a string in JSON, or a field of a binary file. */
export interface TemplateSource {
  at: Place;
  quoting: readonly Quoting[];
  /** The bytes of a text file. Without them, each part of the template is shown on the whole field. */
  bytes?: Uint8Array;
}

/** The byte offset of each UTF-16 unit of the template. */
function offsetsIn({ at, quoting, bytes }: TemplateSource): number[] {
  const offsets: number[] = [];
  for (let offset = at.start; bytes && offset < at.end;) {
    const byte = bytes[offset] ?? 0;
    offsets.push(offset);
    if (byte >= 0xf0) offsets.push(offset);
    if (byte === 0x5c && quoting.includes('json')) offset += bytes[offset + 1] === 0x75 ? 6 : 2;
    else offset += byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;
  }
  return offsets;
}

export class Template {
  readonly at: Place;
  readonly quoting: readonly Quoting[];
  readonly tokens: JinjaToken[];
  readonly body: Statement[];
  readonly error: JinjaError | undefined;
  private readonly offsets: number[];

  constructor(
    readonly name: string,
    readonly source: string,
    origin: TemplateSource,
  ) {
    ({ at: this.at, quoting: this.quoting } = origin);
    const { tokens, body, error } = parseJinja(source);
    this.tokens = tokens;
    this.body = body;
    this.error = error && (tagThatLacksQuote(source, tokens) ?? error);
    this.offsets = offsetsIn(origin);
  }

  /** It is no string in JSON. */
  get isFile(): boolean {
    return !this.quoting.includes('json');
  }

  spanOf({ start, end }: Span): Span {
    if (this.offsets.length === 0) return { start: this.at.start, end: this.at.end };
    return { start: this.offsets[start] ?? this.at.end, end: this.offsets[end] ?? this.at.end };
  }

  /** Where a span of the source stands in its file. With no span, the template's start. */
  placeOf(span: Span | undefined): Place {
    return span ? place(this.at.file, this.spanOf(span)) : this.head;
  }

  /** A short span at the template's start, for a finding about all of it. */
  get head(): Place {
    return { file: this.at.file, ...this.spanOf({ start: 0, end: matchLength(/^.{0,40}/u.exec(this.source)) }) };
  }

  literals(): Literal[] {
    return this.tokens.flatMap((token): Literal[] => {
      if (token.kind === 'string') return [this.stringLiteral(token)];
      if (token.kind !== 'text' && token.kind !== 'raw') return [];
      const spanOf = (start: number, end: number) =>
        this.spanOf({ start: token.start + start, end: token.start + end });
      return [{ text: token.text, quoting: this.quoting, spanOf }];
    });
  }

  private stringLiteral(token: JinjaToken): Literal {
    let text = '';
    const indexes: number[] = [];
    for (const match of token.text.slice(1, -1).matchAll(PYTHON_ESCAPE)) {
      const [whole, byte, unit, point, letter] = match;
      const code = parseInt(byte ?? unit ?? point ?? '', 16);
      text += code <= 0x10ffff ? String.fromCodePoint(code) : letter ? (CONTROL[letter] ?? letter) : whole;
      while (indexes.length < text.length) indexes.push(token.start + 1 + match.index);
    }
    const spanOf = (start: number, end: number) =>
      this.spanOf({ start: indexes[start] ?? token.end - 1, end: indexes[end] ?? token.end - 1 });
    return { text, quoting: ['jinja', ...this.quoting], spanOf };
  }
}
