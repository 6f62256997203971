import type { Folder } from '../../folder/folder';
import type { BinaryFile } from '../../formats/binary-file';
import { FILE, kindOfName } from '../../formats/file-kinds';
import type { TextFile } from '../../formats/text-file';
import { get, type JsonString, membersOf } from '../../syntax/json/nodes';
import { uniqueBy } from '../../text/collections';
import { memoize } from '../../text/keeping';

const ADAPTER_WEIGHTS = 'adapter_model.safetensors';

/** The index of a model's shards. */
export interface ShardIndex {
  file: TextFile;
  /** By tensor; nothing where the file has no such list. */
  shardOf: Map<string, JsonString> | undefined;
  /** The first place that names each shard. */
  shards: JsonString[];
}

const readIndex = memoize((file: TextFile): ShardIndex => {
  const list = file.facts.whole ? get(file.facts.root, 'weight_map') : undefined;
  const entries = membersOf(list).flatMap(({ key, value }) =>
    value.type === 'string' ? [[key.value, value] as const] : [],
  );
  const shardOf = list?.type === 'object' ? new Map(entries) : undefined;
  return { file, shardOf, shards: uniqueBy(shardOf?.values() ?? [], ({ value }) => value) };
});

/** transformers takes the single file before the index. */
export function shardIndexOf(folder: Folder): ShardIndex | undefined {
  const file = folder.names.includes(FILE.weights) ? undefined : folder.ofKind('weightsIndex');
  return file && readIndex(file);
}

const weightFiles = (folder: Folder, names: string[]): BinaryFile[] =>
  names.flatMap((name) =>
    kindOfName(name) === 'weights' ? ((folder.file(name) as BinaryFile | undefined) ?? []) : [],
  );

/** Those that transformers loads, as far as they are there. */
export const modelWeights = (folder: Folder): BinaryFile[] =>
  weightFiles(folder, shardIndexOf(folder)?.shards.map(({ value }) => value) ?? [FILE.weights]);

export const adapterWeights = (folder: Folder): BinaryFile[] =>
  weightFiles(folder, folder.nameOf('adapterConfig') ? [ADAPTER_WEIGHTS] : []);

/** In any form, readable or not. */
export const hasWeights = (folder: Folder): boolean =>
  (folder.nameOf('weights') ?? folder.nameOf('pickledWeights')) !== undefined;
