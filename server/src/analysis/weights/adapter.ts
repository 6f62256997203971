import type { Folder } from '../../folder/folder';
import { booleanOf, integerOf, itemsOf, type JsonNode, membersOf, stringOf } from '../../syntax/json/nodes';
import { isDefined, memoize } from '../../text/collections';
import { embeddingModules, modelOf } from './embedding';
import { adapterWeights } from './weight-files';

const setting = (folder: Folder, key: string): JsonNode | undefined => folder.setting('adapterConfig', key);

export const isAdapter = (folder: Folder): boolean => folder.facts('adapterConfig')?.whole === true;

export const baseName = (folder: Folder): string | undefined => stringOf(setting(folder, 'base_model_name_or_path'));

/** The rows that an adapter trains: all, or these. */
const rowsTrainedByAdapter = memoize((folder: Folder): 'all' | Set<number> => {
  const modules = embeddingModules(modelOf(folder));
  const isEmbedding = (name: string | undefined) => modules.includes(name?.split('.').at(-1) ?? '');
  const namesIn = (key: string) => itemsOf(setting(folder, key)).map(stringOf);

  // `target_modules` may be a pattern, which we do not run. The saved tensors tell what it matched.
  const pattern = stringOf(setting(folder, 'target_modules')) ?? '';
  const adapted = adapterWeights(folder).flatMap(({ facts }) => facts.header?.tensors ?? []);
  const isTiedToSaved =
    booleanOf(setting(folder, 'ensure_weight_tying')) && namesIn('modules_to_save').includes('lm_head');
  if (
    [...namesIn('modules_to_save'), ...namesIn('target_modules')].some(isEmbedding) ||
    pattern.split(/\W+/).some(isEmbedding) ||
    adapted.some(({ name }) => name.includes('.lora_embedding_')) ||
    isTiedToSaved
  )
    return 'all';

  const indices = setting(folder, 'trainable_token_indices');
  const lists = [indices, ...membersOf(indices).flatMap(({ key, value }) => (isEmbedding(key.value) ? [value] : []))];
  return new Set(lists.flatMap(itemsOf).map(integerOf).filter(isDefined));
});

export function adapterTrains(folder: Folder, id: number): boolean {
  const trained = isAdapter(folder) && rowsTrainedByAdapter(folder);
  return trained === 'all' || (trained && trained.has(id));
}
