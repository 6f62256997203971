import { CONFIG_TABLE, type Declaration, type TokenTable } from '../formats/mention';
import { groupBy, type NonEmpty } from '../text/collections';
import { memoize } from '../text/keeping';
import type { Folder } from './folder';

/** A text with an ID, and every table's entry that says so. */
export interface Slot {
  content: string;
  id: number;
  declarations: NonEmpty<Declaration>;
}

const slotOf = (declarations: Slot['declarations']): Slot => ({
  content: declarations[0].content,
  id: declarations[0].id,
  declarations,
});

function groupSlots(tables: TokenTable[]): Map<string, Slot[]> {
  const byContent = new Map<string, Slot[]>();
  // A text that has several IDs is first put in one slot, and then split.
  const atOdds = new Set<Slot>();
  for (const { entries } of tables)
    entries.forEach((entry) => {
      const slot = byContent.get(entry.content)?.[0];
      if (slot) slot.declarations.push(entry);
      else byContent.set(entry.content, [slotOf([entry])]);
      if (slot && slot.id !== entry.id) atOdds.add(slot);
    });
  for (const { content, declarations } of atOdds)
    byContent.set(content, [...groupBy(declarations, ({ id }) => id).values()].map(slotOf));
  return byContent;
}

/** Every slot of some tables. */
export interface Slots {
  /** By ascending ID. */
  all: Slot[];
  byContent: Map<string, Slot[]>;
  byId: Map<number, NonEmpty<Slot>>;
  /** The groups of `byContent` and of `byId` that have several slots. */
  sharingContent: Slot[][];
  sharingId: Slot[][];
}

function indexSlots(...tables: TokenTable[]): Slots {
  const byContent = groupSlots(tables);
  const ofEachContent = [...byContent.values()];
  const all = ofEachContent.flat().sort((a, b) => a.id - b.id);
  const byId = groupBy(all, ({ id }) => id);
  const shared = (groups: Slot[][]) => groups.filter((group) => group.length > 1);
  return { all, byContent, byId, sharingContent: shared(ofEachContent), sharingId: shared([...byId.values()]) };
}

const slotsOfTables = memoize(indexSlots);

export const slotsIn = memoize((folder: Folder): Slots => slotsOfTables(...folder.tables));
export const slotsOf = (folder: Folder): Slot[] => slotsIn(folder).all;
export const slotsByContent = (folder: Folder): Slots['byContent'] => slotsIn(folder).byContent;
export const slotsById = (folder: Folder): Slots['byId'] => slotsIn(folder).byId;

/** No fatal syntax problem hides an entry of any table, so what seems to be missing really is. */
export const tablesAreWhole = (folder: Folder): boolean =>
  (['tokenizer', 'tokenizerConfig', 'addedTokens'] as const).every((kind) => {
    const facts = folder.facts(kind);
    return !facts || facts.fileProblem || (facts.whole && facts.table?.complete !== false);
  });

/** With `added_tokens_decoder` in the config, transformers opens neither added_tokens.json nor the map. */
export const configListsTokens = (folder: Folder): boolean =>
  folder.setting('tokenizerConfig', CONFIG_TABLE) !== undefined;
