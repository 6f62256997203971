import path from 'node:path';
import {
  type Connection,
  DidChangeTextDocumentNotification,
  DidChangeWatchedFilesNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  HoverRequest,
  type TextDocumentContentChangeEvent,
  type TextDocumentItem,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { FILE, isDataFile, isTokenizerFile } from '../formats/file-kinds';
import { isDirectory, stat } from '../host/disk';
import { SAVED_STATE } from '../host/sources/saved-folder';
import { LANGUAGE_ID, method, type Notifications } from '../protocol/messages';
import { isDefined } from '../text/collections';
import { memoize } from '../text/keeping';
import { configuredDataset, type Dataset } from '../workspace/datasets';
import type { Snapshot } from '../workspace/model-folder';
import type { ModelState } from '../workspace/record-jobs';
import { Client } from './client';
import { OpenDocument } from './documents';
import { unlessDeclined } from './failures';
import { OpenDataset } from './open-dataset';
import { OpenFolders } from './open-folders';
import { Problems } from './problems';

/** A larger file of the model is taken from disk, since its text would travel with every batch. */
const LARGEST_UNSAVED = 2 * 2 ** 20;

const dataPath = (uri: string): string | undefined => {
  const { scheme, fsPath } = URI.parse(uri);
  return scheme === 'file' && isDataFile(path.basename(fsPath)) ? fsPath : undefined;
};

const fileOfModel = (directory: string, name: string = FILE.tokenizer): string =>
  URI.file(path.join(directory, name)).toString();

let snapshots = 0;
const numberOf = memoize<[Snapshot], number>(() => ++snapshots);

/** The files of rows that are checked: those in the editor that a configuration names, and those that were asked for. */
export class Datasets {
  private readonly documents = new Map<string, OpenDocument>();
  private tabs: string[] = [];
  /** The user's answers hold until the configuration says something new of that file. */
  private readonly asked = new Map<string, { dataset: Dataset; configured: string | undefined }>();
  private readonly byFile = new Map<string, OpenDataset>();
  private readonly subscribed = new Set<string>();
  private timer: NodeJS.Immediate | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
    private readonly problems: Problems,
    private readonly folders: OpenFolders,
  ) {}

  open(item: TextDocumentItem): void {
    const file = dataPath(item.uri);
    if (file && item.languageId !== LANGUAGE_ID)
      this.documents.set(file, new OpenDocument(item, path.basename(file), undefined));
    this.touch();
  }

  change(uri: string, version: number, changes: TextDocumentContentChangeEvent[]): void {
    const document = this.documents.get(dataPath(uri) ?? '');
    // Two patterns may match one name, and a change then comes twice.
    if (document && version > document.version) document.change(version, changes);
    this.touch();
  }

  close(uri: string): void {
    this.documents.delete(dataPath(uri) ?? '');
    this.touch();
  }

  keep(uris: string[]): void {
    const tabs = uris.map(dataPath).filter(isDefined);
    for (const closed of this.tabs.filter((file) => !tabs.includes(file))) this.asked.delete(closed);
    this.tabs = tabs;
    this.touch();
  }

  /** Something may have changed. */
  touch(): void {
    if (this.documents.size + this.tabs.length + this.asked.size + this.byFile.size > 0)
      this.timer ??= setImmediate(() => this.update());
  }

  ask(dataset: Dataset): OpenDataset | undefined {
    this.asked.set(dataset.file, { dataset, configured: JSON.stringify(this.configured(dataset.file)) });
    this.update(dataset.file);
    return this.byFile.get(dataset.file);
  }

  at(uri: string): OpenDataset | undefined {
    if (this.timer) this.update();
    return this.byFile.get(URI.parse(uri).fsPath);
  }

  /** A file by which the inspector knows the model. */
  modelFileOf({ model }: Dataset): string {
    return fileOfModel(model, this.folders.byKey.get(model)?.snapshot().folder?.names.find(isTokenizerFile));
  }

  hasModel({ model }: Dataset): boolean {
    return this.folders.byKey.get(model)?.snapshot().folder !== undefined;
  }

  stop(): void {
    clearImmediate(this.timer);
    for (const open of this.byFile.values()) open.close();
  }

  private configured(file: string): Dataset | undefined {
    return configuredDataset(file, this.folders.workspace.configurationBuffers);
  }

  datasetOf(file: string): Dataset | undefined {
    const configured = this.configured(file);
    const asked = this.asked.get(file);
    return asked && asked.configured === JSON.stringify(configured) ? asked.dataset : configured;
  }

  private update(askedFor?: string): void {
    clearImmediate(this.timer);
    this.timer = undefined;
    const files = new Set([...this.documents.keys(), ...this.tabs, ...this.asked.keys()]);
    const datasets = [...files]
      .filter((file) => this.documents.has(file) || stat(file))
      .flatMap((file) => this.datasetOf(file) ?? []);
    for (const [file, open] of this.byFile) {
      if (datasets.some((dataset) => dataset.file === file)) continue;
      this.byFile.delete(file);
      open.close();
    }
    this.folders.keep(
      'datasets',
      datasets.map(({ model }) => fileOfModel(model)),
    );
    for (const dataset of datasets) {
      const { file } = dataset;
      const modelFile = this.client.isOwn ? this.modelFileOf(dataset) : undefined;
      const state = { dataset, model: this.stateOf(dataset.model), modelFile, document: this.documents.get(file) };
      const { configurationBuffers } = this.folders.workspace;
      const open: OpenDataset =
        this.byFile.get(file) ??
        new OpenDataset(this.connection, this.problems, configurationBuffers, () => this.tellChecked(open), state);
      this.byFile.set(file, open);
      this.subscribeTo(isDirectory(file) ? SAVED_STATE : path.basename(file));
      open.update(state, { isAskedFor: file === askedFor });
    }
  }

  private stateOf(directory: string): ModelState {
    const openFolder = this.folders.byKey.get(directory);
    if (!openFolder) return { site: { directory } };
    const unsaved = [...openFolder.documents].filter(([, { text }]) => text.bytes.length <= LARGEST_UNSAVED);
    const texts = new Map(unsaved.map(([name, { text }]) => [name, text.bytes.slice()]));
    return {
      site: { directory },
      texts,
      audience: this.folders.workspace.audience,
      revision: `${numberOf(openFolder.snapshot())} ${openFolder.model.stamp()}`,
    };
  }

  private tellChecked({ state }: OpenDataset): void {
    const checked: Notifications['checked'] = { uris: [this.modelFileOf(state.dataset)] };
    if (this.client.isOwn) void this.connection.sendNotification(method('checked'), checked);
  }

  /** Our own client sends no data file until it is asked to, so that no other JSONL file is touched. */
  private subscribeTo(name: string): void {
    if (this.subscribed.has(name)) return;
    this.subscribed.add(name);
    const { client } = this.connection;
    const pattern = `**/${name.replace(/[[\]{}*]/g, '?')}`;
    const documentSelector = [{ scheme: 'file', pattern }];
    if (this.client.watchesFiles)
      void unlessDeclined(
        client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: pattern }] }),
      );
    if (!this.client.isOwn) return;
    void client.register(DidCloseTextDocumentNotification.type, { documentSelector });
    void client.register(DidChangeTextDocumentNotification.type, {
      documentSelector,
      syncKind: TextDocumentSyncKind.Incremental,
    });
    void client.register(DidOpenTextDocumentNotification.type, { documentSelector });
    void client.register(HoverRequest.type, { documentSelector });
  }
}
