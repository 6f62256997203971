import type { Folder } from '../../folder/folder';
import { loadsOf } from '../../loaders/loads';
import { groupBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { isFree } from '../placeholders/families';
import { adapterTrains } from './adapter';
import { embeddingOf, modelEmbedding, modelOf, modelOutput, outputModule, tokenizerOf } from './embedding';
import { EmbeddingTable } from './embedding-table';

/** Of each kind of row, no more than this many are compared with. */
const MOST_COMPARED = 128;

/** `no-length` and `twin` are the two signs of a row that was never trained. */
export type RowState = 'missing' | 'unknown' | 'trained' | 'no-length' | 'twin';

export const isUntrained = (state: RowState | undefined): boolean => state === 'no-length' || state === 'twin';

/** The rows among which an untrained one has its twins. */
const comparedRows = memoize((tokenizer: Folder, { rows }: EmbeddingTable): { named: number[]; unused: number[] } => {
  const { added } = loadsOf(tokenizer).shown;
  const tokens = groupBy(added.tokens.values(), ({ content }) => isFree(tokenizer, content));
  const idsOf = (free: boolean) => (tokens.get(free) ?? []).slice(-MOST_COMPARED).flatMap(({ id }) => id ?? []);
  const spare = Array.from(
    { length: Math.max(0, Math.min(MOST_COMPARED, rows - added.rows)) },
    (_, index) => rows - 1 - index,
  );
  return { named: idsOf(false), unused: [...idsOf(true), ...spare] };
});

/** What the values alone say. */
function stateIn(folder: Folder, table: EmbeddingTable, id: number): RowState {
  const tokenizer = tokenizerOf(folder);
  if (id >= table.rows) return 'missing';
  if (!table.canJudge || !loadsOf(tokenizer).known || table.isBroken(id)) return 'unknown';
  if (table.hasNoLength(id)) return 'no-length';

  // A new token may have been started as a copy of a trained one, and the original is then no untrained row.
  const { named, unused } = comparedRows(tokenizer, table);
  const isTwin = (other: number) => table.areTwins(id, other);
  return unused.some(isTwin) || isTwin(id + 1) || named.some((other) => other < id && isTwin(other))
    ? 'twin'
    : 'trained';
}

/** Nothing where there is no embedding to look at. */
export function rowState(folder: Folder, id: number): RowState | undefined {
  const table = embeddingOf(folder);
  return table && (id < table.rows && adapterTrains(folder, id) ? 'trained' : stateIn(folder, table, id));
}

/** Whether a token's row of a separate output layer is untrained: in the model's weights, and by its adapter too. */
export function hasUntrainedOutput(folder: Folder, id: number): boolean {
  const model = modelOf(folder);
  if (!model || !outputModule(folder) || adapterTrains(folder, id, 'output')) return false;
  // A token that an adapter's base never read, it never wrote either.
  const tables = [modelOutput(model), model === folder ? undefined : modelEmbedding(model)];
  return tables.some((table) => table && isUntrained(stateIn(folder, table, id)));
}

export type RowFault = 'no row' | 'untrained';

export function rowFault(folder: Folder, id: number | null): RowFault | undefined {
  const state = id === null ? undefined : rowState(folder, id);
  return state === 'missing' ? 'no row' : isUntrained(state) ? 'untrained' : undefined;
}

/** As `tokens` prints it. */
export interface Row {
  norm: number;
  untrained: boolean;
}

export function rowOf(folder: Folder, id: number | null): Row | null {
  if (id === null) return null;
  const norm = embeddingOf(folder)?.normOf(id);
  return norm === undefined ? null : { norm, untrained: isUntrained(rowState(folder, id)) };
}
