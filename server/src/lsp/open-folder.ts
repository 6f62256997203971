import fs from 'node:fs';
import path from 'node:path';
import { URI } from 'vscode-uri';
import { CONFIGURATION_FILE, type ConfigurationProblem } from '../engine/configuration-file';
import { isTokenizerFile, kindOfName, TEMPLATE_FOLDER } from '../formats/file-kinds';
import type { SourceFile } from '../formats/source-file';
import { configurationFor, nearestConfiguration } from '../host/configuration';
import { listFolder, reasonOf, stampOf } from '../host/disk';
import { renderTemplate } from '../host/render';
import { DEFAULT_CONFIGURATION } from '../model/configuration';
import { Folder } from '../model/folder';
import { DiskFiles, isSymbolicLink, type OpenDocument } from './documents';
import { FolderWatcher } from './watcher';

export interface ConfigurationFile {
  uri: string;
  version: number | null;
  source: SourceFile;
  problems: ConfigurationProblem[];
}

export interface Snapshot {
  /** Absent while no tokenizer file is here: a config.json alone is not ours. */
  folder: Folder | undefined;
  configurationFile: ConfigurationFile | undefined;
  /** Why the folder cannot be listed. */
  trouble: string | undefined;
}

/** A folder with a file open in the editor. Buffers beat the disk. */
export class OpenFolder {
  readonly documents = new Map<string, OpenDocument>();
  private readonly disk = new DiskFiles();
  private readonly watcher: FolderWatcher;
  private namesOnTheWay = new Set<string>();
  private last: { state: unknown[]; snapshot: Snapshot } | undefined;

  constructor(
    /** Absent for a document that is not on disk. */
    readonly directory: string | undefined,
    /** A file of another name is checked alone. */
    private readonly alone: boolean,
    private readonly openConfigurations: ReadonlyMap<string, OpenDocument>,
    changedOnDisk: () => void,
  ) {
    // Training writes checkpoints and logs beside the tokenizer all the time.
    const matters = (name: string | null) =>
      !name || kindOfName(name) || name.endsWith('.jinja') || this.namesOnTheWay.has(name);
    this.watcher = new FolderWatcher((name) => matters(name) && changedOnDisk());
  }

  pathOf(name: string): string | undefined {
    return this.directory === undefined ? undefined : path.join(this.directory, name);
  }

  uriOf(name: string): string {
    return this.documents.get(name)?.uri ?? URI.file(this.pathOf(name) ?? name).toString();
  }

  open(name: string, document: OpenDocument): void {
    this.documents.set(name, document);
    this.disk.forget(this.pathOf(name) ?? name);
  }

  dispose(): void {
    this.watcher.watchOnly([]);
  }

  /** The same object for as long as nothing has changed, so all that is derived from it is kept. */
  snapshot(): Snapshot {
    const { listed, trouble } = this.list();
    const names = [...new Set([...listed, ...this.documents.keys()])].sort();
    const buffers = new Map([...this.documents].map(([name, document]) => [name, document.current()]));
    const configurationPath =
      this.directory &&
      nearestConfiguration(this.directory, (file) => this.openConfigurations.has(file) || fs.existsSync(file));
    const configurationSource = configurationPath
      ? (this.openConfigurations.get(configurationPath)?.current() ??
        this.disk.read(path.dirname(configurationPath), CONFIGURATION_FILE))
      : undefined;
    const state = [
      trouble,
      configurationSource,
      ...names.map((name) => buffers.get(name) ?? `${name} ${stampOf(this.pathOf(name)!)}`),
      ...[...this.documents.values()].map(({ version }) => version),
    ];
    this.watch(listed);
    if (this.last?.state.length === state.length && state.every((part, index) => part === this.last!.state[index]))
      return this.last.snapshot;

    const configured = configurationPath
      ? configurationFor(this.directory, configurationPath, configurationSource!)
      : undefined;
    const open = (name: string) => buffers.get(name) ?? this.disk.read(this.directory!, name);
    const isOurs = names.length > 0 && (this.alone || names.some(isTokenizerFile));
    const buffer = this.openConfigurations.get(configurationPath ?? '');
    const snapshot = {
      folder: isOurs
        ? new Folder(names, open, configured?.configuration ?? DEFAULT_CONFIGURATION, renderTemplate)
        : undefined,
      configurationFile: configured && {
        uri: buffer?.uri ?? URI.file(configurationPath!).toString(),
        version: buffer?.version ?? null,
        source: configurationSource!,
        problems: configured.problems,
      },
      trouble,
    };
    this.last = { state, snapshot };
    return snapshot;
  }

  private list(): { listed: string[]; trouble?: string } {
    try {
      return { listed: this.alone ? [] : listFolder(this.directory!) };
    } catch (error) {
      const deleted = (error as NodeJS.ErrnoException).code === 'ENOENT';
      return { listed: [], trouble: deleted ? 'it no longer exists' : reasonOf(error) };
    }
  }

  private watch(listed: string[]): void {
    const { directory } = this;
    if (directory === undefined) return;
    const links = listed
      .map((name) => this.pathOf(name)!)
      .filter((file) => fs.existsSync(file) && isSymbolicLink(file));
    const targets = links.map((file) => fs.realpathSync(file));
    // The folders above tell when this one goes or comes back, and when a configuration appears.
    const above = [directory];
    while (path.dirname(above.at(-1)!) !== above.at(-1)) above.push(path.dirname(above.at(-1)!));
    this.namesOnTheWay = new Set([
      CONFIGURATION_FILE,
      TEMPLATE_FOLDER,
      ...[...above, ...targets].map((file) => path.basename(file)),
    ]);
    this.watcher.watchOnly([
      ...above,
      path.join(directory, TEMPLATE_FOLDER),
      ...targets.map((file) => path.dirname(file)),
    ]);
  }
}
