import { matchLength } from '../../text/collections';
import type { Span } from '../../text/span';

/** Offsets in this folder count UTF-16 units of the template's own text. */
export interface JinjaToken extends Span {
  kind: 'text' | 'raw' | 'comment' | 'open' | 'close' | 'name' | 'string' | 'number' | 'operator';
  text: string;
}

export class JinjaError extends Error {
  readonly span: Span;

  constructor(message: string, { start, end }: Span) {
    super(message);
    this.span = { start, end };
  }
}

const TAG_START = /\{[{%#][-+]?/g;
const RAW_START = /\{%[-+]?\s*raw\s*-?%\}/y;
const RAW_END = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;
const TAG_END = { '{{': /-?\}\}/y, '{%': /[-+]?%\}/y };
const IN_TAG: [JinjaToken['kind'], RegExp][] = [
  [
    'number',
    /0[box][\da-f_]+|(?<!\.)(?:\d+_)*\d+(?:(?:\.(?:\d+_)*\d+)?e[-+]?\d+|\.(?:\d+_)*\d+)|[1-9](?:_?\d)*|0(?:_?0)*/iy,
  ],
  ['name', /[\p{XID_Start}_]\p{XID_Continue}*/uy],
  ['string', /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy],
  ['operator', /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y],
];
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

/** Splits a template as Python's Jinja does. The tokens before an error are still given. */
export function lexJinja(source: string): { tokens: JinjaToken[]; error?: JinjaError } {
  const tokens: JinjaToken[] = [];
  let offset = 0;
  const take = (kind: JinjaToken['kind'], end: number): JinjaToken => {
    const token = { kind, text: source.slice(offset, end), start: offset, end };
    if (end > offset) tokens.push(token);
    offset = end;
    return token;
  };

  function readTag(open: JinjaToken): void {
    const brackets: JinjaToken[] = [];
    const ending = TAG_END[open.text.slice(0, 2) as keyof typeof TAG_END];
    for (;;) {
      offset += matchLength(matchAt(/\s*/y, source, offset));
      if (offset === source.length) throw new JinjaError(`This ${open.text} is never closed`, open);
      const close = brackets.length ? null : matchAt(ending, source, offset);
      if (close) return void take('close', offset + close[0].length);
      const found = IN_TAG.find(([, pattern]) => matchAt(pattern, source, offset));
      if (!found) {
        const problem = `'"`.includes(source.charAt(offset))
          ? 'This string is never closed'
          : 'This character cannot stand inside a tag';
        throw new JinjaError(problem, { start: offset, end: offset + 1 });
      }
      const token = take(found[0], found[1].lastIndex);
      if (token.kind !== 'operator') continue;
      if (token.text in CLOSERS) brackets.push(token);
      else if (')]}'.includes(token.text)) {
        const opener = brackets.pop();
        if (!opener) throw new JinjaError(`This ${token.text} closes nothing`, token);
        if (CLOSERS[opener.text] !== token.text) throw new JinjaError(`This ${opener.text} is never closed`, opener);
      }
    }
  }

  try {
    for (let tag; (tag = matchAt(TAG_START, source, offset));) {
      take('text', tag.index);
      const here = { start: offset, end: offset + tag[0].length };
      if (tag[0][1] === '#') {
        const end = source.indexOf('#}', here.end);
        // Jinja lets a template end right after an opening mark.
        if (end < 0 && /^(\r?\n)?$/.test(source.slice(here.end))) break;
        if (end < 0) throw new JinjaError('This comment is never closed', here);
        take('comment', end + 2);
      } else if (matchAt(RAW_START, source, offset)) {
        offset = RAW_START.lastIndex;
        const end = matchAt(RAW_END, source, offset);
        if (!end && offset < source.trimEnd().length) throw new JinjaError('This raw block has no {% endraw %}', here);
        take('raw', end?.index ?? source.length);
        offset += end?.[0].length ?? 0;
      } else readTag(take('open', here.end));
    }
    take('text', source.length);
    return { tokens };
  } catch (error) {
    if (error instanceof JinjaError) return { tokens, error };
    throw error;
  }
}
