import fs from 'node:fs';
import path from 'node:path';
import { bearsOnFolder, SUBFOLDERS } from '../formats/file-kinds';
import { isSymbolicLink, isSystemError, linkTargets } from '../host/disk';
import { isWithin } from '../host/paths';

/** Watches one model folder, the targets of its links, and the folders above it, as far as the editor does not. */
export class FolderWatcher {
  private watchers: fs.FSWatcher[] = [];
  private followed: string | undefined;

  constructor(
    private readonly directory: string | undefined,
    private readonly changed: () => void,
  ) {}

  /** Starts to watch, unless the same files are watched already. The editor reports changes below `clientRoots`. */
  follow(names: readonly string[], clientRoots: readonly string[]): void {
    const { directory } = this;
    const wanted = [...names, ...clientRoots].join('\n');
    if (directory === undefined || this.followed === wanted) return;
    this.close();
    this.followed = wanted;

    const targets = linkTargets(directory, names);
    // The folders above tell when this one goes or comes back, and when a configuration appears.
    const above = [directory];
    for (let step = directory; path.dirname(step) !== step; step = path.dirname(step)) above.push(path.dirname(step));
    const onTheWay = new Set([...SUBFOLDERS, ...[...above, ...targets].map((file) => path.basename(file))]);
    // On Windows, the parents of a watched folder cannot be renamed. Editors do not watch through links.
    const isCovered = clientRoots.some(
      (root) =>
        isWithin(directory, root) &&
        !above.some((step) => step !== root && isWithin(step, root) && isSymbolicLink(step)),
    );
    const own = isCovered ? [] : [...above, ...SUBFOLDERS.map((name) => path.join(directory, name))];
    for (const watched of new Set([...own, ...targets.map((file) => path.dirname(file))])) {
      this.watch(watched, (name) => {
        // A watcher dies with its folder, even if another of that name takes its place.
        if (name === null || onTheWay.has(name)) this.followed = undefined;
        // Training writes checkpoints and logs beside the tokenizer all the time.
        else if (!bearsOnFolder(name) && !bearsOnFolder(`${path.basename(watched)}/${name}`)) return;
        this.changed();
      });
    }
  }

  close(): void {
    for (const watcher of this.watchers) watcher.close();
    this.watchers = [];
    this.followed = undefined;
  }

  private watch(directory: string, listener: (name: string | null) => void): void {
    try {
      this.watchers.push(
        fs.watch(directory, { persistent: false }, (_, name) => listener(name)).on('error', () => listener(null)),
      );
    } catch (error) {
      // The folder is not there, or the system gives no watcher. A change is still seen at a later keystroke or request.
      if (!isSystemError(error)) throw error;
    }
  }
}
