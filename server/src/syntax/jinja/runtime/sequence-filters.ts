import { itemOf, sliceOf } from './access';
import { calculate } from './arithmetic';
import { order } from './comparing';
import { raise, spend, unmodelled } from './failure';
import { toStr } from './printing';
import { Str } from './str';
import { joinWith } from './string-methods';
import { applyTest } from './tests';
import {
  asText,
  bind,
  Dict,
  hashOf,
  isTrue,
  iterate,
  lengthOf,
  listOf,
  OneShot,
  taking,
  tupleOf,
  typeOf,
  Undefined,
  type Builtin,
  type Call,
  type Value,
} from './values';

const lazily = (generate: () => Iterator<Value>): OneShot => new OneShot(generate());

/** An item's part at a path such as `function.name`. */
function partAt(item: Value, path: Value | undefined, fallback: Value = null): Value {
  if (path === undefined || path === null) return item;
  const steps =
    path instanceof Str
      ? path.text.split('.').map((step) => (/^\d+$/.test(step) ? BigInt(step) : new Str(step)))
      : [path];
  return steps.reduce<Value>((object, step) => {
    const part = itemOf(object, step);
    return part instanceof Undefined && fallback !== null ? fallback : part;
  }, item);
}

function sortKey(item: Value, isCaseSensitive: Value = false, path?: Value): Value {
  const key = partAt(item, path);
  return key instanceof Str && !isTrue(isCaseSensitive) ? key.withText(key.text.toLowerCase()) : key;
}

export function sortedBy<T>(items: T[], keyOf: (item: T) => Value, isReversed: Value = false): T[] {
  const direction = isTrue(isReversed) ? -1 : 1;
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  return keyed.sort((a, b) => (spend(), direction * order(a.key, b.key))).map(({ item }) => item);
}

const selecting =
  (keeps: boolean, byAttribute: boolean): Builtin =>
  (items, { positional, named }) =>
    lazily(function* () {
      if (!isTrue(items)) return;
      if (byAttribute && positional.length === 0) raise('Missing parameter for attribute name');
      const [test, ...rest] = positional.slice(Number(byAttribute));
      for (const item of iterate(items)) {
        const value = byAttribute ? partAt(item, positional[0]) : item;
        if (isTrue(test === undefined ? value : applyTest(asText(test), value, { positional: rest, named })) === keeps)
          yield item;
      }
    });

export const mapping =
  (apply: (name: string, value: Value, call: Call) => Value): Builtin =>
  (items, call) =>
    lazily(function* () {
      if (!isTrue(items)) return;
      const [filter, ...positional] = call.positional;
      const [path, fallback] = filter === undefined ? bind('map', 'attribute default?', call) : [];
      for (const item of iterate(items))
        yield filter === undefined
          ? partAt(item, path, fallback)
          : apply(asText(filter), item, { ...call, positional });
    });

const extreme = (sign: number): Builtin =>
  taking('case_sensitive? attribute?', (items, isCaseSensitive, path) => {
    const keyed = listOf(items).map((item) => ({ item, key: sortKey(item, isCaseSensitive, path) }));
    if (keyed.length === 0) return new Undefined('No aggregated item, sequence was empty');
    return keyed.reduce((best, next) => (sign * order(next.key, best.key) > 0 ? next : best)).item;
  });

export const SEQUENCE_FILTERS: Record<string, Builtin> = {
  length: taking('', (items) => BigInt(lengthOf(items))),
  count: taking('', (items) => BigInt(lengthOf(items))),
  list: taking('', listOf),
  first: taking('', (items) => {
    for (const item of iterate(items)) return item;
    return new Undefined('No first item, sequence was empty');
  }),
  last: taking('', (items) => {
    if (items instanceof OneShot) raise("'generator' object is not reversible");
    const all = listOf(items);
    return all.length ? (all.at(-1) as Value) : new Undefined('No last item, sequence was empty');
  }),
  reverse: taking('', (items) => {
    if (items instanceof Str) return sliceOf(items, [null, null, -1n]);
    const reversed = listOf(items).toReversed();
    return items instanceof OneShot ? reversed : new OneShot(reversed.values());
  }),
  join: taking('d? attribute?', (items, separator = new Str(''), path) =>
    joinWith(
      toStr(separator),
      listOf(items).map((item) => toStr(partAt(item, path))),
    ),
  ),
  items: taking('', (dict) =>
    lazily(function* () {
      if (dict instanceof Dict) yield* dict.entries.map((entry) => tupleOf(...entry));
      else if (!(dict instanceof Undefined)) raise('Can only get item pairs from a mapping');
    }),
  ),
  dictsort: taking('case_sensitive? by? reverse?', (dict, isCaseSensitive, by = new Str('key'), isReversed) => {
    const side = ['key', 'value'].indexOf(asText(by));
    if (!(dict instanceof Dict) || side < 0)
      return raise(`'${typeOf(dict)}' object cannot be sorted by '${asText(by)}'`);
    return sortedBy(dict.entries, (entry) => sortKey(entry[side] as Value, isCaseSensitive), isReversed).map((entry) =>
      tupleOf(...entry),
    );
  }),
  sort: taking('reverse? case_sensitive? attribute?', (items, isReversed, isCaseSensitive, paths) => {
    const each = paths instanceof Str ? paths.text.split(',').map((path) => new Str(path)) : [paths];
    return sortedBy(listOf(items), (item) => each.map((path) => sortKey(item, isCaseSensitive, path)), isReversed);
  }),
  unique: taking('case_sensitive? attribute?', (items, isCaseSensitive, path) =>
    lazily(function* () {
      const seen = new Set<string>();
      for (const item of iterate(items))
        if (seen.size < seen.add(hashOf(sortKey(item, isCaseSensitive, path))).size) yield item;
    }),
  ),
  sum: taking('attribute? start?', (items, path, start = 0n) => {
    const parts = listOf(items).map((item) => partAt(item, path));
    if (start instanceof Str) raise("sum() can't sum strings");
    return parts.some((part) => typeof part === 'number')
      ? unmodelled('a sum of floats')
      : parts.reduce((sum, part) => calculate('+', sum, part), start);
  }),
  min: extreme(-1),
  max: extreme(1),
  select: selecting(true, false),
  reject: selecting(false, false),
  selectattr: selecting(true, true),
  rejectattr: selecting(false, true),
};
