import type { Folder } from '../../folder/folder';
import { slotsOf } from '../../folder/slots';
import type { Load } from '../../loaders/load';
import { loadsOf } from '../../loaders/loads';
import { BYTE_ALPHABET } from '../../text/byte-level';
import { firstReaching } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { encode } from '../../text/utf8';
import { rowFault, type RowFault } from '../weights/rows';
import { describeToken, type TokenInfo } from './catalog';
import { decodedText } from './decoded-text';
import { anyVocabulary } from './ids';

export interface Entry {
  content: string;
  id: number | undefined;
}

export interface TokenRow extends TokenInfo {
  decoded?: string;
  rowFault?: RowFault;
}

/** Tokens in an order. A large vocabulary has no object for a token until it is asked for. */
export interface TokenList {
  length: number;
  slice(start: number, end?: number): Entry[];
}

/** Every token has a number: first the vocabulary's entries, and then those beyond it. */
interface Numbering {
  /** By the ID that it loads at; where that is unknown, by the written one. */
  keys: number[];
  keysAmong: (contents: Set<string>) => number[];
  entryAt: (key: number) => Entry;
  idAt: (key: number) => number | undefined;
  /** Quicker for all keys, as it decodes the whole vocabulary at once. */
  contents: () => (key: number) => string;
}

const numberingOf = memoize((folder: Folder): Numbering => {
  const { known, added, vocabulary = anyVocabulary(folder) } = loadsOf(folder).shown;
  const all = new Int32Array(vocabulary?.entries.count ?? 0).map((_, entry) => entry);
  const entries =
    !known || !vocabulary || added.base === vocabulary
      ? all
      : all.filter((entry) => added.base?.idOf(vocabulary.contentAt(entry)) === vocabulary.idAt(entry));

  const declared = new Set(slotsOf(folder).map(({ content }) => content));
  const others = known
    ? added.tokens.values()
    : [...slotsOf(folder), ...added.tokens.values().filter(({ content }) => !declared.has(content))];
  const beyond = others
    .filter(({ content, id }) => id === undefined || vocabulary?.idOf(content) !== id)
    .map(({ content, id }) => ({ content, id }));
  const size = vocabulary?.entries.count ?? 0;
  const entryAt = (key: number): Entry =>
    beyond[key - size] ?? { content: vocabulary?.contentAt(key) ?? '', id: vocabulary?.idAt(key) };
  const idAt = (key: number) => (key < size ? vocabulary?.idAt(key) : entryAt(key).id);
  const rank = (key: number) => idAt(key) ?? Number.MAX_SAFE_INTEGER;
  const keys = Array.from(entries)
    .concat(beyond.map((_, index) => size + index))
    .sort((a, b) => rank(a) - rank(b));
  const contents = () => {
    const texts = vocabulary?.entries.pool.texts() ?? [];
    return (key: number) =>
      (vocabulary && key < size ? texts[vocabulary.entries.first(key)] : undefined) ?? entryAt(key).content;
  };
  const keysAmong = (wanted: Set<string>) => {
    const inVocabulary = new Set([...wanted].map((content) => vocabulary?.entryOf(content)));
    return keys.filter((key) => (key < size ? inVocabulary.has(key) : wanted.has(entryAt(key).content)));
  };
  return { keys, keysAmong, entryAt, idAt, contents };
});

function listOf(folder: Folder, keys: number[]): TokenList {
  const { entryAt } = numberingOf(folder);
  return { length: keys.length, slice: (start, end) => keys.slice(start, end).map(entryAt) };
}

/** The place of an ID among all tokens, or that of the next one. */
export function placeOfId(folder: Folder, id: number): number {
  const { keys, idAt } = numberingOf(folder);
  return firstReaching(keys, (key) => (idAt(key) ?? Infinity) >= id);
}

const escapeForPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** The tokens with this ID or this text first, then those that hold the text, in any letter case. A space also finds `Ġ` and `▁`, and `\n` a line break. */
export function searchTokens(folder: Folder, query: string, among?: Set<string>): TokenList {
  const numbering = numberingOf(folder);
  const keys = among ? numbering.keysAmong(among) : numbering.keys;
  if (query === '') return listOf(folder, keys);
  const id = /^\s*(\d+|\d{1,3}(,\d{3})+)\s*$/.test(query) ? Number(query.replaceAll(',', '')) : NaN;
  const unescaped = query.replaceAll('\\n', '\n').replaceAll('\\t', '\t');
  const spellings = [query, unescaped].flatMap((text) => [text, text.replaceAll(' ', '▁'), byteSpelling(text)]);
  // A space at the edge may be a stray one, so what holds the rest is found too, and comes last.
  const wanted = [query, unescaped, query.trim() || query];
  const asText = new RegExp(
    wanted
      .flatMap((text) => [text, text.replaceAll(' ', '▁')])
      .map(escapeForPattern)
      .join('|'),
    'iu',
  );
  // Two letters that differ only in case stand for different bytes.
  const cases = wanted.flatMap((text) => [
    text,
    text.toLowerCase(),
    text.replace(/^./u, (first) => first.toUpperCase()),
  ]);
  const anyAsciiCase = (pattern: string) =>
    pattern.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
  const asBytes = new RegExp(
    [...new Set(cases.map(byteSpelling))].map(escapeForPattern).map(anyAsciiCase).join('|'),
    'u',
  );
  const contentAt = numbering.contents();
  const byId: number[] = [];
  const exact: number[] = [];
  const sameCase: number[] = [];
  const others: number[] = [];
  for (const key of keys) {
    const content = contentAt(key);
    if (numbering.idAt(key) === id) byId.push(key);
    else if (!asText.test(content) && !asBytes.test(content)) continue;
    else if (spellings.includes(content)) exact.push(key);
    else (spellings.some((spelling) => content.includes(spelling)) ? sameCase : others).push(key);
  }
  return listOf(folder, byId.concat(exact, sameCase, others));
}

const byteSpelling = (text: string): string => Array.from(encode(text), (byte) => BYTE_ALPHABET[byte]).join('');

export function describeRows(folder: Folder, entries: Entry[], load: Load = loadsOf(folder).shown): TokenRow[] {
  return entries.map(({ content }) => {
    const token = describeToken(folder, load, content);
    return {
      ...token,
      decoded: decodedText(folder, content),
      rowFault: rowFault(folder, token.id),
    };
  });
}

/** A word of the vocabulary that holds this one, with the space before it. */
export const longerWord = (folder: Folder, word: string): string | undefined =>
  searchTokens(folder, word)
    .slice(0, 40)
    .map(({ content }) => decodedText(folder, content) ?? content)
    .find((text) => /^ \p{L}+$/u.test(text) && text.includes(word) && text.trim() !== word);
