// Putting tags into a template, and taking them out, without a change to the white space that it prints.
import { NOTHING_PRINTED } from '../../loaders/llama-cpp/engine-syntax';
import { lexJinja } from '../../syntax/jinja/lexer';
import { lineBreakBefore, printedText } from '../../syntax/jinja/literals';
import { byStart, type Span, type Splice } from '../../text/span';

/** What goes inside a tag's `{%` and `%}`, the plainest first. llama.cpp does not read a plus, so that is spelt otherwise. */
const TRIMS = [
  ['', ''],
  ['-', ''],
  ['-', '-'],
  ['', '-'],
  ['', '+'],
  ['-', '+'],
  ['+', ''],
  ['+', '+'],
] as const;

export const spliceText = (text: string, splices: Splice[]): string =>
  splices
    .toSorted(byStart)
    .reduceRight((result, splice) => result.slice(0, splice.start) + splice.text + result.slice(splice.end), text);

const textBetweenTags = (source: string): string =>
  lexJinja(source)
    .tokens.map((token) => (token.kind === 'text' || token.kind === 'raw' ? printedText(source, token).text : ''))
    .join('');

/** The first of the splices after which the same text stands between the tags. */
function firstHarmless(source: string, splices: Splice[]): string | undefined {
  const wanted = textBetweenTags(source);
  return splices.map((splice) => spliceText(source, [splice])).find((result) => textBetweenTags(result) === wanted);
}

function inserted(
  source: string,
  offset: number,
  lines: string[],
  ownLines: ((text: string) => string) | undefined,
  lineBreak = '',
): string | undefined {
  const usesDashes = source.split('{%-').length > source.split('{% ').length;
  const trims = usesDashes ? [TRIMS[1], ...TRIMS] : TRIMS;
  const trimmed = (text: string, [left, right]: readonly [string, string]) =>
    text
      .replace(/^{% /, left === '+' ? `${NOTHING_PRINTED}{% ` : `{%${left} `)
      .replace(/ %}$/, right === '+' ? ` %}${NOTHING_PRINTED}` : ` ${right}%}`);
  const texts = [
    ...(ownLines
      ? trims.map((trim) =>
          ownLines(lines.map((line) => (line.startsWith('{%') ? trimmed(line, trim) : line)).join(lineBreak)),
        )
      : []),
    ...trims.map((trim) => trimmed(lines.join(''), trim)),
  ];
  return firstHarmless(
    source,
    texts.map((text) => ({ start: offset, end: offset, text })),
  );
}

/** Puts tags around a span: on lines of their own if it has its lines to itself. */
export function wrapped(
  source: string,
  { start, end }: Span,
  opening: string[],
  closing: string[],
): string | undefined {
  const lineBreak = /^[ \t]*(\r?\n|$)/.test(source.slice(end, end + 200)) ? lineBreakBefore(source, start) : undefined;
  const closed = inserted(
    source,
    end,
    closing,
    lineBreak === undefined ? undefined : (text) => lineBreak + text,
    lineBreak,
  );
  return (
    closed &&
    inserted(closed, start, opening, lineBreak === undefined ? undefined : (text) => text + lineBreak, lineBreak)
  );
}

/** Takes a tag out, with its line where it can. Where its trimming is needed, an empty comment does it. */
export function withoutTag(source: string, { start, end }: Span): string {
  const comment = source.slice(start, end).replace(/^{%([-+]?)[^]*?([-+]?)%}$/, '{#$1 $2#}');
  const from = source.endsWith(NOTHING_PRINTED, start) ? start - NOTHING_PRINTED.length : start;
  const to = source.startsWith(NOTHING_PRINTED, end) ? end + NOTHING_PRINTED.length : end;
  const removals = [
    { start: from, end: to },
    { start, end },
  ].flatMap((span) => [
    { ...span, start: span.start - (lineBreakBefore(source, span.start)?.length ?? 0), text: '' },
    { ...span, text: '' },
  ]);
  return firstHarmless(source, removals) ?? spliceText(source, [{ start, end, text: comment }]);
}
