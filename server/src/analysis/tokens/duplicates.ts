import type { Folder } from '../../folder/folder';
import { entriesByContent, entriesById } from '../../folder/table-index';
import { listsIn } from '../../formats/facts';
import type { Declaration, NameMention, TokenTable } from '../../formats/mention';
import type { Vocabulary } from '../../formats/vocabulary';
import { groupBy, neighbours, type NonEmpty } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { vocabularyOf } from './ids';

export interface Duplicate<T extends NameMention = Declaration> {
  /** How messages name the table or list. */
  label: string;
  first: T;
  again: T;
}

/** A vocabulary may repeat itself a million times, and its entries are costly to locate. */
const MOST_IN_VOCABULARY = 200;

const pairs = <T extends NameMention>(label: string, groups: Iterable<NonEmpty<T>>): Duplicate<T>[] =>
  [...groups]
    .filter((group) => group.length > 1)
    .flatMap(([first, ...rest]) => rest.map((again) => ({ label, first, again })));

const repeatedTexts = memoize((table: TokenTable) => pairs(table.label, entriesByContent(table).values()));
const repeatedIds = memoize((table: TokenTable) => {
  const ascends = table.entries.every(({ id }, line, all) => id < (all[line + 1]?.id ?? Infinity));
  return ascends ? [] : pairs(table.label, entriesById(table).values());
});

function inVocabulary(vocabulary: Vocabulary | undefined, field: 'repeatedTexts' | 'repeatedIds'): Duplicate[] {
  if (!vocabulary || vocabulary.format === 'sentencepiece') return [];
  const positions = vocabulary[field].slice(0, 2 * MOST_IN_VOCABULARY);
  const entries = positions.map((entry) => vocabulary.declarationAt(entry));
  return neighbours(entries)
    .flatMap(([first, again], index) => (index % 2 ? [] : [{ label: vocabulary.label, first, again }]))
    .filter(({ again }) => again.content !== '' || vocabulary.format === 'json');
}

export const duplicatesOf = memoize((folder: Folder) => {
  const vocabulary = vocabularyOf(folder);
  const lists = folder.documents.flatMap(({ facts }) => listsIn(facts));
  const texts = folder.tables.flatMap(repeatedTexts);
  const ids = folder.tables.flatMap(repeatedIds);
  const uncounted = (field: 'repeatedTexts' | 'repeatedIds') =>
    Math.max(0, (vocabulary?.[field].length ?? 0) / 2 - MOST_IN_VOCABULARY);
  return {
    texts: [...texts, ...inVocabulary(vocabulary, 'repeatedTexts')],
    ids: [
      ...ids.filter(({ first, again }) => first.content !== again.content),
      ...inVocabulary(vocabulary, 'repeatedIds'),
    ],
    listed: lists.flatMap(({ key, tokens }) => pairs(key, groupBy(tokens, ({ content }) => content).values())),
    /** How many more the vocabulary has than are listed here. */
    more: { texts: uncounted('repeatedTexts'), ids: uncounted('repeatedIds') },
  };
});

/** The texts that a repeated text or ID involves. */
export const duplicatedTokens = memoize((folder: Folder): Set<string> => {
  const { texts, ids } = duplicatesOf(folder);
  return new Set([...texts, ...ids].flatMap(({ first, again }) => [first.content, again.content]));
});
