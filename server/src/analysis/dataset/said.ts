import { codePoints, Str } from '../../syntax/jinja/runtime/str';
import { Dict, type Value } from '../../syntax/jinja/runtime/values';
import { memoize } from '../../text/keeping';
import { REASONING_FORMS } from '../chat/samples';
import { type ReplySpan } from './example';
import type { Side } from './shapes';
import { type JsonPath, type Turn } from './shapes';
import { Signs } from './signs';

// What a row's messages say, and where it stands in the text.

export interface Said {
  /** `part` is a part of the content whose text stands under another key than "text". */
  kind: 'text' | 'part' | 'reasoning' | 'call';
  turn: Turn;
  /** Without the white space around it; of a tool call, the name. */
  text: string;
  path: JsonPath;
}

const REASONING_FIELDS = REASONING_FORMS.filter((form) => form !== 'content');
const END_OF_REASONING = '</think>';

const textOf = (value: Value | undefined): string => (value instanceof Str ? value.text.trim() : '');
const fieldIn = (value: Value | undefined, key: string) => (value instanceof Dict ? value.field(key) : undefined);
const listOf = (value: Value | undefined): Value[] => (Array.isArray(value) ? value : []);

const misplacedIn = (part: Value): string =>
  textOf(fieldIn(part, 'type')) === 'text' && !textOf(fieldIn(part, 'text'))
    ? textOf(fieldIn(part, 'value') ?? fieldIn(part, 'content'))
    : '';

export const isReply = ({ role }: Turn): boolean => role === 'assistant';

export const saidIn = memoize((turn: Turn): Said[] => {
  const { message, path, contentPath } = turn;
  const content = message.field('content');
  const whole = textOf(content);
  const cut = isReply(turn) ? whole.lastIndexOf(END_OF_REASONING) : -1;
  const said = (kind: Said['kind'], text: string, at: JsonPath): Said[] =>
    text ? [{ kind, turn, text, path: at }] : [];
  return [
    ...(isReply(turn) ? REASONING_FIELDS : []).flatMap((field) =>
      said('reasoning', textOf(message.field(field)), [...path, field]),
    ),
    ...said(
      'reasoning',
      whole
        .slice(0, Math.max(0, cut))
        .replace(/^[^]*<think>/, '')
        .trim(),
      contentPath,
    ),
    ...said('text', cut < 0 ? whole : whole.slice(cut + END_OF_REASONING.length).trim(), contentPath),
    ...listOf(content).flatMap((part, index) => [
      ...said('text', textOf(fieldIn(part, 'text')), [...contentPath, index]),
      ...said('part', misplacedIn(part), [...contentPath, index]),
    ]),
    ...listOf(message.field('tool_calls')).flatMap((call, index) =>
      said('call', textOf(fieldIn(fieldIn(call, 'function') ?? call, 'name')), [...path, 'tool_calls', index]),
    ),
  ];
});

/** A side of a record, and the text that was made of it. */
export interface Spoken {
  source: Side;
  text: string;
}

/** Where each thing that is said starts, in UTF-16 units. What the text lacks is left out. */
export const positionsIn = memoize(({ source, text }: Spoken): Map<Said, number> => {
  const positions = new Map<Said, number>();
  let from = 0;
  for (const turn of source.turns ?? []) {
    let end = from;
    for (const said of saidIn(turn)) {
      const inOrder = text.indexOf(said.text, from);
      // Templates move the system message. A tool's name is also in the list of tools, which comes earlier.
      const start = inOrder < 0 && said.kind !== 'call' ? text.indexOf(said.text) : inOrder;
      if (start >= 0) positions.set(said, start);
      if (inOrder >= 0 && turn.role !== 'system') end = Math.max(end, inOrder + said.text.length);
    }
    from = end;
  }
  return positions;
});

/** The replies that the model is to learn. */
export function repliesSaid(
  { closers }: Signs,
  example: Spoken & { ids: Int32Array; promptIds?: number[]; tokenAt: (offset: number) => number | undefined },
): ReplySpan[] {
  const { source, text, ids, tokenAt, promptIds } = example;
  if (!source.turns)
    return [
      {
        path: source.path,
        first: promptIds?.length ?? 0,
        last: ids.length - 1,
        isClosed: true,
        isPlainText: source.path[0] === 'text',
      },
    ];
  const positions = positionsIn(example);
  const tokenOf = (offset: number) => tokenAt(codePoints(text.slice(0, offset)));
  return source.turns
    .slice(source.promptTurns)
    .filter(isReply)
    .flatMap((turn) => {
      const printed = saidIn(turn).flatMap((said) => {
        const start = positions.get(said);
        return start === undefined ? [] : [{ start, end: start + said.text.length }];
      });
      if (printed.length === 0) return [];
      const first = tokenOf(Math.min(...printed.map(({ start }) => start)));
      const end = tokenOf(Math.max(...printed.map((span) => span.end)) - 1);
      if (first === undefined || end === undefined) return [];
      const closer = ids.findIndex((id, index) => index >= end && closers.has(id));
      return [{ path: turn.contentPath, first, last: closer < 0 ? end : closer, isClosed: closer >= 0 }];
    });
}
