import type { Folder } from '../../folder/folder';
import { booleanOf, integerOf, itemsOf, type JsonNode, membersOf, stringOf } from '../../syntax/json/nodes';
import { isDefined } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { embeddingModules, modelOf, outputModules, SHARED_MODULE } from './embedding';
import { adapterWeights } from './weight-files';

const setting = (folder: Folder, key: string): JsonNode | undefined => folder.setting('adapterConfig', key);

export const isAdapter = (folder: Folder): boolean => folder.facts('adapterConfig')?.whole === true;

export const baseName = (folder: Folder): string | undefined => stringOf(setting(folder, 'base_model_name_or_path'));

/** Of the table in one of these modules, the rows that an adapter trains: all, or these. */
function rowsTrained(folder: Folder, modules: string[], takesPlainList: boolean): 'all' | Set<number> {
  const isTable = (name: string | undefined) => modules.includes(name?.split('.').at(-1) ?? '');
  if (namesIn(folder, 'modules_to_save').some((name) => isTable(name) && name !== SHARED_MODULE)) return 'all';

  // `target_modules` may be a pattern, which we do not run, and may have exceptions. The saved tensors tell what it matched.
  const tensors = adapterWeights(folder).flatMap(({ facts }) => facts.header?.tensors ?? []);
  const targets = stringOf(setting(folder, 'target_modules'))?.split(/\W+/) ?? namesIn(folder, 'target_modules');
  const isAdapted = tensors.length
    ? tensors.some(({ name }) => isTable(/^(.*)\.(\w*_embedding_[AB]|lora_[AB]\.weight)$/.exec(name)?.[1]))
    : targets.some(isTable);
  if (isAdapted && !setting(folder, 'token_indices')) return 'all';

  const indices = setting(folder, 'trainable_token_indices') ?? setting(folder, 'token_indices');
  const byModule = membersOf(indices).flatMap(({ key, value }) => (isTable(key.value) ? [value] : []));
  const isListed = takesPlainList || (setting(folder, 'token_indices') && targets.some(isTable));
  return new Set([...(isListed ? [indices] : []), ...byModule].flatMap(itemsOf).map(integerOf).filter(isDefined));
}

const namesIn = (folder: Folder, key: string) => itemsOf(setting(folder, key)).map(stringOf);

/** PEFT's `ensure_weight_tying` knows these two names, and no others. */
export const TIED_BY_PEFT = { embedding: 'embed_tokens', output: 'lm_head' };

const trainedRows = memoize((folder: Folder) => {
  const modules = embeddingModules(modelOf(folder));
  const followsOutput =
    booleanOf(setting(folder, 'ensure_weight_tying')) &&
    modules.includes(TIED_BY_PEFT.embedding) &&
    namesIn(folder, 'modules_to_save').includes(TIED_BY_PEFT.output);
  return {
    input: followsOutput ? 'all' : rowsTrained(folder, modules, true),
    output: rowsTrained(folder, outputModules(modelOf(folder)), false),
  };
});

export function adapterTrains(folder: Folder, id: number, table: 'input' | 'output' = 'input'): boolean {
  const trained = isAdapter(folder) && trainedRows(folder)[table];
  return trained === 'all' || (trained && trained.has(id));
}
