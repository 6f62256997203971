// Python's str, repr and json.dumps.
import { codePointOf } from '../../../text/utf8';
import { hexEscape } from '../literals';
import { Failure, raise, spend, spendOnText, unmodelled } from './failure';
import { Str } from './str';
import { Dict, isNumber, listOf, Series, typeOf, Undefined, type Value } from './values';

export const toStr = (value: Value): Str =>
  value instanceof Str ? value : new Str(value instanceof Undefined ? '' : repr(value));

const HTML: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', "'": '&#39;', '"': '&#34;' };

export function toMarkup(value: Value): Str {
  const given = toStr(value);
  if (given.isMarkup) return given;
  const { text, runs } = given.withText(given.text.replace(/[&<>'"]/g, (character) => HTML[character] ?? character));
  return new Str(text, runs, true);
}

function joined(parts: Iterable<string>, separator: string): string {
  const text = [...parts].join(separator);
  spendOnText(text.length);
  return text;
}

export function repr(value: Value): string {
  spend();
  const all = (items: Value[]) => joined(items.map(repr), ', ');
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') return floatText(value);
  if (value instanceof Str) return value.isMarkup ? `Markup(${quoted(value.text)})` : quoted(value.text);
  if (Array.isArray(value)) return `[${all(value)}]`;
  if (value instanceof Dict)
    return `{${joined(
      value.entries.map(([key, item]) => `${repr(key)}: ${repr(item)}`),
      ', ',
    )}}`;
  if (value instanceof Undefined) return 'Undefined';
  if (!(value instanceof Series) || value.type === 'range') return unmodelled(`the printed form of a ${typeOf(value)}`);
  return value.type === 'tuple'
    ? `(${all(value.items)}${value.items.length === 1 ? ',' : ''})`
    : `${value.type}([${all(value.items)}])`;
}

const SHORT_ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t', ' ': ' ' };

function quoted(text: string): string {
  spendOnText(text.length);
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(
    /[\\\p{C}\p{Z}]/gu,
    (character) => SHORT_ESCAPES[character] ?? hexEscape(codePointOf(character)),
  );
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (Math.abs(value) >= 1e16 || Math.abs(value) < 1e-4) return value.toExponential().replace(/(e.)(\d)$/, '$10$2');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export interface JsonStyle {
  asciiOnly: boolean;
  indent: string | undefined;
  /** Between items, and after a key. */
  separators: [string, string];
  order: (entries: [Value, Value][]) => [Value, Value][];
}

export function dumps(value: Value, style: JsonStyle, lead = '\n'): string {
  spend();
  if (value instanceof Str) return jsonString(value.text, style.asciiOnly);
  if (typeof value === 'number') return Number.isFinite(value) ? floatText(value) : String(value);
  if (value === null || isNumber(value)) return String(value);

  const {
    indent,
    separators: [comma, colon],
  } = style;
  const inner = lead + (indent ?? '');
  const wrapped = (open: string, parts: string[], close: string) =>
    indent === undefined || parts.length === 0
      ? open + joined(parts, comma) + close
      : open + inner + joined(parts, comma + inner) + lead + close;
  const keyOf = (key: Value) =>
    key instanceof Str
      ? dumps(key, style)
      : key === null || isNumber(key)
        ? `"${dumps(key, style)}"`
        : raise(`keys must be str, int, float, bool or None, not ${typeOf(key)}`);
  if (value instanceof Dict)
    return wrapped(
      '{',
      style.order(value.entries).map(([key, item]) => keyOf(key) + colon + dumps(item, style, inner)),
      '}',
    );
  if (Array.isArray(value) || typeOf(value) === 'tuple')
    return wrapped(
      '[',
      listOf(value).map((item) => dumps(item, style, inner)),
      ']',
    );
  throw new Failure(
    'raises',
    `Object of type ${typeOf(value)} is not JSON serializable`,
    value instanceof Undefined ? value.variable : undefined,
  );
}

function jsonString(text: string, asciiOnly: boolean): string {
  spendOnText(text.length);
  if (!text.isWellFormed() && !asciiOnly) unmodelled('half a character in JSON');
  const json = JSON.stringify(text);
  return asciiOnly
    ? json.replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    : json;
}
