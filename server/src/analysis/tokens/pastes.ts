import type { Folder } from '../../folder/folder';
import { entriesByContent } from '../../folder/table-index';
import type { Declaration, TokenTable } from '../../formats/mention';
import { firstOf, groupBy, lastOf, memoize, valueAt } from '../../text/collections';

/** Neighbouring entries of a table that repeat others exactly, name and ID. */
export interface PastedBlock {
  table: TokenTable;
  entries: [Declaration, ...Declaration[]];
  /** The entries that they repeat. */
  originals: Declaration[];
}

const blocksIn = memoize((table: TokenTable): PastedBlock[] => {
  const { entries } = table;
  if (entriesByContent(table).size === entries.length) return [];
  const keyOf = ({ id, content }: Declaration) => `${id} ${content}`;
  const copies = groupBy(entries, keyOf);
  const lineOf = new Map(entries.map((entry, line) => [entry, line]));
  const originalOf = (entry: Declaration) => valueAt(copies, keyOf(entry))[0];
  const runs: PastedBlock['entries'][] = [];
  entries.forEach((entry, line) => {
    if (originalOf(entry) === entry) return;
    if (runs.at(-1)?.at(-1) === entries[line - 1]) lastOf(runs).push(entry);
    else runs.push([entry]);
  });
  const fit = (run: Declaration[]) =>
    Number(entries[valueAt(lineOf, firstOf(run)) - 1]?.id === firstOf(run).id - 1) +
    Number(entries[valueAt(lineOf, lastOf(run)) + 1]?.id === lastOf(run).id + 1);
  return runs.map((later) => {
    const earlier = later.map(originalOf) as PastedBlock['entries'];
    // A block may have been pasted above its original: the copy is the one that is out of line.
    const isAbove = fit(earlier) === 0 && fit(later) > 0 && new Set(earlier).size === earlier.length;
    return isAbove ? { table, entries: earlier, originals: later } : { table, entries: later, originals: earlier };
  });
});

/** Each paste, as the blocks that it left in one or more tables. */
export const pastesOf = memoize((folder: Folder): [PastedBlock, ...PastedBlock[]][] => [
  ...groupBy(folder.tables.flatMap(blocksIn), ({ entries }) =>
    JSON.stringify(entries.map(({ content }) => content)),
  ).values(),
]);
