// Attributes, items and slices, as Jinja's immutable sandbox gives them.
import { entryOf } from '../../../text/collections';
import { equals } from './comparing';
import { raise, spend, spendOnText, unmodelled } from './failure';
import { repr } from './printing';
import { Str } from './str';
import { STRING_METHODS } from './string-methods';
import {
  asInteger,
  bind,
  type Builtin,
  Dict,
  Instance,
  isHashable,
  isNumber,
  listOf,
  Series,
  taking,
  tupleOf,
  typeOf,
  Undefined,
  type Value,
} from './values';

const pairsOf = (self: Dict): Value[] => self.entries.map((entry) => tupleOf(...entry));

const DICT_METHODS: Record<string, Builtin<Dict>> = {
  get: (self, call) => {
    if (call.named.size > 0) raise('dict.get() takes no keyword arguments');
    const [key, fallback = null] = bind('get', 'key default?', call);
    const value = self.get(key as Value);
    return value === undefined ? fallback : value;
  },
  items: taking('', (self) => new Series('dict_items', pairsOf(self))),
  keys: taking('', (self) => new Series('dict_keys', listOf(self))),
  values: taking(
    '',
    (self) =>
      new Series(
        'dict_values',
        self.entries.map(([, value]) => value),
      ),
  ),
  copy: taking('', (self) => self),
};

const SEQUENCE_METHODS: Record<string, Builtin> = {
  count: taking('value', (self, value) => BigInt(listOf(self).filter((item) => equals(item, value as Value)).length)),
  index: taking('value start? stop?', (self, value, start) => {
    const at =
      start === undefined
        ? listOf(self).findIndex((item) => equals(item, value as Value))
        : unmodelled('a search from a position');
    return at < 0 ? raise('the value is not in the list') : BigInt(at);
  }),
};

const NUMBER_ATTRIBUTES =
  'real imag numerator denominator conjugate bit_length bit_count as_integer_ratio is_integer hex fromhex to_bytes from_bytes';
/** Attributes that exist, and that we do not model. */
const UNMODELLED: Record<string, string> = {
  str: 'casefold center encode expandtabs format_map isascii isdecimal isidentifier isnumeric isprintable istitle ljust maketrans rjust swapcase translate zfill',
  dict: 'fromkeys',
  list: 'copy',
  range: 'start stop step',
  int: NUMBER_ATTRIBUTES,
  bool: NUMBER_ATTRIBUTES,
  float: NUMBER_ATTRIBUTES,
};
/** The methods that would change their object. */
const FORBIDDEN: Record<string, string> = {
  list: 'append clear extend insert pop remove reverse sort',
  dict: 'clear pop popitem setdefault update',
};

function pythonAttribute(object: Value, name: string): Value | undefined {
  if (name.startsWith('__')) unmodelled('an attribute that starts with __');
  if (object instanceof Instance) {
    // A method has no attributes but those with underscores.
    if (object.type === 'method') return undefined;
    const found = object.attribute ? object.attribute(name) : unmodelled(`an attribute of a ${object.type}`);
    return name.startsWith('_') ? undefined : found;
  }
  const type = typeOf(object);
  const bound = <Self>(self: Self, method: Builtin<Self> | undefined) =>
    method && new Instance('method', (call) => method(self, call, name));
  if (object instanceof Str && entryOf(STRING_METHODS, name)) {
    if (object.isMarkup && !/strip|with|lower|upper/.test(name)) unmodelled(`${name}() after safe or escape`);
    spendOnText(object.text.length);
    return bound(object, entryOf<Builtin<Str>>(STRING_METHODS, name));
  }
  const isIn = (table: Record<string, string>) => table[type]?.split(' ').includes(name);
  if (isIn(UNMODELLED)) unmodelled(`${type}.${name}`);
  if (isIn(FORBIDDEN)) return new Undefined(`access to attribute '${name}' of '${type}' object is unsafe`);
  if (object instanceof Dict) return bound(object, entryOf(DICT_METHODS, name));
  return itemsIfIndexed(object) ? bound(object, entryOf(SEQUENCE_METHODS, name)) : undefined;
}

const itemsIfIndexed = (object: Value): Value[] | undefined =>
  Array.isArray(object) ? object : object instanceof Series && object.isIndexed ? object.items : undefined;

const missing = (object: Value, what: string): Undefined =>
  new Undefined(`'${object === null ? 'None' : `${typeOf(object)} object`}' has no ${what}`);

/** `object.name`: an attribute, or else an item. */
export function attributeOf(object: Value, name: string): Value {
  if (object instanceof Undefined) object.fail();
  const attribute = pythonAttribute(object, name);
  const found = attribute === undefined && object instanceof Dict ? object.field(name) : attribute;
  return found === undefined ? missing(object, `attribute '${name}'`) : found;
}

/** `object[index]`: an item, or else an attribute. */
export function itemOf(object: Value, index: Value): Value {
  if (object instanceof Undefined) object.fail();
  let found = object instanceof Dict && isHashable(index) ? object.get(index) : undefined;
  if (typeof index === 'bigint' || typeof index === 'boolean') {
    const character = object instanceof Str ? object.characters.at(Number(index)) : undefined;
    if (character !== undefined) found = (object as Str).withText(character);
    else if (!(object instanceof Dict)) found = itemsIfIndexed(object)?.at(Number(index));
  }
  if (found !== undefined) return found;
  return index instanceof Str
    ? attributeOf(object, index.text)
    : missing(object, `element ${isNumber(index) ? repr(index) : `of type ${typeOf(index)}`}`);
}

export function sliceOf(object: Value, bounds: Value[]): Value {
  if (object instanceof Undefined) object.fail();
  const items: Value[] | string[] =
    object instanceof Str
      ? object.characters
      : (itemsIfIndexed(object) ?? raise(`'${typeOf(object)}' object cannot be sliced`));
  const [from, to, step = 1] = bounds.map((bound) => (bound === null ? undefined : asInteger(bound)));
  if (step === 0) raise('slice step cannot be zero');
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamped = (bound: number) => Math.min(highest, Math.max(lowest, bound < 0 ? bound + items.length : bound));
  const start = clamped(from ?? -step * Infinity);
  const stop = clamped(to ?? step * Infinity);
  const length = Math.max(0, Math.ceil((stop - start) / step));
  spend(length / 4);
  const taken = <T>(all: T[]) => Array.from({ length }, (_, index) => all[start + index * step] as T);

  if (!(object instanceof Str))
    return object instanceof Series ? new Series(object.type, taken(object.items)) : taken(items as Value[]);
  const text = taken(items as string[]).join('');
  const offset = (items as string[]).slice(0, start).join('').length;
  return step === 1 ? object.slice(offset, offset + text.length) : new Str(text, [], object.isMarkup);
}
