import type { Folder } from '../../folder/folder';
import { entriesByContent } from '../../folder/table-index';
import type { Declaration, TokenTable } from '../../formats/mention';
import { endsOf, groupBy, mapAll, type NonEmpty, runsIn } from '../../text/collections';
import { memoize } from '../../text/keeping';

/** Neighbouring entries of a table that repeat others exactly, name and ID. */
export interface PastedBlock {
  table: TokenTable;
  entries: NonEmpty<Declaration>;
  /** The entries that they repeat. */
  originals: NonEmpty<Declaration>;
}

const blocksIn = memoize((table: TokenTable): PastedBlock[] => {
  const { entries } = table;
  if (entriesByContent(table).size === entries.length) return [];
  type Line = { entry: Declaration; line: number };
  const copies = groupBy(
    entries.map((entry, line) => ({ entry, line })),
    ({ entry }) => `${entry.id} ${entry.content}`,
  );
  const repeats = [...copies.values()]
    .flatMap(([original, ...again]) => again.map((repeat) => ({ repeat, original })))
    .sort((a, b) => a.repeat.line - b.repeat.line);
  const fit = ({ first, last }: { first: Line; last: Line }) =>
    Number(entries[first.line - 1]?.id === first.entry.id - 1) +
    Number(entries[last.line + 1]?.id === last.entry.id + 1);
  return runsIn(repeats, (a, b) => a.repeat.line + 1 === b.repeat.line).map((run) => {
    const earlier = mapAll(run, ({ original }) => original.entry);
    const later = mapAll(run, ({ repeat }) => repeat.entry);
    const fitOf = (side: 'original' | 'repeat') => fit(endsOf(mapAll(run, (pair) => pair[side])));
    // A block may have been pasted above its original: the copy is the one that is out of line.
    const isAbove = fitOf('original') === 0 && fitOf('repeat') > 0 && new Set(earlier).size === earlier.length;
    return isAbove ? { table, entries: earlier, originals: later } : { table, entries: later, originals: earlier };
  });
});

/** Each paste, as the blocks that it left in one or more tables. */
export const pastesOf = memoize((folder: Folder): NonEmpty<PastedBlock>[] => [
  ...groupBy(folder.tables.flatMap(blocksIn), ({ entries }) =>
    JSON.stringify(entries.map(({ content }) => content)),
  ).values(),
]);
