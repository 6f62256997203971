// The folders that `save_to_disk` writes.
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../edits/plan';
import { get, itemsOf, stringOf } from '../../syntax/json/nodes';
import { hasItems, type NonEmpty } from '../../text/collections';
import { isDirectory, readText, stat } from '../disk';

export const SAVED_STATE = 'state.json';

/** A data set's files, in order. Nothing for any other path. */
export function shardsOf(folder: string): string[] | undefined {
  if (!stat(path.join(folder, SAVED_STATE))?.isFile()) return undefined;
  const { root } = readText(folder, SAVED_STATE).facts;
  const shards = itemsOf(get(root, '_data_files')).flatMap((shard) => stringOf(get(shard, 'filename')) ?? []);
  return shards.length ? shards.map((name) => path.join(folder, path.basename(name))) : undefined;
}

/** The data sets at a path: itself, or the splits and prepared runs that its folders hold. It throws a `Refusal`. */
export function dataSetsAt(given: string): NonEmpty<string> {
  const below = (folder: string, depth: number): string[] => {
    if (shardsOf(folder)) return [folder];
    const inner = depth > 0 && isDirectory(folder) ? fs.readdirSync(folder).sort() : [];
    return inner.flatMap((name) => below(path.join(folder, name), depth - 1));
  };
  const isTrain = (folder: string) => Number(path.basename(folder) === 'train');
  const found = isDirectory(given) ? below(given, 2).sort((a, b) => isTrain(b) - isTrain(a)) : [given];
  if (hasItems(found)) return found;
  throw new Refusal(
    `${given} is no folder that save_to_disk() wrote: no ${SAVED_STATE} in it lists Arrow files. Name such a folder, or the files of rows themselves.`,
  );
}
