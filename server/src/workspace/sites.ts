import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import { isGguf, isModelFolder, standsForFolder } from '../formats/file-kinds';
import { codeOf, isDirectory, listFolder, reasonOf } from '../host/disk';
import { locate } from '../host/paths';

export interface FolderSite {
  /** By its path as given. */
  directory: string;
  /** A file of another name than ours is taken alone. */
  loneName?: string;
}

export const TOKENIZER_FILES = 'tokenizer.json, tokenizer_config.json, added_tokens.json or special_tokens_map.json';

function attempt<T>(given: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new Refusal(`Cannot read ${given}: ${reasonOf(error)}.`);
  }
}

/** The folder that a path names: itself, the one that it is in, or, for a file of another name, that file alone. */
export function siteOf(given: string): FolderSite {
  attempt(given, () => fs.lstatSync(given));
  const { directory, name } = isDirectory(given) ? { directory: given, name: undefined } : locate(given);
  if (name !== undefined && !standsForFolder(name)) {
    attempt(given, () => fs.statSync(given));
    return { directory, loneName: name };
  }
  if (!isModelFolder(attempt(directory, () => listFolder(directory))))
    throw new Refusal(`Found no tokenizer files in ${directory}: it has no ${TOKENIZER_FILES}.`);
  return { directory };
}

export const isPassedOver = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

/** Every tokenizer folder at or below the paths. */
export function sitesBelow(paths: string[], warn?: (message: string) => void): FolderSite[] {
  const sites = new Map<string, FolderSite>();
  const visited = new Set<string>();
  const add = (site: FolderSite) => sites.set(path.resolve(site.directory, site.loneName ?? ''), site);

  function search(directory: string): void {
    const real = fs.realpathSync(directory);
    if (visited.has(real)) return;
    visited.add(real);
    const entries = fs
      .readdirSync(directory, { withFileTypes: true })
      .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
    if (isModelFolder(entries.map(({ name }) => name))) add({ directory });
    for (const entry of entries) {
      const inner = path.join(directory, entry.name);
      if (isPassedOver(entry.name)) continue;
      try {
        if (entry.isDirectory() || (entry.isSymbolicLink() && isDirectory(inner))) search(inner);
      } catch (error) {
        // A trainer deletes old checkpoints at any time.
        if (codeOf(error) !== 'ENOENT') warn?.(`Passed over ${inner}: ${reasonOf(error)}.`);
      }
    }
  }

  for (const given of paths) {
    if (isDirectory(given)) attempt(given, () => search(given));
    else add(siteOf(given));
  }
  return [...sites.values()];
}

/** The same, for a command. With none, the GGUF files in those folders count, and with none of those it is refused. */
export function findSites(paths: string[], warn: (message: string) => void): FolderSite[] {
  const folders = sitesBelow(paths, warn);
  const sites = folders.length
    ? folders
    : paths.flatMap((directory) => listFolder(directory, isGguf).map((loneName) => ({ directory, loneName })));
  if (sites.length === 0)
    throw new Refusal(`Found no tokenizer files in ${paths.join(', ')}: no folder there has ${TOKENIZER_FILES}.`);
  return sites;
}

/** The tokenizer folders that hold these files, which may have been deleted. */
export function sitesOfChanged(files: string[]): FolderSite[] {
  const directories = new Set(files.map((file) => (isDirectory(file) ? file : locate(file).directory)));
  return [...directories]
    .filter((directory) => isDirectory(directory) && isModelFolder(attempt(directory, () => listFolder(directory))))
    .map((directory) => ({ directory }));
}
