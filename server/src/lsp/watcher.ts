import fs from 'node:fs';
import { inodeOf } from '../host/disk';

/** Watches a changing set of folders. Clients differ in whether they watch for us, so the server does it itself. */
export class FolderWatcher {
  private readonly watchers = new Map<string, { inode: number; watcher: fs.FSWatcher }>();

  constructor(private readonly changed: (name: string | null) => void) {}

  watchOnly(directories: string[]): void {
    const inodes = new Map(directories.map((directory) => [directory, inodeOf(directory)]));
    for (const [directory, { inode, watcher }] of this.watchers) {
      if (inodes.get(directory) === inode) continue;
      watcher.close();
      this.watchers.delete(directory);
    }
    for (const [directory, inode] of inodes) {
      if (inode === undefined || this.watchers.has(directory)) continue;
      try {
        const watcher = fs
          .watch(directory, { persistent: false }, (_, name) => this.changed(name))
          .on('error', () => this.changed(null));
        this.watchers.set(directory, { inode, watcher });
      } catch {
        // Where the system gives no watcher, changes are still seen at the next keystroke or request.
      }
    }
  }
}
