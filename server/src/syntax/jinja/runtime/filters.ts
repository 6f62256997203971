import { SPACE } from '../literals';
import { calculate, signed } from './arithmetic';
import { order } from './comparing';
import { raise, spendOnText, unmodelled } from './failure';
import { dumps, type JsonStyle, toMarkup, toStr } from './printing';
import { mapping, SEQUENCE_FILTERS, sortedBy } from './sequence-filters';
import { Str } from './str';
import { joinWith, onText, replaceIn, splitLines, STRING_METHODS, strip, withCapitals } from './string-methods';
import { builtinNamed } from './tests';
import {
  asText,
  type Builtin,
  type Call,
  isNumber,
  isTrue,
  listOf,
  taking,
  tupleOf,
  Undefined,
  type Value,
} from './values';

const TITLE_WORDS = new RegExp(`[^-({[<${SPACE}]+`, 'g');

const withFallback = taking('default_value? boolean?', (value, fallback = new Str(''), alsoIfFalse = false) =>
  value instanceof Undefined || (isTrue(alsoIfFalse) && !isTrue(value)) ? fallback : value,
);

const toJson = taking(
  'ensure_ascii? indent? separators? sort_keys?',
  (value, asciiOnly = false, width = null, given = null, sortsKeys = false) => {
    // json.dumps looks at no other argument for a string.
    const indent = width === null || value instanceof Str ? undefined : spaces(width);
    const separators = given === null ? [indent === undefined ? ', ' : ',', ': '] : listOf(given).map(asText);
    if (separators.length !== 2) raise('separators must be a pair');
    const order: JsonStyle['order'] = (entries) => (isTrue(sortsKeys) ? sortedBy(entries, ([key]) => key) : entries);
    return new Str(
      dumps(value, { asciiOnly: isTrue(asciiOnly), indent, separators: separators as [string, string], order }),
    );
  },
);

const spaces = (width: Value): string => asText(width instanceof Str ? width : calculate('*', new Str(' '), width));

const indentLines = taking('width? first? blank?', (value, width = 4n, first = false, blank = false) => {
  if (!(value instanceof Str))
    return value instanceof Undefined
      ? value.fail()
      : Array.isArray(value)
        ? unmodelled('indent of a list')
        : raise('indent needs a string');
  if (value.isMarkup) unmodelled('indent after safe or escape');
  const lead = new Str(spaces(width));
  const newline = new Str('\n');
  const lines = splitLines(Str.join([value, newline]), false);
  const isIndented = (line: Str, index: number) => (index === 0 ? isTrue(first) : line.text !== '' || isTrue(blank));
  return joinWith(
    newline,
    lines.map((line, index) => (isIndented(line, index) ? Str.join([lead, line]) : line)),
  );
});

/** What Python's `float()` makes of it, or nothing where that fails. */
function floatOf(value: Value): number | undefined {
  if (value instanceof Undefined) value.fail();
  if (!(value instanceof Str)) return isNumber(value) ? Number(value) : undefined;
  const { text } = strip(value, null);
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) return Number(text);
  return /^[-+]?(inf|infinity|nan|[\p{Nd}_.e+-]*\p{Nd}[\p{Nd}_.e+-]*)$/iu.test(text)
    ? unmodelled('a rare spelling of a number')
    : undefined;
}

const toInteger = taking('default? base?', (value, fallback = 0n, base) => {
  if (base !== undefined) unmodelled('int in another base');
  if (typeof value === 'bigint') return value;
  if (value instanceof Str && /^[-+]?\d{1,1000}$/.test(value.text.trim())) return BigInt(value.text.trim());
  const number = floatOf(value);
  return number === undefined
    ? fallback
    : Number.isFinite(number)
      ? BigInt(Math.trunc(number))
      : unmodelled('int of an infinite number');
});

const FILTERS: Record<string, Builtin> = {
  ...SEQUENCE_FILTERS,
  map: mapping((name, value, call) => applyFilter(name, value, call)),
  default: withFallback,
  d: withFallback,
  tojson: toJson,
  string: taking('', toStr),
  safe: taking('', (value) => new Str(toStr(value).text, toStr(value).runs, true)),
  escape: taking('', toMarkup),
  e: taking('', toMarkup),
  trim: taking('chars?', (value, characters) => strip(toStr(value), characters)),
  lower: onText(STRING_METHODS.lower),
  upper: onText(STRING_METHODS.upper),
  capitalize: onText(STRING_METHODS.capitalize),
  title: taking('', (value) => new Str(withCapitals(toStr(value), TITLE_WORDS).text)),
  replace: taking('old new count?', (value, old, now, limit) =>
    replaceIn(toStr(value), toStr(old as Value), toStr(now as Value), limit ?? undefined),
  ),
  format: (value, { positional, named }) =>
    named.size ? unmodelled('format with names') : calculate('%', toStr(value), tupleOf(...positional)),
  indent: indentLines,
  wordcount: taking('', (value) => BigInt(toStr(value).text.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0)),
  int: toInteger,
  float: taking('default?', (value, fallback = 0) => floatOf(value) ?? fallback),
  abs: taking('', (value) =>
    typeof value === 'number' ? Math.abs(value) : signed(order(value, 0n) < 0 ? '-' : '+', value),
  ),
};

export function applyFilter(name: string, value: Value, call: Call): Value {
  if (value instanceof Str) spendOnText(value.text.length);
  return builtinNamed('filter', FILTERS, name)(value, call, name);
}
