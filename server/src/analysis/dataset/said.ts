import { Folder } from '../../folder/folder';
import { stopIds } from '../../folder/generation';
import { loadsOf } from '../../loaders/loads';
import { codePoints, Str } from '../../syntax/jinja/runtime/str';
import { Dict, type Value } from '../../syntax/jinja/runtime/values';
import { isDefined, memoize, valueAt } from '../../text/collections';
import { sampleChat } from '../chat/sample-chat';
import { REASONING_FORMS } from '../chat/samples';
import { bestId } from '../tokens/ids';
import { dictOf, type JsonPath, type Turn } from './shapes';
import type { Example, TrainingRow } from './trainer';

// What a row's messages say, and where it stands in the text.

export interface Said {
  kind: 'text' | 'reasoning' | 'call';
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
    ...listOf(content).flatMap((part, index) => said('text', textOf(fieldIn(part, 'text')), [...contentPath, index])),
    ...listOf(message.field('tool_calls')).flatMap((call, index) =>
      said('call', textOf(fieldIn(fieldIn(call, 'function') ?? call, 'name')), [...path, 'tool_calls', index]),
    ),
  ];
});

/** Where each thing that is said starts, in UTF-16 units. What the text lacks is left out. */
export const positionsIn = memoize(({ side, text }: Example): Map<Said, number> => {
  const positions = new Map<Said, number>();
  let from = 0;
  for (const turn of side.turns ?? []) {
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

const STAND_IN = 'StandInForTheText';

/** What never reaches the text. A template may print a message in another spelling, so a stand-in is tried first. */
export function lostIn({ trainer, fields }: TrainingRow, example: Example): Said[] {
  const turns = example.side.turns ?? [];
  const printsStandIn = (turn: Turn) => {
    const standIn = new Str(STAND_IN);
    const content = Array.isArray(turn.message.field('content'))
      ? [dictOf({ type: new Str('text'), text: standIn })]
      : standIn;
    const messages = turns.map((other) => (other === turn ? dictOf({ content }, turn.message.entries) : other.message));
    const rendered = trainer.render(fields, messages, { size: example.text.length });
    return 'kind' in rendered || rendered.text.includes(STAND_IN);
  };
  return turns
    .flatMap(saidIn)
    .filter((said) => !positionsIn(example).has(said) && (said.kind !== 'text' || !printsStandIn(said.turn)));
}

export interface Reply {
  path: JsonPath;
  /** The indexes of its first token, and of the one that closes it. */
  first: number;
  last: number;
}

const closerIds = memoize((folder: Folder): Set<number> => {
  const eos = loadsOf(folder).main.specials.roles.get('eos')?.content;
  const closers = [...(sampleChat(folder)?.turnEnds ?? []), eos].filter(isDefined);
  return new Set([...closers.flatMap((content) => bestId(folder, content) ?? []), ...stopIds(folder)]);
});

/** The replies that the model is to learn. A text without turns is one reply. */
export function repliesOf({ trainer }: TrainingRow, example: Example): Reply[] {
  const { side, text, ids, tokenAt, promptIds } = example;
  if (!side.turns) return [{ path: side.path, first: promptIds?.length ?? 0, last: ids.length - 1 }];
  const positions = positionsIn(example);
  const tokenOf = (offset: number) => tokenAt(codePoints(text.slice(0, offset)));
  return side.turns
    .slice(side.promptTurns)
    .filter(isReply)
    .flatMap((turn) => {
      const printed = saidIn(turn).filter((said) => positions.has(said));
      if (printed.length === 0) return [];
      const first = tokenOf(Math.min(...printed.map((said) => valueAt(positions, said))));
      const end = tokenOf(Math.max(...printed.map((said) => valueAt(positions, said) + said.text.length)) - 1);
      if (first === undefined || end === undefined) return [];
      const closer = ids.findIndex((id, index) => index >= end && closerIds(trainer.folder).has(id));
      return [{ path: turn.contentPath, first, last: closer < 0 ? end : closer }];
    });
}
