import type { Folder } from '../../folder/folder';
import { booleanOf, integerOf, itemsOf, type JsonNode, membersOf, stringOf } from '../../syntax/json/nodes';
import { isDefined, memoize } from '../../text/collections';
import { embeddingModules, modelOf, SHARED_MODULE } from './embedding';
import { adapterWeights } from './weight-files';

const setting = (folder: Folder, key: string): JsonNode | undefined => folder.setting('adapterConfig', key);

export const isAdapter = (folder: Folder): boolean => folder.facts('adapterConfig')?.whole === true;

export const baseName = (folder: Folder): string | undefined => stringOf(setting(folder, 'base_model_name_or_path'));

/** The rows that an adapter trains: all, or these. */
const rowsTrainedByAdapter = memoize((folder: Folder): 'all' | Set<number> => {
  const modules = embeddingModules(modelOf(folder));
  const isEmbedding = (name: string | undefined) => modules.includes(name?.split('.').at(-1) ?? '');
  const namesIn = (key: string) => itemsOf(setting(folder, key)).map(stringOf);

  const saved = namesIn('modules_to_save');
  const isTiedToSaved = booleanOf(setting(folder, 'ensure_weight_tying')) && saved.includes('lm_head');
  if (saved.some((name) => isEmbedding(name) && name !== SHARED_MODULE) || isTiedToSaved) return 'all';

  // `target_modules` may be a pattern, which we do not run, and may have exceptions. The saved tensors tell what it matched.
  const tensors = adapterWeights(folder).flatMap(({ facts }) => facts.header?.tensors ?? []);
  const targets = stringOf(setting(folder, 'target_modules'))?.split(/\W+/) ?? namesIn('target_modules');
  const isAdapted = tensors.length
    ? tensors.some(({ name }) => isEmbedding(/^(.*)\.\w*_embedding_[AB]$/.exec(name)?.[1]))
    : targets.some(isEmbedding);
  if (isAdapted && !setting(folder, 'token_indices')) return 'all';

  const indices = setting(folder, 'trainable_token_indices') ?? setting(folder, 'token_indices');
  const lists = [indices, ...membersOf(indices).flatMap(({ key, value }) => (isEmbedding(key.value) ? [value] : []))];
  return new Set(lists.flatMap(itemsOf).map(integerOf).filter(isDefined));
});

export function adapterTrains(folder: Folder, id: number): boolean {
  const trained = isAdapter(folder) && rowsTrainedByAdapter(folder);
  return trained === 'all' || (trained && trained.has(id));
}
