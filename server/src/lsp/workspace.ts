import path from 'node:path';
import type { TextDocumentContentChangeEvent, TextDocumentItem } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { CONFIGURATION_FILE } from '../engine/configuration-file';
import { kindOfName } from '../formats/file-kinds';
import { locate } from '../host/disk';
import type { Folder } from '../model/folder';
import { OpenDocument } from './documents';
import { OpenFolder } from './open-folder';
import { LANGUAGE_ID } from './protocol';

/** A file of ours, in the newest snapshot of its folder. */
export interface Subject {
  home: OpenFolder;
  folder: Folder;
  file: string;
}

interface Address {
  /** Tells folders apart; a lone file is a folder of its own. */
  key: string;
  directory: string | undefined;
  name: string;
  alone: boolean;
}

function addressOf(uri: string): Address {
  const parsed = URI.parse(uri);
  if (parsed.scheme !== 'file')
    return { key: uri, directory: undefined, name: path.posix.basename(parsed.path) || 'untitled', alone: true };
  const { directory, name } = locate(parsed.fsPath);
  const alone = !kindOfName(name);
  return { key: alone ? parsed.fsPath : directory, directory, name, alone };
}

/** The folders that have a file open, or that the client asks to keep. */
export class Workspace {
  readonly folders = new Map<string, OpenFolder>();
  private readonly configurations = new Map<string, OpenDocument>();
  private kept = new Set<string>();

  constructor(
    private readonly events: {
      changed: (home: OpenFolder, delay?: number) => void;
      closed: (home: OpenFolder) => void;
    },
  ) {}

  open(item: TextDocumentItem): void {
    const address = addressOf(item.uri);
    const { key, directory, name, alone } = address;
    if (name === CONFIGURATION_FILE) this.configurations.set(key, new OpenDocument(item, name, directory));
    else if (!alone || kindOfName(name) || item.languageId === LANGUAGE_ID)
      this.folderAt(address).open(name, new OpenDocument(item, name, directory));
    this.touch(address);
  }

  change(uri: string, version: number, changes: TextDocumentContentChangeEvent[]): void {
    const address = addressOf(uri);
    (this.configurations.get(address.key) ?? this.folders.get(address.key)?.documents.get(address.name))?.change(
      version,
      changes,
    );
    this.touch(address);
  }

  saved(uri: string): void {
    this.touch(addressOf(uri));
  }

  close(uri: string): void {
    const address = addressOf(uri);
    this.configurations.delete(address.key);
    this.folders.get(address.key)?.documents.delete(address.name);
    this.release();
    this.touch(address);
  }

  keep(uris: string[]): void {
    const addresses = uris.map(addressOf).filter(({ alone }) => !alone);
    this.kept = new Set(addresses.map(({ key }) => key));
    for (const address of addresses.filter(({ key }) => !this.folders.has(key)))
      this.events.changed(this.folderAt(address));
    this.release();
  }

  subject(uri: string): Subject | undefined {
    const { key, name } = addressOf(uri);
    const home = this.folders.get(key);
    const folder = home?.snapshot().folder;
    return home && folder?.names.includes(name) ? { home, folder, file: name } : undefined;
  }

  private folderAt({ key, directory, alone }: Address): OpenFolder {
    // A save or a checkout comes as a burst of events, with the file half written in between.
    const settlingMs = 100;
    const home: OpenFolder =
      this.folders.get(key) ??
      new OpenFolder(directory, alone, this.configurations, () => this.events.changed(home, settlingMs));
    this.folders.set(key, home);
    return home;
  }

  private touch({ key, name }: Address): void {
    for (const [other, home] of this.folders)
      if (other === key || name === CONFIGURATION_FILE) this.events.changed(home);
  }

  private release(): void {
    for (const [key, home] of this.folders) {
      if (home.documents.size > 0 || this.kept.has(key)) continue;
      this.folders.delete(key);
      home.dispose();
      this.events.closed(home);
    }
  }
}
