import { embeddingOf, rowCount } from '../analysis/weights/embedding';
import { rowFault } from '../analysis/weights/rows';
import { isNamedLikePad, loraArguments, stillUntrained } from '../analysis/weights/training-advice';
import type { Folder } from '../folder/folder';
import { loadsOf } from '../loaders/loads';

interface NewId {
  content: string;
  id: number | undefined;
}

/** What new tokens on these IDs ask of the model: more rows, and training. */
export function rowNote(folder: Folder, tokens: NewId[]): string {
  const ids = tokens.flatMap(({ id }) => id ?? []);
  const rows = rowCount(folder);
  const needed = ids.reduce((most, id) => Math.max(most, id + 1), 0);
  return `${sizeNote(needed, rows, loadsOf(folder).known?.added.rows ?? needed)} ${trainingNote(folder, tokens)}`;
}

export function sizeNote(needed: number, rows: number | undefined, inUse: number): string {
  if (needed <= (rows ?? inUse)) return 'The embedding keeps its size.';
  return rows === undefined
    ? `The embedding needs ${needed} rows: grow it if it has fewer.`
    : `The embedding must grow from ${rows} to ${needed} rows: call resize_token_embeddings.`;
}

function trainingNote(folder: Folder, tokens: NewId[]): string {
  const trained = tokens.filter(({ content }) => !isNamedLikePad(content));
  if (trained.length === 0) return 'A pad token needs no training.';
  const ids = trained.flatMap(({ id }) => id ?? []);
  const them = trained.length > 1 ? 'these tokens' : 'this token';
  if (!embeddingOf(folder) || ids.length === 0)
    return `The model has probably never seen ${them}, so train its embedding and output layer: with LoRA, list both in modules_to_save.`;
  const fact = ids.every((id) => rowFault(folder, id))
    ? `The model was never trained on ${them}`
    : `The model has not learnt the new meaning of ${them}`;
  const earlier = stillUntrained(folder).some((id) => !ids.includes(id))
    ? ' That covers the other untrained tokens too.'
    : '';
  return `${fact}, so train the embedding: with LoRA, give LoraConfig ${loraArguments(folder, ids)}.${earlier}`;
}
