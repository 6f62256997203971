import type { Folder } from '../../folder/folder';
import { slotsOf } from '../../folder/slots';
import type { Vocabulary } from '../../formats/vocabulary';
import { loadsOf } from '../../loaders/loads';
import { BYTE_ALPHABET } from '../../text/byte-level';
import { memoize } from '../../text/collections';
import { encode } from '../../text/utf8';
import { rowState, type RowState } from '../weights/rows';
import { describeToken, type TokenInfo } from './catalog';
import { decodedText } from './decoded-text';
import { anyVocabulary } from './ids';

export interface Entry {
  content: string;
  id: number | undefined;
}

export interface TokenRow extends TokenInfo {
  decoded?: string;
  rowState?: RowState;
}

const entriesOf = memoize((vocabulary: Vocabulary): Entry[] =>
  Array.from({ length: vocabulary.rows.count }, (_, row) => ({
    content: vocabulary.contentAt(row),
    id: vocabulary.idAt(row),
  })),
);

/** Every token, by the ID that it loads at; where that is unknown, by the written one. */
export const allTokens = memoize((folder: Folder): Entry[] => {
  const { known, added, vocabulary = anyVocabulary(folder) } = loadsOf(folder).shown;
  const isBase = ({ content, id }: Entry) =>
    known ? added.base === vocabulary || added.base!.idOf(content) === id : true;
  const base = vocabulary ? entriesOf(vocabulary).filter(isBase) : [];
  const declared = new Set(slotsOf(folder).map(({ content }) => content));
  const others = known
    ? [...added.tokens.values()]
    : [...slotsOf(folder), ...[...added.tokens.values()].filter(({ content }) => !declared.has(content))];
  const beyond = others
    .filter(({ content, id }) => id === undefined || vocabulary?.idOf(content) !== id)
    .map(({ content, id }) => ({ content, id }));
  return [...base, ...beyond].sort((a, b) => (a.id ?? Number.MAX_SAFE_INTEGER) - (b.id ?? Number.MAX_SAFE_INTEGER));
});

const escapeForPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** The tokens with this ID or this text first, then those that hold the text, in any letter case. A space also finds `Ġ` and `▁`. */
export function searchTokens(folder: Folder, query: string): Entry[] {
  if (query === '') return allTokens(folder);
  const id = /^\s*(\d+|\d{1,3}(,\d{3})+)\s*$/.test(query) ? Number(query.replaceAll(',', '')) : NaN;
  const spellings = [
    query,
    query.replaceAll(' ', '▁'),
    Array.from(encode(query), (byte) => BYTE_ALPHABET[byte]).join(''),
  ];
  const anyCase = new RegExp([...new Set(spellings)].map(escapeForPattern).join('|'), 'iu');
  const [byId, exact, sameCase, otherCase]: [Entry[], Entry[], Entry[], Entry[]] = [[], [], [], []];
  for (const entry of allTokens(folder)) {
    const { content } = entry;
    if (entry.id === id) byId.push(entry);
    else if (!anyCase.test(content)) continue;
    else if (spellings.includes(content)) exact.push(entry);
    else (spellings.some((spelling) => content.includes(spelling)) ? sameCase : otherCase).push(entry);
  }
  return [...byId, ...exact, ...sameCase, ...otherCase];
}

export function describeRows(folder: Folder, entries: Entry[], load = loadsOf(folder).shown): TokenRow[] {
  return entries.map(({ content }) => {
    const token = describeToken(folder, load, content);
    return {
      ...token,
      decoded: decodedText(folder, content),
      rowState: token.id === null ? undefined : rowState(folder, token.id),
    };
  });
}
