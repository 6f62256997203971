import path from 'node:path';
import type { TextDocumentContentChangeEvent, TextDocumentItem } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Folder } from '../folder/folder';
import {
  bearsOnFolder,
  CONFIGURATION_FILE,
  isGguf,
  isJinja,
  kindOfName,
  readsChat,
  standsForFolder,
  SUBFOLDERS,
} from '../formats/file-kinds';
import { isWithin, locate } from '../host/paths';
import { LANGUAGE_ID, TEMPLATE_LANGUAGE_ID } from '../protocol/messages';
import { ModelFolder } from '../workspace/model-folder';
import { Workspace } from '../workspace/workspace';
import { OpenDocument } from './documents';
import { OpenFolder } from './open-folder';

/** A file of ours, in the newest snapshot of its folder. */
export interface OpenFile {
  openFolder: OpenFolder;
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
  const alone = !standsForFolder(name);
  return { key: alone ? parsed.fsPath : directory, directory, name, alone };
}

const isOursAlone = (name: string, { languageId, text }: TextDocumentItem): boolean =>
  languageId === LANGUAGE_ID || (isJinja(name) && (languageId === TEMPLATE_LANGUAGE_ID || readsChat(text)));

/** The folders that have a file open, or that the client asks to keep. */
export class OpenFolders {
  readonly byKey = new Map<string, OpenFolder>();
  private readonly configurations = new Map<string, OpenDocument>();
  readonly workspace = new Workspace({ configurationBuffers: this.configurations });
  private readonly kept = { client: new Set<string>(), datasets: new Set<string>() };
  /** The folders below which the editor tells of changes on disk. */
  watchedByClient = (): string[] => [];

  constructor(
    private readonly events: {
      changed: (openFolder: OpenFolder, delay?: number) => void;
      closed: (openFolder: OpenFolder) => void;
    },
  ) {}

  open(item: TextDocumentItem): void {
    const address = addressOf(item.uri);
    const { key, directory, name, alone } = address;
    if (name === CONFIGURATION_FILE) this.configurations.set(key, new OpenDocument(item, name, directory));
    else if (!isGguf(name) && (!alone || kindOfName(name) || isOursAlone(name, item)))
      this.folderAt(address).open(name, new OpenDocument(item, name, directory));
    this.touch(address);
  }

  change(uri: string, version: number, changes: TextDocumentContentChangeEvent[]): void {
    const address = addressOf(uri);
    (this.configurations.get(address.key) ?? this.documentAt(uri))?.change(version, changes);
    this.touch(address);
  }

  saved(uri: string): void {
    const address = addressOf(uri);
    const document = this.documentAt(uri);
    if (document) document.isEdited = false;
    this.byKey.get(address.key)?.model.invalidate();
    this.touch(address);
  }

  close(uri: string): void {
    const address = addressOf(uri);
    this.configurations.delete(address.key);
    this.byKey.get(address.key)?.close(address.name);
    this.release();
    this.touch(address);
  }

  keep(owner: keyof OpenFolders['kept'], uris: string[]): void {
    const addresses = uris.map(addressOf).filter(({ alone, name, directory }) => !alone || (directory && isGguf(name)));
    this.kept[owner] = new Set(addresses.map(({ key }) => key));
    for (const address of addresses.filter(({ key }) => !this.byKey.has(key)))
      this.events.changed(this.folderAt(address));
    this.release();
  }

  /** The editor says that a file or a folder came, changed or went. */
  changedOnDisk(file: string): void {
    const { directory, name } = locate(file);
    for (const [key, openFolder] of this.byKey) {
      const isInside = key === directory && (bearsOnFolder(name) || SUBFOLDERS.includes(name));
      if (isInside || isWithin(key, name === CONFIGURATION_FILE ? directory : file)) openFolder.changedOnDisk();
    }
  }

  documentAt(uri: string): OpenDocument | undefined {
    const { key, name } = addressOf(uri);
    return this.byKey.get(key)?.documents.get(name);
  }

  fileAt(uri: string): OpenFile | undefined {
    const { key, name } = addressOf(uri);
    const openFolder = this.byKey.get(key);
    const folder = openFolder?.snapshot().folder;
    return openFolder && folder && (name === folder.firstName || folder.textFile(name))
      ? { openFolder, folder, file: name }
      : undefined;
  }

  /** For an edit, which must not build on what a watcher has yet to report. */
  freshFileAt(uri: string): OpenFile | undefined {
    this.byKey.get(addressOf(uri).key)?.model.invalidate();
    return this.fileAt(uri);
  }

  private folderAt({ key, directory, name, alone }: Address): OpenFolder {
    // A save or a checkout comes as a burst of events, with the file half written in between.
    const settlingMs = 100;
    const openFolder: OpenFolder =
      this.byKey.get(key) ??
      new OpenFolder(
        key,
        new ModelFolder(this.workspace, { directory, loneName: alone ? name : undefined }),
        () => this.events.changed(openFolder, settlingMs),
        () => this.watchedByClient(),
      );
    this.byKey.set(key, openFolder);
    return openFolder;
  }

  private touch({ key, name }: Address): void {
    for (const [other, openFolder] of this.byKey) {
      if (name === CONFIGURATION_FILE) openFolder.model.invalidate();
      if (other === key || name === CONFIGURATION_FILE) this.events.changed(openFolder);
    }
  }

  private release(): void {
    for (const [key, openFolder] of this.byKey) {
      if (openFolder.documents.size > 0 || Object.values(this.kept).some((keys) => keys.has(key))) continue;
      this.byKey.delete(key);
      openFolder.dispose();
      this.workspace.release();
      this.events.closed(openFolder);
    }
  }
}
