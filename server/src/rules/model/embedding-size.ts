import { adapterTrains } from '../../analysis/weights/adapter';
import { modelEmbedding, modelOf, rowCount, savedEmbedding } from '../../analysis/weights/embedding';
import type { EmbeddingTable } from '../../analysis/weights/embedding-table';
import { rowsInUse } from '../../analysis/weights/rows-in-use';
import { loraArguments } from '../../analysis/weights/training-advice';
import type { Folder } from '../../folder/folder';
import { vocabSize } from '../../folder/generation';
import { architectureOf } from '../../loaders/models/architectures';
import { get, isSet } from '../../syntax/json/nodes';
import { type Place, replace } from '../../text/span';
import type { Draft, Rule } from '../rule';
import { modelPlace } from '../support/reporting';

export const embeddingSize: Rule = {
  name: 'embedding-size',
  severity: 'error',
  when: "The embedding in the weights has another number of rows than `vocab_size`, so loading raises. It is a warning when an adapter's tokens or saved rows outgrow its base, or its saved rows are fewer than the base's.",
  quiet: "The model has code of its own, which may add rows; an adapter's base is not on this disk.",
  fixes: 'Write the real number of rows.',
  check: (folder) => (modelOf(folder) === folder ? againstConfig(folder) : againstBase(folder)),
};

/** The embedding, if its rows are not what config.json makes the model expect. */
export function misfitEmbedding(
  folder: Folder,
): { table: EmbeddingTable; size: number; at: Place; real: number } | undefined {
  const architecture = architectureOf(folder);
  const size = vocabSize(folder);
  const table = modelEmbedding(folder);
  // A text model whose section has no size takes its class's default.
  const section = folder.setting('modelConfig', 'text_config');
  if (!architecture || !size || !table || (isSet(section) && !get(section, 'vocab_size'))) return undefined;
  const real = table.rows - (architecture.extraRows ?? 0);
  return real === size.size ? undefined : { table, ...size, real };
}

function againstConfig(folder: Folder): Draft[] {
  const misfit = misfitEmbedding(folder);
  if (!misfit) return [];
  const { table, size, at, real } = misfit;
  const needed = rowsInUse(folder) ?? 0;
  const remedy =
    needed > table.rows
      ? `Write ${real}, load the model, call resize_token_embeddings(${needed}) for the tokens that have no row, and save it.`
      : `Write ${real}.`;
  return [
    {
      at,
      message: `vocab_size is ${size}, but the embedding in ${table.file.name} has ${table.rows} rows, so loading the model raises. ${remedy}`,
      fixes: [
        { title: `Write ${real}, the size of the embedding`, plan: () => ({ edits: [replace(at, String(real))] }) },
      ],
    },
  ];
}

function againstBase(folder: Folder): Draft[] {
  const { base } = folder;
  const saved = savedEmbedding(folder)?.rows;
  const rows = base && rowCount(base);
  if (!rows) return [];

  const needed = rowsInUse(folder) ?? 0;
  const wanted = Math.max(needed, saved ?? 0);
  if (saved !== undefined && saved < rows) {
    const message = `The adapter was saved with ${saved} rows of the embedding, but its base has ${rows}, so loading it onto the base raises. resize_token_embeddings(len(tokenizer)) has shrunk a padded embedding. Call resize_token_embeddings(${saved}) on the base before you load the adapter, and in the next run resize only to grow.`;
    return [{ at: modelPlace(folder), severity: 'warning', message }];
  }
  if (wanted <= rows) return [];

  const untrained = Array.from({ length: Math.max(0, needed - rows) }, (_, index) => rows + index).filter(
    (id) => !adapterTrains(folder, id),
  );
  const fact =
    saved === wanted
      ? `The adapter was saved with ${saved} rows of the embedding`
      : `The adapter's tokens need ${needed} rows of the embedding`;
  const advice = untrained.length
    ? ` It does not train the new rows: in the next run, give LoraConfig ${loraArguments(folder, untrained)}.`
    : '';
  return [
    {
      at: modelPlace(folder),
      severity: 'warning',
      message: `${fact}, but its base has ${rows}. Call resize_token_embeddings(${wanted}) on the base before you load the adapter.${advice}`,
    },
  ];
}
