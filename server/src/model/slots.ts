import type { Declaration } from '../formats/facts';
import type { Vocabulary } from '../formats/vocabulary';
import { groupBy, memoize } from '../text/collections';
import type { Folder } from './folder';
import { knownLoad, targetLoads } from './load';

/** A text with an ID, and every table's entry that says so. */
export interface Slot {
  content: string;
  id: number;
  declarations: [Declaration, ...Declaration[]];
}

export const slotsByContent = memoize((folder: Folder): Map<string, Slot[]> => {
  const byContent = new Map<string, Slot[]>();
  const slotOf = (declarations: Slot['declarations']): Slot => ({
    content: declarations[0].content,
    id: declarations[0].id,
    declarations,
  });
  for (const [content, all] of groupBy(
    folder.tables.flatMap(({ entries }) => entries),
    (entry) => entry.content,
  )) {
    const agree = all.every(({ id }) => id === all[0].id);
    byContent.set(content, agree ? [slotOf(all)] : [...groupBy(all, ({ id }) => id).values()].map(slotOf));
  }
  return byContent;
});

/** By ascending ID. */
export const slotsOf = memoize((folder: Folder): Slot[] => {
  const slots: Slot[] = [];
  for (const group of slotsByContent(folder).values()) for (const slot of group) slots.push(slot);
  return slots.sort((a, b) => a.id - b.id);
});

export const slotsById = memoize((folder: Folder) => groupBy(slotsOf(folder), ({ id }) => id));

/** The base vocabulary: tokenizer.json's, or else the one that a target's class reads. */
export function vocabularyOf(folder: Folder): Vocabulary | undefined {
  return folder.facts('tokenizer')?.vocabulary ?? targetLoads(folder).find((load) => load.vocabulary)?.vocabulary;
}

/** For looking tokens up: where no target's class is known to read a vocabulary, the one that lies there. */
export const anyVocabulary = (folder: Folder): Vocabulary | undefined =>
  vocabularyOf(folder) ?? folder.facts('vocabJson')?.vocabulary ?? folder.facts('vocabText')?.vocabulary;

/** No damage hides an entry of any table, so what seems to be missing really is. */
export const tablesAreWhole = (folder: Folder): boolean =>
  (['tokenizer', 'tokenizerConfig', 'addedTokens'] as const).every((kind) => {
    const facts = folder.facts(kind);
    return !facts || facts.obstacle || (facts.whole && facts.table?.complete !== false);
  });

export const writtenId = (folder: Folder, content: string): number | undefined =>
  slotsByContent(folder).get(content)?.[0]?.id ?? vocabularyOf(folder)?.idOf(content);

/** The ID that a token loads at; where that is unknown, the written one. */
export function bestId(folder: Folder, content: string): number | undefined {
  const load = knownLoad(folder);
  return load ? load.added.idOf(content) : writtenId(folder, content);
}

export function bestContent(folder: Folder, id: number): string | undefined {
  const load = knownLoad(folder);
  return load
    ? load.added.contentOf(id)
    : (slotsById(folder).get(id)?.[0].content ?? vocabularyOf(folder)?.contentOf(id));
}

export const isDefinedToken = (folder: Folder, content: string): boolean =>
  writtenId(folder, content) !== undefined || knownLoad(folder)?.added.base?.idOf(content) !== undefined;
