import { lineBreakBefore } from '../../syntax/jinja/literals';
import { statementsIn } from '../../syntax/jinja/walk';
import { groupBy } from '../../text/collections';
import { byStart, type Span } from '../../text/span';
import { withSystem } from './abilities';
import type { Sampled } from './sampler';
import { QUESTION, TWO_TURNS } from './samples';

/** White space between two tags that sample chats print. */
export interface PrintedBlank {
  blank: Span;
  /** How much of its end indents the next tag. */
  indent: number;
  /** The text before it always ends a line, so a line break in it is not needed. */
  followsLine: boolean;
}

/** All of them if any is indentation, and else none. */
export function leakingBlanks({ template: { source, body }, sampler }: Sampled): PrintedBlank[] {
  const blanks = new Set<Span>(
    statementsIn(body).filter((statement) => statement.kind === 'text' && statement.text.trim() === ''),
  );
  const indentOf = ({ start, end }: Span) =>
    Math.min(end - start, lineBreakBefore(source, end)?.replace(/\r?\n/, '').length ?? 0);
  if (![...blanks].some(indentOf)) return [];

  const renderings = [sampler.render(TWO_TURNS), withSystem(sampler), sampler.render(QUESTION, { prompt: true })];
  const uses = renderings.flatMap((rendered) =>
    rendered.failure
      ? []
      : rendered.origins.flatMap(({ origin, start }) =>
          origin && blanks.has(origin) ? [{ origin, previous: rendered.text[start - 1] ?? '\n' }] : [],
        ),
  );
  const printed = [...groupBy(uses, ({ origin }) => origin)].map(([blank, all]) => ({
    blank,
    indent: indentOf(blank),
    followsLine: all.every(({ previous }) => previous === '\n'),
  }));
  return printed.some(({ indent }) => indent > 0) ? printed.sort((a, b) => byStart(a.blank, b.blank)) : [];
}
