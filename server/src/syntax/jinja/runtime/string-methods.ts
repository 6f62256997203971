import { isSpace, SPACE } from '../literals';
import { raise, spend, unmodelled } from './failure';
import { toStr } from './printing';
import { codePoints, Str } from './str';
import {
  asInteger,
  asText,
  type Builtin,
  type Call,
  isTrue,
  listOf,
  taking,
  tupleOf,
  typeOf,
  type Value,
} from './values';

const WORDS = new RegExp(`[^${SPACE}]+`, 'g');
// eslint-disable-next-line no-control-regex -- Python ends lines at these too
const LINES = /[^]*?(\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]|$)/g;

const isGiven = (value: Value | undefined): value is NonNullable<Value> => value !== undefined && value !== null;

export function strip(self: Str, characters: Value | undefined, sides = 'lr'): Str {
  const set = isGiven(characters) ? asText(characters) : undefined;
  if (set !== undefined && codePoints(set) < set.length) unmodelled('strip() of characters past U+FFFF');
  const goes = (at: number) => (set === undefined ? isSpace(self.text.charAt(at)) : set.includes(self.text.charAt(at)));
  let start = 0;
  let end = self.text.length;
  while (sides.includes('l') && start < end && goes(start)) start++;
  while (sides.includes('r') && end > start && goes(end - 1)) end--;
  return self.slice(start, end);
}

/** Where `part` stands, without overlaps. */
function occurrences(text: string, part: string, most: number, fromEnd = false): number[] {
  const found: number[] = [];
  const next = (last: number | undefined) =>
    fromEnd
      ? (last ?? text.length) < part.length
        ? -1
        : text.lastIndexOf(part, (last ?? text.length) - part.length)
      : text.indexOf(part, last === undefined ? 0 : last + part.length);
  for (let at = next(undefined); at >= 0 && found.length !== most; at = next(at)) {
    spend();
    found.push(at);
  }
  return fromEnd ? found.reverse() : found;
}

function split(self: Str, separator: Value | undefined, limit: Value = -1n, fromEnd = false): Str[] {
  const most = asInteger(limit);
  if (!isGiven(separator)) {
    const words = [...self.text.matchAll(WORDS)].map(({ 0: word, index }) => ({
      start: index,
      end: index + word.length,
    }));
    const [nearest] = most < 0 ? [] : (fromEnd ? words.toReversed() : words).slice(most);
    const kept = !nearest
      ? words
      : fromEnd
        ? [{ start: 0, end: nearest.end }, ...words.slice(words.length - most)]
        : [...words.slice(0, most), { start: nearest.start, end: self.text.length }];
    return kept.map(({ start, end }) => self.slice(start, end));
  }
  const part = asText(separator) || raise('empty separator');
  const found = occurrences(self.text, part, most, fromEnd);
  return [-part.length, ...found].map((at, index) => self.slice(at + part.length, found[index]));
}

export function splitLines(self: Str, keepsEnds: boolean): Str[] {
  return [...self.text.matchAll(LINES)]
    .filter(([line]) => line !== '')
    .map(({ 0: line, 1: ending = '', index }) =>
      self.slice(index, index + line.length - (keepsEnds ? 0 : ending.length)),
    );
}

export function joinWith(separator: Str, parts: Str[]): Str {
  spend(parts.length);
  return Str.join(parts.flatMap((part, index) => (index ? [separator, part] : [part])));
}

export function replaceIn(self: Str, old: Value | undefined, now: Value | undefined, limit: Value = -1n): Str {
  asText(now);
  if (asText(old) === '') unmodelled('replace() of an empty string');
  return joinWith(now as Str, split(self, old, limit));
}

function partition(self: Str, separator: Value | undefined, fromEnd: boolean): Value {
  const middle = separator instanceof Str ? separator : new Str(asText(separator));
  const [before, after] = split(self, middle, 1n, fromEnd);
  const empty = new Str('');
  if (before && after) return tupleOf(before, middle, after);
  return fromEnd ? tupleOf(empty, empty, self) : tupleOf(self, empty, empty);
}

/** A method whose further arguments, a start and an end, are not modelled. */
const searching = (run: (text: string, part: Value) => Value) =>
  taking<Str>('part start? end?', ({ text }, part, start) =>
    start === undefined ? run(text, part as Value) : unmodelled('a search from a position'),
  );

const anyOf = (parts: Value, passes: (part: string) => boolean): boolean =>
  (typeOf(parts) === 'tuple' ? listOf(parts) : [parts]).some((part) => passes(asText(part)));

