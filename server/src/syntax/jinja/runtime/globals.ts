import { Failure, raise, spend, unmodelled } from './failure';
import { toStr } from './printing';
import { Str } from './str';
import {
  asInteger,
  asText,
  bind,
  type Call,
  Dict,
  Instance,
  listOf,
  Namespace,
  Series,
  Undefined,
  type Value,
} from './values';

/** The sandbox's own bound. */
const LONGEST_RANGE = 100_000;

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

function range({ positional, named }: Call): Series {
  if (named.size > 0 || positional.length < 1 || positional.length > 3) raise('range() takes one to three numbers');
  const [start = 0, stop = 0, step = 1] = (positional.length === 1 ? [0n, ...positional] : positional).map(asInteger);
  if (step === 0) raise('range() arg 3 must not be zero');
  if (![start, stop].every(Number.isSafeInteger)) unmodelled('a huge number');
  const length = Math.max(0, Math.ceil((stop - start) / step));
  if (length > LONGEST_RANGE) raise(`Range too big. The sandbox blocks ranges larger than ${LONGEST_RANGE}`);
  spend(length);
  return new Series(
    'range',
    Array.from({ length }, (_, index) => BigInt(start + index * step)),
  );
}

function dictOf({ positional: [first = [], ...more], named }: Call): Dict {
  if (more.length) raise('dict expected at most 1 argument');
  if (first instanceof Undefined) first.fail();
  const pairs = first instanceof Dict ? first.entries : listOf(first).map(listOf);
  if (pairs.some((pair) => pair.length !== 2)) raise('a dictionary needs pairs');
  return new Dict([
    ...(pairs as [Value, Value][]),
    ...[...named].map(([key, value]) => [new Str(key), value] as const),
  ]);
}

function strftime(now: Date, format: string): string {
  const month = MONTHS[now.getMonth()] ?? '';
  const day = DAYS[now.getDay()] ?? '';
  const hour = now.getHours();
  const numbers: Record<string, number> = {
    Y: now.getFullYear(),
    y: now.getFullYear() % 100,
    m: now.getMonth() + 1,
    d: now.getDate(),
    H: hour,
    I: hour % 12 || 12,
    M: now.getMinutes(),
    S: now.getSeconds(),
  };
  const names: Record<string, string> = {
    B: month,
    b: month.slice(0, 3),
    A: day,
    a: day.slice(0, 3),
    p: hour < 12 ? 'AM' : 'PM',
    '%': '%',
  };
  const spelledOut = format.replace(/%./g, (code) => ({ '%F': '%Y-%m-%d', '%T': '%H:%M:%S' })[code] ?? code);
  return spelledOut.replace(
    /%(-?)(.?)/g,
    (code, isBare: string, letter: string) =>
      names[letter] ?? numbers[letter]?.toString().padStart(isBare ? 0 : 2, '0') ?? unmodelled(`${code} in a date`),
  );
}

/** The functions that every template has. */
export function globalsAt(now: Date): Map<string, Value> {
  const functions: Record<string, (call: Call) => Value> = {
    range,
    dict: dictOf,
    namespace: (call) => new Namespace(new Map(dictOf(call).entries.map(([key, value]) => [toStr(key).text, value]))),
    strftime_now: (call) => new Str(strftime(now, asText(bind('strftime_now', 'format', call)[0]))),
    raise_exception(call) {
      throw new Failure('refuses', toStr(bind('raise_exception', 'message', call)[0] as Value).text);
    },
    cycler: () => unmodelled('cycler()'),
    joiner: () => unmodelled('joiner()'),
    lipsum: () => unmodelled('lipsum()'),
  };
  return new Map(Object.entries(functions).map(([name, call]) => [name, new Instance('function', call)]));
}
