import { Template } from '../../formats/template';
import { type JinjaToken } from '../../syntax/jinja/lexer';
import { type Expression, type ExpressionOf, type Statement } from '../../syntax/jinja/tree';
import { expressionsIn, statementsIn } from '../../syntax/jinja/walk';
import { firstReaching } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { byStart, type Span, type Splice } from '../../text/span';

// What Python's Jinja reads and llama.cpp's does not: see common/jinja/lexer.cpp and parser.cpp there.

/** A part of a template at which llama-server gives up. */
export interface Construct extends Span {
  /** As a message names it. */
  what: string;
  remedy: string;
  /** A spelling that means the same. */
  respelling?: Splice[];
}

const TAGS =
  'set endset if elif else endif for endfor macro endmacro break continue call endcall filter endfilter generation endgeneration'.split(
    ' ',
  );

/** It prints nothing, and keeps the white space beside it from being trimmed with a tag. */
export const NOTHING_PRINTED = "{{ '' }}";

const WITHOUT = 'Write the template without it.';

function respelt({ start, end }: Span, what: string, text: string): Construct {
  return { start, end, what, remedy: `Write ${text} in its place.`, respelling: [{ start, end, text }] };
}

function inEscapes({ text, start }: JinjaToken): Construct[] {
  return [...text.matchAll(/\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|[^])/g)].flatMap(
    ({ 0: escape, 1: code, index }) => {
      if (/^\\[ntrbfv\\'"]/.test(escape)) return [];
      const character = code ? String.fromCodePoint(parseInt(code.slice(1), 16)) : '';
      const at = { start: start + index, end: start + index + escape.length };
      // A line break would be normalized, and half a character cannot be saved.
      const isWritable = /^[^\p{Cc}\p{Cs}'"\\]$/u.test(character);
      if (/^\\[^\daxuUN\r\n]/.test(escape)) return respelt(at, 'a backslash that escapes nothing', `\\${escape}`);
      const remedy = 'Write the character itself.';
      return {
        ...at,
        what: 'an escape such as \\u00e9 or \\x41',
        remedy,
        respelling: isWritable ? [{ ...at, text: character }] : undefined,
      };
    },
  );
}

function inToken(token: JinjaToken, before: JinjaToken | undefined): Construct[] {
  const { kind, text, start, end } = token;
  const lacking = (what: string, remedy = WITHOUT) => [{ start, end, what, remedy }];
  if (kind === 'string') return inEscapes(token);
  if (kind === 'raw') return lacking('{% raw %}', 'Print that text as a string.');
  if (text === '{{+') return [respelt(token, '{{+', '{{')];
  if (kind === 'open' && text === '{%+') return [respelt(token, text, `${NOTHING_PRINTED}{%`)];
  if (kind === 'close' && text === '+%}') return [respelt(token, text, `%}${NOTHING_PRINTED}`)];
  if (kind === 'operator' && text === '//')
    return lacking('the operator //', 'For numbers that are not negative, write (a / b) | int.');
  if (kind === 'operator' && text === '**') return lacking('the operator **');
  if (kind === 'number' && /[^\d.]/.test(text))
    return lacking('a number in this spelling', 'Write it in plain digits.');
  if (kind !== 'name') return [];
  if (before?.kind === 'open' && before.text.startsWith('{%') && !TAGS.includes(text)) return lacking(`{% ${text} %}`);
  return /\W/.test(text) ? lacking('a name with letters beyond ASCII', 'Rename it.') : [];
}

/** A sign must touch a number, and not follow a word such as `else`. */
function inSign({ start, operator, operand }: ExpressionOf<'unary'>, tokens: JinjaToken[]): Construct[] {
  const first = firstReaching(tokens, (token) => token.start >= start);
  const index = tokens.findIndex((token, at) => at >= first && token.text === operator);
  const [before, sign, next] = tokens.slice(index - 1, index + 2);
  if (!sign || (next?.kind === 'number' && next.start === sign.end && before?.kind !== 'name')) return [];
  const respelling = [
    { start: sign.start, end: operand.start, text: `(0 ${operator} ` },
    { start: operand.end, end: operand.end, text: ')' },
  ];
  return [
    {
      start: sign.start,
      end: operand.end,
      what: `a ${operator === '-' ? 'minus' : 'plus'} sign in this place`,
      remedy: `Write (0 ${operator} x) for ${operator}x.`,
      respelling,
    },
  ];
}

function inExpression(expression: Expression, { source, tokens }: Template): Construct[] {
  const { start, end } = expression;
  if (expression.kind === 'unary' && expression.operator !== 'not') return inSign(expression, tokens);
  if (expression.kind === 'tuple' && expression.items.length < 2)
    return [{ start, end, what: 'a tuple of fewer than two items', remedy: 'Write a list.' }];
  if (expression.kind === 'tuple' && /,\s*\)$/.test(source.slice(start, end)))
    return [{ start, end, what: 'a comma at the end of a tuple', remedy: 'Take it out.' }];
  if (expression.kind !== 'test') return [];
  const {
    nameAt,
    args: {
      positional: [argument],
    },
  } = expression.applied;
  if (!argument || source.slice(nameAt.end).trimStart().startsWith('(')) return [];
  const respelling = [
    { start: nameAt.end, end: argument.start, text: '(' },
    { start: argument.end, end: argument.end, text: ')' },
  ];
  return [
    {
      start: nameAt.start,
      end: argument.end,
      what: "a test's argument without parentheses",
      remedy: 'Put it in parentheses.',
      respelling,
    },
  ];
}

function inStatement(statement: Statement): Construct[] {
  const lacking = ({ start, end }: Span, what: string) => [{ start, end, what, remedy: WITHOUT }];
  if (statement.kind === 'for' && statement.isRecursive) return lacking(statement.items, 'a recursive loop');
  const filter = statement.kind === 'capture' ? statement.filters[statement.target ? 0 : 1] : undefined;
  return filter ? lacking(filter, 'a filter in this place') : [];
}

export const unreadConstructs = memoize((template: Template): Construct[] => {
  const { tokens, body } = template;
  return [
    ...tokens.flatMap((token, index) => inToken(token, tokens[index - 1])),
    ...expressionsIn(body).flatMap((expression) => inExpression(expression, template)),
    ...statementsIn(body).flatMap(inStatement),
  ].sort(byStart);
});
