import type { Span } from '../../../text/span';
import { count } from '../../../text/wording';
import { Failure, raise, spend, spendOnText, unmodelled } from './failure';
import { codePoints, Str } from './str';

/** Python's values. An int is a bigint, a float a number, and None null. */
export type Value = null | boolean | bigint | number | Str | Value[] | Series | Dict | OneShot | Undefined | Instance;

/** The sequences that are no list. */
export class Series {
  constructor(
    readonly type: 'tuple' | 'range' | 'dict_keys' | 'dict_values' | 'dict_items',
    readonly items: Value[],
  ) {}

  get isIndexed(): boolean {
    return this.type === 'tuple' || this.type === 'range';
  }
}

export const tupleOf = (...items: Value[]): Series => new Series('tuple', items);

export class Dict {
  private readonly byHash = new Map<string, [Value, Value]>();

  constructor(entries: Iterable<readonly [Value, Value]> = []) {
    for (const [key, value] of entries) {
      const hash = hashOf(key);
      const [firstKey = key] = this.byHash.get(hash) ?? [];
      this.byHash.set(hash, [firstKey, value]);
    }
  }

  get size(): number {
    return this.byHash.size;
  }

  get entries(): [Value, Value][] {
    spend(this.size);
    return [...this.byHash.values()];
  }

  get(key: Value): Value | undefined {
    return this.byHash.get(hashOf(key))?.[1];
  }

  field(name: string): Value | undefined {
    return this.byHash.get(`'${name}`)?.[1];
  }
}

/** A generator: it has no length, is always true, and gives its items once. */
export class OneShot {
  constructor(readonly iterator: Iterator<Value>) {}
}

export class Undefined {
  /** The expression that gave it. It is to blame, and not the one that trips over it. */
  span: Span | undefined;

  constructor(
    readonly reason: string,
    readonly variable?: string,
  ) {}

  fail(): never {
    throw Object.assign(new Failure('raises', this.reason, this.variable), { span: this.span });
  }
}

export interface Call {
  positional: Value[];
  named: Map<string, Value>;
}

/** Any other object: a function, a macro, a namespace or a loop. */
export class Instance {
  constructor(
    readonly type: string,
    readonly call?: (call: Call) => Value,
    readonly attribute?: (name: string) => Value | undefined,
  ) {}
}

export class Namespace extends Instance {
  constructor(readonly fields: Map<string, Value>) {
    super('Namespace', undefined, (name) => fields.get(name));
  }
}

export const isNumber = (value: Value): value is boolean | bigint | number =>
  ['boolean', 'bigint', 'number'].includes(typeof value);

export const isHashable = (value: Value): boolean =>
  value instanceof Series
    ? value.isIndexed && value.items.every(isHashable)
    : !(Array.isArray(value) || value instanceof Dict);

/** Equal for the keys that Python takes for the same, such as 1, 1.0 and True. */
export function hashOf(value: Value): string {
  spend();
  if (value instanceof Str) return `'${value.text}`;
  if (value === null || value instanceof Undefined) return typeOf(value);
  if (isNumber(value)) return String(typeof value === 'number' && !Number.isInteger(value) ? value : BigInt(value));
  if (value instanceof Series && value.type === 'tuple')
    return `(${value.items
      .map(hashOf)
      .map((hash) => `${hash.length} ${hash}`)
      .join()})`;
  return Array.isArray(value) || value instanceof Dict
    ? raise(`unhashable type: '${typeOf(value)}'`)
    : unmodelled(`a ${typeOf(value)} as a key`);
}

export function typeOf(value: Value): string {
  if (value === null) return 'NoneType';
  if (isNumber(value)) return typeof value === 'boolean' ? 'bool' : typeof value === 'bigint' ? 'int' : 'float';
  if (value instanceof Series || value instanceof Instance) return value.type;
  if (value instanceof Str) return 'str';
  return Array.isArray(value)
    ? 'list'
    : value instanceof Dict
      ? 'dict'
      : value instanceof OneShot
        ? 'generator'
        : 'Undefined';
}

export function isTrue(value: Value): boolean {
  if (value === null || value instanceof Undefined) return false;
  if (isNumber(value)) return Number(value) !== 0;
  if (value instanceof Str) return value.text !== '';
  return value instanceof OneShot || value instanceof Instance || lengthOf(value) > 0;
}

export function lengthOf(value: Value): number {
  if (Array.isArray(value)) return value.length;
  if (value instanceof Str) return (spendOnText(value.text.length), codePoints(value.text));
  if (value instanceof Series) return value.items.length;
  if (value instanceof Dict) return value.size;
  if (value instanceof Undefined) return 0;
  return typeOf(value) === 'LoopContext'
    ? unmodelled('the length of loop')
    : raise(`object of type '${typeOf(value)}' has no len()`);
}

export const isIterable = (value: Value): boolean =>
  !(value === null || isNumber(value) || (value instanceof Instance && value.type !== 'LoopContext'));

/** Leaving a loop early leaves a generator's other items in it. */
export function iterate(value: Value): Iterable<Value> {
  if (!(value instanceof OneShot)) return listOf(value);
  return { [Symbol.iterator]: () => ({ next: () => (spend(), value.iterator.next()) }) };
}

export function listOf(value: Value): Value[] {
  if (value instanceof OneShot) return [...iterate(value)];
  if (value instanceof Str) return value.characters.map((character) => new Str(character));
  if (value instanceof Dict) return value.entries.map(([key]) => key);
  if (value instanceof Undefined) return [];
  const items = Array.isArray(value) ? value : value instanceof Series ? value.items : undefined;
  if (!items)
    return isIterable(value) ? unmodelled('loop as a sequence') : raise(`'${typeOf(value)}' object is not iterable`);
  spend(items.length / 8);
  return items;
}

export const asText = (value: Value | undefined): string =>
  value instanceof Str ? value.text : raise(`must be str, not ${typeOf(value ?? null)}`);

export const asInteger = (value: Value | undefined): number =>
  typeof value === 'bigint' || typeof value === 'boolean'
    ? Number(value)
    : raise(`'${typeOf(value ?? null)}' object cannot be interpreted as an integer`);

/** The arguments in the order of `signature`, such as "old new count?". One that is left out is `undefined`. */
export function bind(name: string, signature: string, { positional, named }: Call): (Value | undefined)[] {
  const parameters = signature.split(' ').filter(Boolean);
  const names = parameters.map((parameter) => parameter.replace('?', ''));
  if (positional.length > names.length) raise(`${name}() takes at most ${count(names.length, 'argument')}`);
  for (const key of named.keys())
    if (names.indexOf(key) < positional.length) raise(`${name}() got an unexpected argument '${key}'`);
  return parameters.map((parameter, index) => {
    const value = index < positional.length ? positional[index] : named.get(parameter.replace('?', ''));
    return value === undefined && !parameter.endsWith('?')
      ? raise(`${name}() is missing its argument '${parameter}'`)
      : value;
  });
}

/** A filter, a test or a method. */
export type Builtin<Self = Value> = (self: Self, call: Call, name: string) => Value;

export const taking =
  <Self = Value>(signature: string, run: (self: Self, ...args: (Value | undefined)[]) => Value): Builtin<Self> =>
  (self, call, name) =>
    run(self, ...bind(name, signature, call));
