import fs from 'node:fs';
import path from 'node:path';
import { FILE } from '../formats/file-kinds';
import { foldersInCache } from './hub-cache';

/** The folder of an adapter's base: a path from the adapter's folder or one above it, or a name in the Hugging Face cache. */
export function findBase(directory: string, name: string, revision = 'main'): string | undefined {
  // On Windows this is a network share, and merely looking at it would connect.
  if (/^[/\\]{2}/.test(name) || name === '') return undefined;

  const own = path.resolve(directory);
  const candidates: string[] = [];
  for (let above = own, last = ''; above !== last; last = above, above = path.dirname(above))
    candidates.push(path.resolve(above, name));
  return [...candidates, ...foldersInCache(name, revision)].find(
    (candidate) => candidate !== own && fs.existsSync(path.join(candidate, FILE.modelConfig)),
  );
}
