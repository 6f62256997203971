import { codePointOf } from './utf8';

const NAMED_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const LONGEST_QUOTE = 80;

/** Spells out every character that would be invisible, or that a terminal would obey. */
export const visible = (text: string): string =>
  text.replace(UNSEEN, (character) => {
    if (character === ' ') return character;
    const hex = codePointOf(character).toString(16).toUpperCase();
    return NAMED_ESCAPES[character] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`);
  });

export const shorten = (text: string, length = LONGEST_QUOTE): string =>
  text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…` : text;

/** A user's text as it stands in a message. */
export function quote(text: string): string {
  const mark = text.includes('"') && !text.includes("'") ? "'" : '"';
  return mark + visible(shorten(text)) + mark;
}

/** A user's text where it stands without quotes: spaces at its edges are shown as `␣`. */
export const bare = (text: string, length = LONGEST_QUOTE): string =>
  visible(shorten(text, length)).replace(/^ +| +$/g, (spaces) => '␣'.repeat(spaces.length));

export const grouped = (number: number): string => String(number).replace(/\B(?=(\d{3})+$)/g, ',');

export const count = (number: number, one: string, many = `${one}s`): string =>
  `${grouped(number)} ${number === 1 ? one : many}`;

export function list(items: readonly string[], most = 4): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${grouped(items.length - most + 1)} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export const idRange = (first: number, last: number): string =>
  first === last ? `ID ${first}` : `IDs ${first} to ${last}`;

/** A sentence on how many others share a finding, or nothing. */
export const likewise = (others: number, one: string, many?: string): string =>
  others > 0 ? ` The same holds for ${count(others, `more ${one}`, many && `more ${many}`)}.` : '';

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A line for each item; of a long list the first few, and one that counts the rest. */
export function summedUp<T>(
  items: readonly T[],
  line: (item: T) => string,
  rest: (more: number, last: T) => string,
  most = 6,
): string[] {
  const last = items.length > most ? items.at(-1) : undefined;
  return last === undefined
    ? items.map(line)
    : [...items.slice(0, most - 1).map(line), rest(items.length - most + 1, last)];
}

/** An editor's input box cannot hold a line break, so there it is written as in a string. */
export const escaped = (text: string): string => text.replace(/[\n\r\t\\]/g, (one) => JSON.stringify(one).slice(1, -1));

export const unescaped = (typed: string): string =>
  typed.replace(/\\[nrt\\]/g, (escape) => JSON.parse(`"${escape}"`) as string);
