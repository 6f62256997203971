import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import {
  holdsSubject,
  isGguf,
  isJinja,
  isModelFolder,
  kindOfName,
  readsChat,
  standsForFolder,
} from '../formats/file-kinds';
import { codeOf, isDirectory, listFolder, readText, reasonOf } from '../host/disk';
import { locate } from '../host/paths';
import { groupBy } from '../text/collections';

export interface FolderSite {
  /** By its path as given. */
  directory: string;
  /** A file of another name than ours is taken alone. */
  loneName?: string;
}

export const keyOfSite = ({ directory, loneName = '' }: FolderSite): string => path.resolve(directory, loneName);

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
  if (!holdsSubject(attempt(directory, () => listFolder(directory))))
    throw new Refusal(`Found no tokenizer files in ${directory}: it has no ${TOKENIZER_FILES}.`);
  return { directory };
}

export const isPassedOver = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

/** A projector, or a later part of a split model, holds no tokenizer. */
const isGgufPart = (name: string): boolean => /mmproj|-(?!0*1-)\d{5}-of-\d{5}\.gguf$/i.test(name);

/** The files of a directory that are checked by themselves. A model's own are checked with it. */
function loneFiles(directory: string, names: string[]): string[] {
  const ggufs = isModelFolder(names) ? [] : names.filter(isGguf);
  const whole = ggufs.filter((name) => !isGgufPart(name));
  const isChatTemplate = (name: string) =>
    isJinja(name) &&
    locate(path.join(directory, name)).name === name &&
    !kindOfName(name) &&
    readsChat(readText(directory, name).text.toString());
  return [...(whole.length ? whole : ggufs), ...names.filter((name) => !isPassedOver(name) && isChatTemplate(name))];
}

/** Every tokenizer folder, GGUF file and chat template at or below the paths. */
export function sitesBelow(paths: string[], warn?: (message: string) => void): FolderSite[] {
  const sites = new Map<string, FolderSite>();
  const visited = new Set<string>();
  const add = (site: FolderSite) => sites.set(keyOfSite(site), site);

  function search(directory: string): void {
    const real = fs.realpathSync(directory);
    if (visited.has(real)) return;
    visited.add(real);
    const entries = fs
      .readdirSync(directory, { withFileTypes: true })
      .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
    const names = entries.flatMap((entry) => (entry.isDirectory() ? [] : entry.name));
    if (holdsSubject(entries.map(({ name }) => name))) add({ directory });
    for (const loneName of loneFiles(directory, names)) add({ directory, loneName });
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

/** The same, for a command, which refuses where there is none. */
export function findSites(paths: string[], warn: (message: string) => void): FolderSite[] {
  const sites = sitesBelow(paths, warn);
  if (sites.length === 0)
    throw new Refusal(`Found no tokenizer files in ${paths.join(', ')}: no folder there has ${TOKENIZER_FILES}.`);
  return sites;
}

/** What there is to check of these files, which may have been deleted: their folders, or they themselves. */
export function sitesOfChanged(files: string[]): FolderSite[] {
  const located = files.map((file) => (isDirectory(file) ? { directory: file, name: '' } : locate(file)));
  return [...groupBy(located, ({ directory }) => directory)].flatMap(([directory, changed]): FolderSite[] => {
    const names = isDirectory(directory) ? attempt(directory, () => fs.readdirSync(directory)) : [];
    const alone = loneFiles(directory, names).filter((lone) => changed.some(({ name }) => name === lone));
    return [...(holdsSubject(names) ? [{ directory }] : []), ...alone.map((loneName) => ({ directory, loneName }))];
  });
}
