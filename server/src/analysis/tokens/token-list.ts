import type { Folder } from '../../folder/folder';
import { slotsOf } from '../../folder/slots';
import type { Vocabulary } from '../../formats/vocabulary';
import type { Load } from '../../loaders/load';
import { loadsOf } from '../../loaders/loads';
import { BYTE_ALPHABET } from '../../text/byte-level';
import { itemAt, memoize, present } from '../../text/collections';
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

/** The tokens that are not the vocabulary's own, and the rows of those that are. */
const partsOf = memoize((folder: Folder): { vocabulary?: Vocabulary; rows: Int32Array; beyond: Entry[] } => {
  const { known, added, vocabulary = anyVocabulary(folder) } = loadsOf(folder).shown;
  const all = new Int32Array(vocabulary?.rows.count ?? 0).map((_, row) => row);
  const rows =
    !known || !vocabulary || added.base === vocabulary
      ? all
      : all.filter((row) => added.base?.idOf(vocabulary.contentAt(row)) === vocabulary.idAt(row));

  const declared = new Set(slotsOf(folder).map(({ content }) => content));
  const others = known
    ? added.tokens.values()
    : [...slotsOf(folder), ...added.tokens.values().filter(({ content }) => !declared.has(content))];
  const beyond = others
    .filter(({ content, id }) => id === undefined || vocabulary?.idOf(content) !== id)
    .map(({ content, id }) => ({ content, id }));
  return { vocabulary, rows, beyond };
});

/** A key is a row of the vocabulary, or the complement of an index among the tokens beyond it. */
function listOf(folder: Folder, keys: number[]): TokenList {
  const { vocabulary, beyond } = partsOf(folder);
  const entryAt = (key: number) =>
    vocabulary && key >= 0 ? { content: vocabulary.contentAt(key), id: vocabulary.idAt(key) } : itemAt(beyond, ~key);
  return { length: keys.length, slice: (start, end) => keys.slice(start, end).map(entryAt) };
}

const keysById = memoize((folder: Folder): number[] => {
  const { vocabulary, rows, beyond } = partsOf(folder);
  const idAt = (key: number) =>
    key < 0 ? (itemAt(beyond, ~key).id ?? Number.MAX_SAFE_INTEGER) : present(vocabulary).idAt(key);
  return Array.from(rows)
    .concat(beyond.map((_, index) => ~index))
    .sort((a, b) => idAt(a) - idAt(b));
});

/** Every token, by the ID that it loads at; where that is unknown, by the written one. */
export const allTokens = (folder: Folder): TokenList => listOf(folder, keysById(folder));

function keysAmong(folder: Folder, contents: Set<string>): number[] {
  const { vocabulary, beyond } = partsOf(folder);
  const rows = new Set([...contents].map((content) => vocabulary?.rowOf(content)));
  return keysById(folder).filter((key) => (key < 0 ? contents.has(itemAt(beyond, ~key).content) : rows.has(key)));
}

const escapeForPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** The tokens with this ID or this text first, then those that hold the text, in any letter case. A space also finds `Ġ` and `▁`, and `\n` a line break. */
export function searchTokens(folder: Folder, query: string, among?: Set<string>): TokenList {
  const keys = among ? keysAmong(folder, among) : keysById(folder);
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
  const { vocabulary, beyond } = partsOf(folder);
  const texts = vocabulary?.rows.pool.texts() ?? [];
  const byId: number[] = [];
  const exact: number[] = [];
  const sameCase: number[] = [];
  const others: number[] = [];
  for (const key of keys) {
    const content = key < 0 ? itemAt(beyond, ~key).content : itemAt(texts, present(vocabulary).rows.first(key));
    if ((key < 0 ? itemAt(beyond, ~key).id : present(vocabulary).idAt(key)) === id) byId.push(key);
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
