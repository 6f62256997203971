import { URI } from 'vscode-uri';
import { ModelFolder, type Snapshot } from '../workspace/model-folder';
import type { FolderSite } from '../workspace/sites';
import { FolderWatcher } from '../workspace/watcher';
import type { Workspace } from '../workspace/workspace';
import type { OpenDocument } from './documents';

/** A folder with a file open in the editor, in the editor's terms. */
export class OpenFolder {
  readonly documents = new Map<string, OpenDocument>();
  readonly model: ModelFolder;
  private readonly watcher: FolderWatcher;

  constructor(workspace: Workspace, site: Partial<FolderSite>, changedOnDisk: () => void) {
    this.model = new ModelFolder(workspace, site);
    this.watcher = new FolderWatcher(site.directory, () => {
      this.model.invalidate();
      changedOnDisk();
    });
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
    this.watcher.follow(snapshot.folder?.names ?? []);
    return snapshot;
  }

  dispose(): void {
    this.watcher.close();
  }
}
