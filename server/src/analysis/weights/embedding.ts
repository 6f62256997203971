import type { Folder } from '../../folder/folder';
import { vocabSize } from '../../folder/generation';
import type { BinaryFile } from '../../formats/binary-file';
import { isTokenizerFile } from '../../formats/file-kinds';
import { loadsOf } from '../../loaders/loads';
import { architectureOf, PROBED_MODELS } from '../../loaders/models/architectures';
import { booleanOf } from '../../syntax/json/nodes';
import type { Tensor } from '../../syntax/safetensors/header';
import { groupBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { EmbeddingTable, moduleOf } from './embedding-table';
import { adapterWeights, modelWeights, type ShardIndex, shardIndexOf } from './weight-files';

const ANY_EMBEDDING = [...new Set(Object.values(PROBED_MODELS.architectures).flatMap(({ embedding }) => embedding))];
/** GPT-NeoX's output has this name in the files and in transformers 4. */
const OLD_OUTPUT = 'embed_out';

const byModule = memoize((file: BinaryFile) => groupBy(file.facts.header?.tensors ?? [], ({ name }) => moduleOf(name)));
const shardsByModule = memoize(({ shardOf }: ShardIndex) => groupBy(shardOf ?? [], ([tensor]) => moduleOf(tensor)));
/** A table of one column is a quantized one that was flattened. */
const tableIn = memoize((file: BinaryFile, tensor: Tensor): EmbeddingTable[] => {
  const [rows = 0, columns = 0, ...more] = tensor.shape;
  const module = moduleOf(tensor.name);
  return module && columns > 1 && more.length === 0 ? [new EmbeddingTable(file, tensor, rows, module)] : [];
});

/** The names that the embedding may have in this model. */
export const embeddingModules = (model: Folder | undefined): string[] =>
  (model && architectureOf(model)?.embedding) ?? ANY_EMBEDDING;

const tablesIn = (files: BinaryFile[], modules: string[]): EmbeddingTable[] =>
  files
    .flatMap((file) =>
      modules.flatMap((module) => byModule(file).get(module) ?? []).flatMap((tensor) => tableIn(file, tensor)),
    )
    .sort((a, b) => a.tensor.name.length - b.tensor.name.length);

/** A vision tower or a second decoder may have a table of the same name, so the size decides. */
function choose(tables: EmbeddingTable[], size: number | undefined, areAll: boolean): EmbeddingTable | undefined {
  const agree = areAll && new Set(tables.map(({ rows }) => rows)).size === 1;
  return tables.find(({ rows }) => rows === size) ?? (agree ? tables[0] : undefined);
}

function tableOf(model: Folder, modules: string[]): EmbeddingTable | undefined {
  const index = shardIndexOf(model);
  const files = modelWeights(model);
  const named =
    index && modules.flatMap((module) => shardsByModule(index).get(module) ?? []).map(([, { value }]) => value);
  const holders = named ? files.filter(({ name }) => named.includes(name)) : files;
  const areAll = (named ?? []).every((shard) =>
    holders.some(({ name, facts }) => name === shard && facts.header?.tensors),
  );
  const size = vocabSize(model)?.size;
  return choose(tablesIn(holders, modules), size && size + (architectureOf(model)?.extraRows ?? 0), areAll);
}

/** The embedding in a model's own weights. */
export const modelEmbedding = memoize((model: Folder) => tableOf(model, embeddingModules(model)));

export const outputModules = (model: Folder | undefined): string[] => [
  (model && architectureOf(model)?.output) ?? 'lm_head',
  OLD_OUTPUT,
];

/** The output layer in a model's own weights, which turns rows back into tokens. */
export const modelOutput = memoize((model: Folder) => tableOf(model, outputModules(model)));

/** The folder with the tokens: an adapter that was saved without a tokenizer uses its base's. */
export const tokenizerOf = (folder: Folder): Folder =>
  folder.names.some(isTokenizerFile) ? folder : (folder.base ?? folder);

/** The copy that an adapter has saved. PEFT saves one that was resized even if it was never trained. */
export const savedEmbedding = memoize((folder: Folder): EmbeddingTable | undefined =>
  choose(tablesIn(adapterWeights(folder), embeddingModules(modelOf(folder))), undefined, true),
);

/** The folder with the model's config and weights: for an adapter, its base. */
export const modelOf = (folder: Folder): Folder | undefined =>
  folder.nameOf('adapterConfig') && modelWeights(folder).length === 0 ? folder.base : folder;

/** The rows that the folder's tokens meet. */
export function embeddingOf(folder: Folder): EmbeddingTable | undefined {
  const model = modelOf(folder);
  return savedEmbedding(folder) ?? (model && modelEmbedding(model));
}

/** The weights tell how many rows there are. Without them, the config does. */
export const rowCount = (folder: Folder): number | undefined =>
  embeddingOf(folder)?.rows ?? vocabSize(modelOf(folder) ?? folder)?.size;

/** The module that turns rows back into tokens, unless it is tied to the embedding. */
export function outputModule(folder: Folder): string | undefined {
  const model = modelOf(folder);
  const isTied = model && isTiedInConfig(model);
  if (!model || isTied) return undefined;

  const index = shardIndexOf(model);
  const has = (module: string) =>
    index ? shardsByModule(index).has(module) : modelWeights(model).some((file) => byModule(file).has(module));
  const [usual] = outputModules(model);
  const saved = outputModules(model).find(has) ?? (isTied === false ? usual : undefined);
  return saved && loadsOf(folder).main === loadsOf(folder).v5 ? (architectureOf(model)?.output ?? saved) : saved;
}

/** Nothing where config.json leaves it to the model's class. */
export const isTiedInConfig = (model: Folder): boolean | undefined =>
  booleanOf(model.setting('modelConfig', 'tie_word_embeddings'));

/** An encoder and a decoder each have a module of their own for the table that they share. A copy of this one is never used. */
export const SHARED_MODULE = 'shared';
