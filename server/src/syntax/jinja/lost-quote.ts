import { JinjaError, type JinjaToken } from './lexer';
import { parseJinja } from './parser';

const MOST_TRIED = 20;

/** A tag that lacks a quote runs on to the next one, and the error shows far from it. It is the one without which all compiles. */
export function tagThatLacksQuote(source: string, tokens: JinjaToken[]): JinjaError | undefined {
  const suspects = tokens.flatMap((token, index) => {
    const closer = token.kind === 'string' ? /\}\}|%\}/.exec(token.text) : null;
    return closer ? [{ index, end: token.start + closer.index + 2 }] : [];
  });
  for (const { index, end } of suspects.slice(0, MOST_TRIED)) {
    const start = tokens.slice(0, index).findLast(({ kind }) => kind === 'open')?.start ?? 0;
    const keyword = /^\{%[-+]?\s*(if|elif)\b/.exec(source.slice(start, end))?.[1];
    const without = source.slice(0, start) + (keyword ? `{% ${keyword} 1 %}` : '') + source.slice(end);
    if (!parseJinja(without).error)
      return new JinjaError('A quote is missing in this tag, so a string runs on past its end', { start, end });
  }
  return undefined;
}
