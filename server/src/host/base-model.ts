import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { FILE } from '../formats/file-kinds';
import { readText } from './disk';

/** The folder of an adapter's base: a path from the adapter's folder or one above it, or a name in the Hugging Face cache. */
export function findBase(directory: string, name: string, revision = 'main'): string | undefined {
  // On Windows this is a network share, and merely looking at it would connect.
  if (/^[/\\]{2}/.test(name) || name === '') return undefined;

  const own = path.resolve(directory);
  const candidates: string[] = [];
  for (let above = own, last = ''; above !== last; last = above, above = path.dirname(above))
    candidates.push(path.resolve(above, name));
  return [...candidates, inCache(name, revision)].find(
    (candidate) =>
      candidate !== undefined && candidate !== own && fs.existsSync(path.join(candidate, FILE.modelConfig)),
  );
}

function inCache(name: string, revision: string): string | undefined {
  if (!/^[\w.-]+(\/[\w.-]+)?$/.test(name) || !/^\w[\w.-]*$/.test(revision)) return undefined;

  const { HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || path.join(XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'huggingface');
  const repository = path.join(
    HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || path.join(home, 'hub'),
    `models--${name.replace('/', '--')}`,
  );
  const commit = readText(path.join(repository, 'refs'), revision).text.toString().trim() || revision;
  return /^\w+$/.test(commit) ? path.join(repository, 'snapshots', commit) : undefined;
}
