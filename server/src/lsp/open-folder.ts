import { URI } from 'vscode-uri';
import type { ModelFolder, Snapshot } from '../workspace/model-folder';
import { FolderWatcher } from '../workspace/watcher';
import type { OpenDocument } from './documents';

/** A folder with a file open in the editor, in the editor's terms. */
export class OpenFolder {
  readonly documents = new Map<string, OpenDocument>();

  private readonly watcher: FolderWatcher;
  private base: { directory: string; watcher: FolderWatcher } | undefined;

  constructor(
    /** Its directory; for a lone file, that file. */
    readonly key: string,
    readonly model: ModelFolder,
    private readonly changed: () => void,
    private readonly watchedByClient: () => string[],
  ) {
    this.watcher = new FolderWatcher(model.site.directory, () => this.changedOnDisk());
  }

  changedOnDisk(): void {
    this.model.invalidate();
    this.changed();
  }

  /** Absent for a document that is not on disk. */
  get directory(): string | undefined {
    return this.model.site.directory;
  }

  uriOf(name: string): string {
    return this.documents.get(name)?.uri ?? URI.file(this.model.pathOf(name) ?? name).toString();
  }

  open(name: string, document: OpenDocument): void {
    this.documents.set(name, document);
    this.model.buffers.set(name, document);
    this.model.invalidate();
  }

  close(name: string): void {
    this.documents.delete(name);
    this.model.buffers.delete(name);
    this.model.invalidate();
  }

  snapshot(): Snapshot {
    const snapshot = this.model.snapshot();
    this.watcher.follow(snapshot.folder?.names ?? [], this.watchedByClient());
    this.followBase(snapshot.folder?.base?.names ?? []);
    return snapshot;
  }

  dispose(): void {
    this.watcher.close();
    this.base?.watcher.close();
  }

  /** An adapter's findings depend on its base, which may lie anywhere. */
  private followBase(names: readonly string[]): void {
    const directory = this.model.baseDirectory;
    if (directory !== undefined && directory !== this.base?.directory) {
      this.base?.watcher.close();
      this.base = { directory, watcher: new FolderWatcher(directory, () => this.changedOnDisk()) };
    }
    this.base?.watcher.follow(names, []);
  }
}
