import { CONFIG_TABLE, type Declaration, type TokenTable } from '../formats/mention';
import { groupBy, keeper, memoize } from '../text/collections';
import type { Folder } from './folder';

/** A text with an ID, and every table's entry that says so. */
export interface Slot {
  content: string;
  id: number;
  declarations: [Declaration, ...Declaration[]];
}

const NO_TABLES = {};
const followedBy = memoize<object, (table: TokenTable) => object>(() => memoize(() => ({})));

/** One object for all folders that have the very same tables. */
const keyOfTables = memoize(({ tables }: Folder) => tables.reduce((key, table) => followedBy(key)(table), NO_TABLES));

/** For what depends on the tables alone, which most keystrokes leave as they are. */
export function fromTables<V>(compute: (folder: Folder) => V): (folder: Folder) => V {
  const keep = keeper<V>();
  return (folder) => keep(keyOfTables(folder), [], () => compute(folder));
}

const slotOf = (declarations: Slot['declarations']): Slot => ({
  content: declarations[0].content,
  id: declarations[0].id,
  declarations,
});

export const slotsByContent = fromTables((folder): Map<string, Slot[]> => {
  const byContent = new Map<string, Slot[]>();
  // A text that has several IDs is first put in one slot, and then split.
  const atOdds = new Set<Slot>();
  for (const { entries } of folder.tables)
    entries.forEach((entry) => {
      const slot = byContent.get(entry.content)?.[0];
      if (slot) slot.declarations.push(entry);
      else byContent.set(entry.content, [slotOf([entry])]);
      if (slot && slot.id !== entry.id) atOdds.add(slot);
    });
  for (const { content, declarations } of atOdds)
    byContent.set(content, [...groupBy(declarations, ({ id }) => id).values()].map(slotOf));
  return byContent;
});

/** By ascending ID. */
export const slotsOf = fromTables((folder): Slot[] => {
  const slots: Slot[] = [];
  for (const group of slotsByContent(folder).values()) for (const slot of group) slots.push(slot);
  return slots.sort((a, b) => a.id - b.id);
});

export const slotsById = fromTables((folder) => groupBy(slotsOf(folder), ({ id }) => id));

/** No fatal syntax problem hides an entry of any table, so what seems to be missing really is. */
export const tablesAreWhole = (folder: Folder): boolean =>
  (['tokenizer', 'tokenizerConfig', 'addedTokens'] as const).every((kind) => {
    const facts = folder.facts(kind);
    return !facts || facts.fileProblem || (facts.whole && facts.table?.complete !== false);
  });

/** With `added_tokens_decoder` in the config, transformers opens neither added_tokens.json nor the map. */
export const configListsTokens = (folder: Folder): boolean =>
  folder.setting('tokenizerConfig', CONFIG_TABLE) !== undefined;
