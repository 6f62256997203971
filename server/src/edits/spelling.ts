import type { NameMention } from '../formats/mention';
import { escapeJson } from '../syntax/json/splices';
import { memoize } from '../text/keeping';
import type { Edit } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { decode, encode } from '../text/utf8';
import { Refusal } from './plan';

const JSON_CHARACTER = /\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u\w{4}|\\.|[^]/giu;

const ESCAPE = /^(\\u[\da-fA-F]{4}|\\["\\/bfnrt])+$/;

const unescaped = (spelling: string): string =>
  ESCAPE.test(spelling) ? (JSON.parse(`"${spelling}"`) as string) : spelling;

/** Whether a file was saved with `ensure_ascii`: it escapes some character beyond ASCII, and holds none raw. */
const escapesNonAscii = memoize((bytes: Uint8Array): boolean => {
  return !bytes.some((byte) => byte > 0x7f) && /(?<!\\)\\u(?!00[0-7])/.test(decode(bytes));
});

export const escapeLike = (text: TextBuffer, content: string): string =>
  escapeJson(content, /[\u0080-\uffff]/.test(content) && escapesNonAscii(text.bytes));

export const escapeJinja = (content: string): string =>
  content
    .replace(/[\\'"]/g, '\\$&')
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r');

/** Writes a new name over a mention. What the two names share at either end keeps its spelling. */
export function respell(text: TextBuffer, { file, nameAt, quoting, kind }: NameMention, name: string): Edit {
  const isUnquoted = quoting[0] === undefined;
  if (isUnquoted && (kind === 'template' ? /\{[{%#]/.test(name) : /[\r\n]|\s$/.test(name))) {
    throw new Refusal(`The new name cannot be written in ${file}.`);
  }
  if (quoting[0] !== 'json') {
    const inner = quoting[0] === 'jinja' ? escapeJinja(name) : name;
    return { file, ...nameAt, text: quoting.includes('json') ? escapeLike(text, inner) : inner };
  }
  const spelt = text.slice(nameAt).match(JSON_CHARACTER) ?? [];
  const before = spelt.map(unescaped);
  const after = [...name];
  const shared = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shared && before[head] === after[head]) head++;
  while (head + tail < shared && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const bytesOf = (characters: string[]) => encode(characters.join('')).length;
  return {
    file,
    start: nameAt.start + bytesOf(spelt.slice(0, head)),
    end: nameAt.end - bytesOf(spelt.slice(spelt.length - tail)),
    text: escapeLike(text, after.slice(head, after.length - tail).join('')),
  };
}
