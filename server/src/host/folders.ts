import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import { CONFIGURATION_FILE } from '../engine/configuration-file';
import { isTokenizerFile, kindOfName } from '../formats/file-kinds';
import type { SourceFile } from '../formats/source-file';
import { DEFAULT_CONFIGURATION, type Configuration } from '../model/configuration';
import { Folder } from '../model/folder';
import type { Target } from '../model/targets';
import { configurationFor, nearestConfiguration } from './configuration';
import { isDirectory, listFolder, locate, readSource, reasonOf, sameContent } from './disk';
import { renderTemplate } from './render';

/** Where a folder is, by its path as given, and which of its files count. */
export interface FolderSite {
  directory: string;
  names: string[];
}

const NO_FILES = 'tokenizer.json, tokenizer_config.json, added_tokens.json or special_tokens_map.json';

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
  if (name !== undefined && !kindOfName(name)) {
    attempt(given, () => fs.statSync(given));
    return { directory, names: [name] };
  }
  const names = attempt(directory, () => listFolder(directory));
  if (!names.some(isTokenizerFile))
    throw new Refusal(`Found no tokenizer files in ${directory}: it has no ${NO_FILES}.`);
  return { directory, names };
}

/** Every tokenizer folder at or below the paths. Hidden folders and node_modules are passed over. */
export function findSites(paths: string[], warn: (message: string) => void): FolderSite[] {
  const sites = new Map<string, FolderSite>();
  const visited = new Set<string>();
  const add = (site: FolderSite) =>
    sites.set(path.resolve(site.directory, site.names.length === 1 ? site.names[0]! : ''), site);

  function search(directory: string): void {
    const real = fs.realpathSync(directory);
    if (visited.has(real)) return;
    visited.add(real);
    const entries = fs
      .readdirSync(directory, { withFileTypes: true })
      .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
    if (entries.some(({ name }) => isTokenizerFile(name)))
      add({
        directory,
        names: listFolder(
          directory,
          entries.map(({ name }) => name),
        ),
      });
    for (const entry of entries) {
      const inner = path.join(directory, entry.name);
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      try {
        if (entry.isDirectory() || (entry.isSymbolicLink() && isDirectory(inner))) search(inner);
      } catch (error) {
        warn(`Passed over ${inner}: ${reasonOf(error)}.`);
      }
    }
  }

  for (const given of paths) {
    if (isDirectory(given)) attempt(given, () => search(given));
    else add(siteOf(given));
  }
  if (sites.size === 0)
    throw new Refusal(`Found no tokenizer files in ${paths.join(', ')}: no folder there has ${NO_FILES}.`);
  return [...sites.values()];
}

function configurationOn(directory: string): Configuration {
  const file = nearestConfiguration(directory);
  if (!file) return DEFAULT_CONFIGURATION;
  const source = readSource(path.dirname(file), CONFIGURATION_FILE);
  const { configuration, problems } = configurationFor(directory, file, source);
  if (problems[0])
    throw new Refusal(`${file}:${source.text.positionAt(problems[0].at.start).line + 1}: ${problems[0].message}`);
  return configuration;
}

/** Opens folders from disk. A file that equals the last one of its name, as in a run of checkpoints, is parsed once. */
export class FolderReader {
  private readonly latest = new Map<string, SourceFile>();

  constructor(private readonly targets?: Target[]) {}

  open({ directory, names }: FolderSite): Folder {
    const configuration = configurationOn(directory);
    const folder = new Folder(
      names,
      (name) => this.read(directory, name),
      { ...configuration, targets: this.targets ?? configuration.targets },
      renderTemplate,
    );
    const lone = kindOfName(names[0]!) ? undefined : folder.file(names[0]!)!;
    if (lone && !lone.kind && !lone.facts.obstacle && (lone.facts.whole || lone.facts.root?.type !== 'object')) {
      throw new Refusal(`${path.join(directory, lone.name)} does not have the shape of ${NO_FILES}.`);
    }
    return folder;
  }

  private read(directory: string, name: string): SourceFile {
    const [source, previous] = [readSource(directory, name), this.latest.get(name)];
    if (previous && sameContent(previous, source)) return previous;
    this.latest.set(name, source);
    return source;
  }
}
