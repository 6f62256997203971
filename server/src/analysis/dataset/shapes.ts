import { Str } from '../../syntax/jinja/runtime/str';
import { asText, Dict, type Value } from '../../syntax/jinja/runtime/values';
import { groupBy } from '../../text/collections';
import { readJsonValue } from '../chat/conversation';

// The shapes of a training row, as TRL tells them apart.

export type Shape =
  | 'messages'
  | 'conversations'
  | 'prompt-completion'
  | 'prompt-completion-text'
  | 'text'
  | 'instruction'
  | 'preference'
  | 'preference-text';

/** The keys and indexes that lead to a value in its row. */
export type JsonPath = (string | number)[];

export interface Turn {
  role: string;
  /** As the template gets it. */
  message: Dict;
  path: JsonPath;
  rolePath: JsonPath;
  contentPath: JsonPath;
}

/** What becomes one sequence. A preference row has two. With a prompt, only what follows it is trained. */
export type Side =
  { turns: Turn[]; promptTurns?: number } | { turns?: undefined; prompt?: string; text: string; path: JsonPath };

/** A value that is not what its place in the row needs. */
export class WrongValue extends Error {
  constructor(
    readonly path: JsonPath,
    readonly wanted: 'text' | 'messages' | 'role',
  ) {
    super();
  }
}

export const fieldOf = (row: Dict, key: string): Value => row.field(key) ?? null;

export const keysOf = (row: Dict): string[] => row.entries.map(([key]) => asText(key));

export function shapeOf(row: Dict): Shape | undefined {
  const has = (...keys: string[]) => keys.every((key) => row.field(key) !== undefined);
  const isList = (...keys: string[]) => keys.some((key) => Array.isArray(row.field(key)));
  if (has('chosen', 'rejected')) return isList('chosen', 'rejected') ? 'preference' : 'preference-text';
  if (has('prompt', 'completion'))
    return isList('prompt', 'completion') ? 'prompt-completion' : 'prompt-completion-text';
  if (has('conversations')) return 'conversations';
  if (has('messages')) return 'messages';
  if (has('text')) return 'text';
  return has('instruction', 'output') ? 'instruction' : undefined;
}

export const isConversational = (shape: Shape): boolean => !shape.endsWith('text');

export const dictOf = (fields: Record<string, Value>, others: [Value, Value][] = []): Dict =>
  new Dict([...others, ...Object.entries(fields).map(([key, value]) => [new Str(key), value] as const)]);

function textAt(row: Dict, key: string): string {
  const value = row.field(key);
  if (value instanceof Str) return value.text;
  throw new WrongValue([key], 'text');
}

const optionalText = (row: Dict, key: string): string => (fieldOf(row, key) === null ? '' : textAt(row, key));

function turnsAt(row: Dict, key: string): Turn[] {
  const messages = row.field(key);
  if (!Array.isArray(messages)) throw new WrongValue([key], 'messages');
  return messages.map((given, index) => {
    const path = [key, index];
    if (!(given instanceof Dict)) throw new WrongValue(path, 'role');
    const isRenamed = key === 'conversations' && given.field('from') !== undefined;
    const role = given.field(isRenamed ? 'from' : 'role');
    if (!(role instanceof Str)) throw new WrongValue(path, 'role');
    const others = () => given.entries.filter(([name]) => !['from', 'value'].includes(asText(name)));
    return {
      role: role.text,
      message: isRenamed ? dictOf({ role, content: fieldOf(given, 'value') }, others()) : given,
      path,
      rolePath: [...path, isRenamed ? 'from' : 'role'],
      contentPath: [...path, isRenamed ? 'value' : 'content'],
    };
  });
}

function madeTurn(role: string, content: string, key: string): Turn {
  const message = dictOf({ role: new Str(role), content: new Str(content) });
  return { role, message, path: [key], rolePath: [key], contentPath: [key] };
}

const afterPrompt = (prompt: Turn[], completion: Turn[]): Side => ({
  turns: [...prompt, ...completion],
  promptTurns: prompt.length,
});

function instructionSide(row: Dict): Side {
  const system = optionalText(row, 'system');
  const question = [textAt(row, 'instruction'), optionalText(row, 'input')].filter(Boolean).join('\n\n');
  return afterPrompt(
    [...(system ? [madeTurn('system', system, 'system')] : []), madeTurn('user', question, 'instruction')],
    [madeTurn('assistant', textAt(row, 'output'), 'output')],
  );
}

const PAIR = ['chosen', 'rejected'];

/** Without a prompt of turns, each side holds its own: all but its last turn. */
function preferenceSide(row: Dict, key: string): Side {
  const turns = turnsAt(row, key);
  return Array.isArray(row.field('prompt'))
    ? afterPrompt(turnsAt(row, 'prompt'), turns)
    : afterPrompt(turns.slice(0, -1), turns.slice(-1));
}

/** It throws a `WrongValue`. */
export function sidesOf(row: Dict, shape: Shape): Side[] {
  switch (shape) {
    case 'messages':
    case 'conversations':
      return [{ turns: turnsAt(row, shape) }];
    case 'prompt-completion':
      return [afterPrompt(turnsAt(row, 'prompt'), turnsAt(row, 'completion'))];
    case 'prompt-completion-text':
      return [{ prompt: textAt(row, 'prompt'), text: textAt(row, 'completion'), path: ['completion'] }];
    case 'text':
      return [{ text: textAt(row, 'text'), path: ['text'] }];
    case 'instruction':
      return [instructionSide(row)];
    case 'preference':
      return PAIR.map((key) => preferenceSide(row, key));
    case 'preference-text':
      return PAIR.map((key) => ({
        prompt: optionalText(row, 'prompt') || undefined,
        text: textAt(row, key),
        path: [key],
      }));
  }
}

/** The shape that most of these rows have, so that an odd first row costs only itself. */
export function usualShape(rows: string[]): Shape | undefined {
  const shapes = rows.flatMap((json) => {
    const read = readJsonValue(json);
    return ('value' in read && read.value instanceof Dict && shapeOf(read.value)) || [];
  });
  return [...groupBy(shapes, (shape) => shape).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
