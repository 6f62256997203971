import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readText } from './disk';

/** As Python's `expanduser` and `expandvars`, which the hub applies to its settings. */
const expanded = (setting: string): string =>
  setting
    .replace(/^~(?=$|[/\\])/, () => os.homedir())
    .replace(
      process.platform === 'win32' ? /\$\w+|\$\{\w+\}|%\w+%/g : /\$\w+|\$\{\w+\}/g,
      (variable) => process.env[variable.replace(/\W/g, '')] ?? variable,
    );

/** The hub's own cache, and the one that transformers 4 takes in its place. */
function caches(): string[] {
  const { HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_HOME, XDG_CACHE_HOME, TRANSFORMERS_CACHE } = process.env;
  const home = HF_HOME || path.join(XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'huggingface');
  const own = HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || path.join(home, 'hub');
  return [own, ...(TRANSFORMERS_CACHE ? [TRANSFORMERS_CACHE] : [])].map(expanded);
}

/** Where the Hugging Face cache would hold a model such as `org/name`. */
export function foldersInCache(name: string, revision = 'main'): string[] {
  if (!/^[\w.-]+(\/[\w.-]+)?$/.test(name) || !/^\w[\w.-]*(\/\w[\w.-]*)*$/.test(revision)) return [];
  return caches().flatMap((cache) => {
    const repository = path.resolve(cache, `models--${name.replace('/', '--')}`);
    const commit = readText(path.join(repository, 'refs'), revision).text.toString().trim() || revision;
    return /^\w+$/.test(commit) ? [path.join(repository, 'snapshots', commit)] : [];
  });
}

/** The name of the model whose snapshot holds this folder, in any such cache. */
export const nameInCache = (directory: string): string | undefined =>
  /[/\\]models--([^/\\]+)[/\\]snapshots[/\\]/.exec(fs.realpathSync(directory))?.[1]?.replace('--', '/');