const finding = (method: 'indexOf' | 'lastIndexOf', raises: boolean) =>
  searching((text, part) => {
    const at = text[method](asText(part));
    return at >= 0 ? BigInt(codePoints(text.slice(0, at))) : raises ? raise('substring not found') : -1n;
  });

/** Beyond these letters, title case is not always upper case. */
export function withCapitals(self: Str, words: RegExp): Str {
  if (/[^\P{Cased}A-Za-zÀ-Þà-ÿЀ-џ]/u.test(self.text)) unmodelled('capitals of rare letters');
  return self.withText(self.text.replace(words, (word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase()));
}

function format(self: Str, { positional, named }: Call): Str {
  if (!/^([^{}]|{{|}}|{\w*})*$/.test(self.text) || (/{}/.test(self.text) && /{\d/.test(self.text)))
    unmodelled('this format string');
  let next = 0;
  const text = self.text.replace(/{{|}}|{(\w*)}/g, (whole, field: string | undefined) => {
    if (field === undefined) return whole.charAt(0);
    const value = /^\d*$/.test(field) ? positional[field === '' ? next++ : Number(field)] : named.get(field);
    return value === undefined ? raise(`format() has no value for {${field}}`) : toStr(value).text;
  });
  return self.withText(text);
}

const matching = (pattern: RegExp) => taking<Str>('', ({ text }) => pattern.test(text));

/** A method of strings as a filter or a test, which takes any value for its text. */
export const onText =
  (method: Builtin<Str>): Builtin =>
  (value, call, name) =>
    method(toStr(value), call, name);

export const STRING_METHODS = {
  strip: taking('characters?', (self, characters) => strip(self, characters)),
  lstrip: taking('characters?', (self, characters) => strip(self, characters, 'l')),
  rstrip: taking('characters?', (self, characters) => strip(self, characters, 'r')),
  split: taking('sep? maxsplit?', (self, separator, limit) => split(self, separator, limit)),
  rsplit: taking('sep? maxsplit?', (self, separator, limit) => split(self, separator, limit, true)),
  splitlines: taking('keepends?', (self, keepsEnds = false) => splitLines(self, isTrue(keepsEnds))),
  partition: taking('separator', (self, separator) => partition(self, separator, false)),
  rpartition: taking('separator', (self, separator) => partition(self, separator, true)),
  replace: taking('old new limit?', replaceIn),
  join: taking('items', (self, items) =>
    joinWith(
      self,
      listOf(items as Value).map((item) => (asText(item), item as Str)),
    ),
  ),
  format,
  startswith: searching((text, parts) => anyOf(parts, (part) => text.startsWith(part))),
  endswith: searching((text, parts) => anyOf(parts, (part) => text.endsWith(part))),
  find: finding('indexOf', false),
  rfind: finding('lastIndexOf', false),
  index: finding('indexOf', true),
  rindex: finding('lastIndexOf', true),
  count: searching((text, part) =>
    BigInt(asText(part) ? occurrences(text, asText(part), -1).length : codePoints(text) + 1),
  ),
  removeprefix: taking('prefix', (self, part) =>
    self.text.startsWith(asText(part)) ? self.slice(asText(part).length) : self,
  ),
  removesuffix: taking('suffix', (self, part) =>
    self.text.endsWith(asText(part)) ? self.slice(0, self.text.length - asText(part).length) : self,
  ),
  lower: taking('', (self) => self.withText(self.text.toLowerCase())),
  upper: taking('', (self) => self.withText(self.text.toUpperCase())),
  capitalize: taking('', (self) => withCapitals(self, /[^]+/g)),
  title: taking('', (self) => withCapitals(self, /\p{Cased}+/gu)),
  isspace: matching(new RegExp(`^[${SPACE}]+$`)),
  isalpha: matching(/^\p{L}+$/u),
  isalnum: matching(/^[\p{L}\p{N}]+$/u),
  isdigit: taking('', ({ text }) =>
    /\p{No}/u.test(text) ? unmodelled('isdigit() of rare digits') : /^\p{Nd}+$/u.test(text),
  ),
  islower: matching(/^(?=[^]*\p{Lowercase})[^\p{Uppercase}\p{Lt}]*$/u),
  isupper: matching(/^(?=[^]*\p{Uppercase})[^\p{Lowercase}\p{Lt}]*$/u),
} satisfies Record<string, Builtin<Str>>;
