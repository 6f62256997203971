import { Str } from '../../syntax/jinja/runtime/str';
import { Dict, type Value } from '../../syntax/jinja/runtime/values';
import { isDefined, zip } from '../../text/collections';
import { once } from '../../text/keeping';
import { readJsonValue } from '../chat/conversation';
import { type ColumnNames, columnsToRead, TOKEN_COLUMNS } from './columns';

// A record's JSON as the values that a trainer gets.

/** Python writes these for a gap in a column of numbers, and `datasets` reads them. */
const withoutNaN = (json: string): string =>
  json.replace(/"(?:[^"\\]|\\.)*"|-?\b(NaN|Infinity)\b/g, (match, word) => (word ? 'null' : match));

/** Nothing for a text that is no JSON. */
export function parseRecord(json: string): unknown {
  for (const spelling of [() => json, () => withoutNaN(json)]) {
    try {
      return JSON.parse(spelling());
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return undefined;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const DEEPEST_PLAIN = 16;

/** Nothing where JavaScript has lost what Python keeps: whether a number is whole, or the order of numeric keys. */
function plainValue(given: unknown, depth = 0): Value | undefined {
  if (typeof given === 'string') return new Str(given);
  if (given === null || typeof given === 'boolean') return given;
  if (typeof given !== 'object' || depth > DEEPEST_PLAIN) return undefined;
  const values = Object.values(given).map((item) => plainValue(item, depth + 1));
  if (!values.every(isDefined)) return undefined;
  if (Array.isArray(given)) return values;
  const keys = Object.keys(given);
  return /^\d/.test(keys[0] ?? '')
    ? undefined
    : new Dict(
        zip(
          keys.map((key) => new Str(key)),
          values,
        ),
      );
}

export type Fields = { fields: Dict; keys: string[] | undefined } | { error: string };

/** The columns that are read, under our names. `keys` are all that it has; none if it is no object. */
export function fieldsOf(json: string, renamed: ColumnNames | undefined): Fields {
  const parsed = parseRecord(json);
  const exactly = once(() => readJsonValue(withoutNaN(json)));
  if (!isObject(parsed)) {
    const read = parsed === undefined ? exactly() : undefined;
    return read && 'error' in read ? read : { fields: new Dict(), keys: undefined };
  }
  const keys = Object.keys(parsed);
  const entries: [Value, Value][] = [];
  for (const [theirs, ours] of columnsToRead(keys, renamed)) {
    let value = TOKEN_COLUMNS.includes(ours) ? null : plainValue(parsed[theirs]);
    if (value === undefined) {
      const read = exactly();
      if ('error' in read) return read;
      value = (read.value instanceof Dict ? read.value.field(theirs) : null) ?? null;
    }
    entries.push([new Str(ours), value]);
  }
  return { fields: new Dict(entries), keys };
}
