import { embeddingOf, rowCount } from '../analysis/weights/embedding';
import { isUntrained, rowState } from '../analysis/weights/rows';
import { loraArguments } from '../analysis/weights/training-advice';
import type { Folder } from '../folder/folder';
import { loadsOf } from '../loaders/loads';
import { isDefined } from '../text/collections';
import { count } from '../text/wording';

/** What new tokens on these IDs ask of the model: more rows, and training. */
export function rowNote(folder: Folder, newIds: (number | undefined)[]): string {
  const ids = newIds.filter(isDefined);
  const rows = rowCount(folder);
  const needed = ids.reduce((most, id) => Math.max(most, id + 1), 0);
  return `${sizeNote(needed, rows, loadsOf(folder).known?.added.rows ?? needed)} ${trainingNote(folder, ids, newIds.length > 1)}`;
}

function sizeNote(needed: number, rows: number | undefined, inUse: number): string {
  if (needed <= (rows ?? inUse)) return 'The embedding keeps its size.';
  return rows === undefined
    ? `The embedding needs ${count(needed, 'row')}: grow it if it has fewer.`
    : `The embedding must grow from ${rows} to ${count(needed, 'row')}: call resize_token_embeddings.`;
}

function trainingNote(folder: Folder, ids: number[], areMany: boolean): string {
  const [rows, them] = areMany ? ['these rows', 'them'] : ['this row', 'it'];
  if (!embeddingOf(folder)) return `The model has probably never been trained on ${rows}, so train ${them} before use.`;

  const areUntrained = ids
    .map((id) => rowState(folder, id))
    .every((state) => state === 'missing' || isUntrained(state));
  const fact = areUntrained
    ? `The model was never trained on ${rows}`
    : `The model has not learnt the new meaning of ${rows}`;
  return `${fact}, so train ${them}: with LoRA, give LoraConfig ${loraArguments(folder, ids)}.`;
}
