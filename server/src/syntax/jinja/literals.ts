import { matchLength } from '../../text/collections';
import { codePointOf } from '../../text/utf8';
import type { JinjaToken } from './lexer';
import type { StatementOf } from './tree';

/** What Python's `str.isspace` takes, as the inside of a character class. */
export const SPACE = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';

const IS_SPACE = new RegExp(`[${SPACE}]`);
export const isSpace = (character: string): boolean => IS_SPACE.test(character);

/** The line break and indentation before an offset, if it starts its line. */
export const lineBreakBefore = (source: string, offset: number): string | undefined =>
  /(\r\n|\n)[ \t]*$/.exec(source.slice(Math.max(0, offset - 200), offset))?.[0];

const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([0-7]{1,3})|([^]))/gu;
const ESCAPED: Record<string, string> = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** How Python spells a code point that it will not print. */
export function hexEscape(code: number): string {
  const [letter, digits] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return `\\${letter}${code.toString(16).padStart(digits, '0')}`;
}

/** The value of a string literal's inside. Nothing if an escape is malformed. */
export function decodeLiteral(inside: string): string | undefined {
  let isSound = true;
  const value = withLineFeeds(inside).replace(
    ESCAPE,
    (whole, ...[byte, unit, point, octal, other = '']: (string | undefined)[]) => {
      const code = octal ? parseInt(octal, 8) : parseInt(byte ?? unit ?? point ?? '', 16);
      if (code <= 0x10ffff) return String.fromCodePoint(code);
      if (point || 'xuUN'.includes(other)) isSound = false;
      // Jinja escapes all beyond ASCII first, and this backslash then escapes that escape's own.
      return ESCAPED[other] ?? (other > '\x7f' ? hexEscape(codePointOf(other)) : whole);
    },
  );
  return isSound ? value : undefined;
}

/** What is printed of the text between two tags: `-`, `trim_blocks` and `lstrip_blocks` take white space off it. */
export function printedText(source: string, token: JinjaToken): StatementOf<'text'> {
  let { start, end } = token;
  const before = source.slice(Math.max(0, start - 3), start);
  const after = source.slice(end, end + 3);
  if (end === source.length) end -= matchLength(/(\r\n|\r|\n)?$/.exec(token.text.slice(-2)));

  if (/^-[}%#]}$/.test(before)) while (start < end && isSpace(source.charAt(start))) start++;
  else if (token.kind === 'text' && /(?<!\+)[%#]}$/.test(before))
    start = Math.min(end, start + matchLength(/^(\r\n|\r|\n)?/.exec(token.text)));

  if (/^{[{%#]-/.test(after)) while (end > start && isSpace(source.charAt(end - 1))) end--;
  else if (/^{[%#](?!\+)/.test(after)) {
    const endsLine = (at: number) => at < 0 || source[at] === '\n' || source[at] === '\r';
    let indent = end;
    while (indent > start && !endsLine(indent - 1) && isSpace(source.charAt(indent - 1))) indent--;
    if (endsLine(indent - 1)) end = indent;
  }
  return { kind: 'text', text: withLineFeeds(source.slice(start, end)), start, end };
}
