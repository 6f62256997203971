import { equals } from '../../syntax/jinja/runtime/comparing';
import { withSteps } from '../../syntax/jinja/runtime/failure';
import { Str } from '../../syntax/jinja/runtime/str';
import { asText, Dict, type Value } from '../../syntax/jinja/runtime/values';
import { zip } from '../../text/collections';
import { holdsTokens } from './columns';

// The shapes of a training row, as TRL tells them apart.

export type Shape =
  | 'messages'
  | 'conversations'
  | 'prompt-completion'
  | 'prompt-completion-text'
  | 'text'
  | 'instruction'
  | 'preference'
  | 'preference-text'
  | 'tokens';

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
    readonly wanted: 'text' | 'messages' | 'role' | 'shared start',
  ) {
    super();
  }
}

export const fieldOf = (record: Dict, key: string): Value => record.field(key) ?? null;

export const keysOf = (record: Dict): string[] => record.entries.map(([key]) => asText(key));

export function shapeOf(record: Dict): Shape | undefined {
  const has = (...keys: string[]) => keys.every((key) => record.field(key) !== undefined);
  const isList = (...keys: string[]) => keys.some((key) => Array.isArray(record.field(key)));
  if (holdsTokens(has)) return 'tokens';
  if (has('chosen', 'rejected')) return isList('chosen', 'rejected') ? 'preference' : 'preference-text';
  if (has('prompt', 'completion'))
    return isList('prompt', 'completion') ? 'prompt-completion' : 'prompt-completion-text';
  const [turn] = [record.field('conversations')].filter((turns) => Array.isArray(turns)).flat();
  if (turn instanceof Dict && turn.field('from') !== undefined) return 'conversations';
  if (has('messages')) return 'messages';
  if (has('text')) return 'text';
  if (has('conversations')) return 'conversations';
  return has('instruction', 'output') ? 'instruction' : undefined;
}

export const isConversational = (shape: Shape): boolean => !shape.endsWith('text') && shape !== 'tokens';

export const dictOf = (fields: Record<string, Value>, others: [Value, Value][] = []): Dict =>
  new Dict([...others, ...Object.entries(fields).map(([key, value]) => [new Str(key), value] as const)]);

function textAt(record: Dict, key: string): string {
  const value = record.field(key);
  if (value instanceof Str) return value.text;
  throw new WrongValue([key], 'text');
}

const optionalText = (record: Dict, key: string): string => (fieldOf(record, key) === null ? '' : textAt(record, key));

function turnsAt(record: Dict, key: string): Turn[] {
  const messages = record.field(key);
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

function instructionSide(record: Dict): Side {
  const system = optionalText(record, 'system');
  const question = [textAt(record, 'instruction'), optionalText(record, 'input')].filter(Boolean).join('\n\n');
  return afterPrompt(
    [...(system ? [madeTurn('system', system, 'system')] : []), madeTurn('user', question, 'instruction')],
    [madeTurn('assistant', textAt(record, 'output'), 'output')],
  );
}

const PAIR = ['chosen', 'rejected'];

/** How many items two sides start with alike. As in TRL, the shorter one keeps its last. */
function sharedLength<T>(chosen: T[], rejected: T[], isSame: (a: T, b: T) => boolean): number {
  const pairs = zip(chosen, rejected);
  const differing = pairs.findIndex(([a, b]) => !isSame(a, b));
  return differing < 0 ? Math.max(0, pairs.length - 1) : differing;
}

/** Without a prompt of turns, the prompt is what both sides start with. */
function preferenceSides(record: Dict): Side[] {
  const [chosen = [], rejected = []] = PAIR.map((key) => turnsAt(record, key));
  if (Array.isArray(record.field('prompt')))
    return [chosen, rejected].map((turns) => afterPrompt(turnsAt(record, 'prompt'), turns));
  const promptTurns = sharedLength(chosen, rejected, (a, b) => withSteps(Infinity, () => equals(a.message, b.message)));
  if (promptTurns === 0) throw new WrongValue(['chosen'], 'shared start');
  return [chosen, rejected].map((turns) => ({ turns, promptTurns }));
}

function preferenceTexts(record: Dict): Side[] {
  const prompt = record.field('prompt') === undefined ? undefined : optionalText(record, 'prompt');
  if (prompt !== undefined)
    return PAIR.map((key) => ({ prompt: prompt || undefined, text: textAt(record, key), path: [key] }));
  const [chosen = [], rejected = []] = PAIR.map((key) => [...textAt(record, key)]);
  const shared = chosen
    .slice(
      0,
      sharedLength(chosen, rejected, (a, b) => a === b),
    )
    .join('')
    .replace(/ $/, '');
  return PAIR.map((key) => ({
    prompt: shared || undefined,
    text: textAt(record, key).slice(shared.length),
    path: [key],
  }));
}

/** It throws a `WrongValue`. */
export function sidesOf(record: Dict, shape: Shape): Side[] {
  switch (shape) {
    case 'messages':
    case 'conversations':
      return [{ turns: turnsAt(record, shape) }];
    case 'prompt-completion':
      return [afterPrompt(turnsAt(record, 'prompt'), turnsAt(record, 'completion'))];
    case 'prompt-completion-text':
      return [{ prompt: textAt(record, 'prompt'), text: textAt(record, 'completion'), path: ['completion'] }];
    case 'text':
      return [{ text: textAt(record, 'text'), path: ['text'] }];
    case 'instruction':
      return [instructionSide(record)];
    case 'preference':
      return preferenceSides(record);
    case 'preference-text':
      return preferenceTexts(record);
    case 'tokens':
      return [];
  }
}
