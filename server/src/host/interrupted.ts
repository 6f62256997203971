// What a killed command left in a folder. `write.ts` stages all files, renames them in turn, and then clears up.
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import type { Interruption, Recovery } from '../folder/interruption';
import { readStagedName, type StagedName, stagedName } from '../formats/file-kinds';
import { groupBy, isDefined } from '../text/collections';
import { codeOf, listFolder, reasonOf, stat } from './disk';
import { moveFile, writeAll } from './write';

/** No edit takes this long, so a process with the number of an older one is another. */
export const LONGEST_EDIT_MS = 30_000;

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

export const holdsSame = (a: string, b: string): boolean =>
  stat(a) !== undefined && stat(a)?.size === stat(b)?.size && fs.readFileSync(a).equals(fs.readFileSync(b));

/** The latest killed edit of a folder, and when it last wrote. */
export function findKilledEdit(directory: string): (Interruption & { time: number }) | undefined {
  const pathOf = (staged: StagedName) => path.join(directory, stagedName(staged));
  const timeOf = (staged: StagedName) => fs.lstatSync(pathOf(staged), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  const all = listFolder(directory, readStagedName).map(readStagedName).filter(isDefined);
  const [latest] = [...groupBy(all, ({ pid }) => pid)]
    .map(([pid, staged]) => ({ pid, staged, time: Math.max(...staged.map(timeOf)) }))
    .filter(({ pid, time }) => Date.now() - time > LONGEST_EDIT_MS || !isRunning(pid))
    .sort((a, b) => b.time - a.time);
  if (!latest) return undefined;

  const { pid, staged, time } = latest;
  const fresh = staged.filter(({ side }) => side === 'new');
  const unwritten = fresh.map(({ name }) => name);
  const holdsOldCopy = (name: string) =>
    holdsSame(path.join(directory, name), path.join(directory, stagedName({ name, pid, side: 'old' })));
  const placed = staged.filter(({ name }) => !unwritten.includes(name));
  // git, or a hand, may have put a file back since. Its new bytes are then gone.
  const replaced = placed.filter(({ name }) => !holdsOldCopy(name));
  const putBack = placed.filter((copy) => !replaced.includes(copy)).map(({ name }) => name);
  const written = replaced.map(({ name }) => name);
  const differsFromCopy = (name: string) =>
    staged.some((other) => other.name === name && other.side === 'old')
      ? !holdsOldCopy(name)
      : stat(path.join(directory, name));
  const isNewer = (name: string) => (stat(path.join(directory, name))?.mtimeMs ?? Infinity) > time;
  const restoring = (copies: StagedName[]): Recovery => ({
    restores: copies.map((copy) => ({ name: copy.name, copy: pathOf(copy) })),
    // Should this be interrupted too, an old copy without its new one would pass for a file that was written.
    discards: [...staged.filter(({ side }) => side === 'old'), ...fresh].map(pathOf),
  });
  return {
    cause: 'command',
    time,
    written,
    unwritten: [...unwritten, ...putBack],
    changedSince: [...written.filter(isNewer), ...unwritten.filter(differsFromCopy)],
    finish: putBack.length ? undefined : restoring(fresh),
    takeBack: restoring(replaced),
    leave: restoring([]),
  };
}

export function recover(directory: string, { restores, discards }: Recovery): void {
  try {
    for (const { name, copy } of restores) {
      const file = path.join(directory, name);
      if (copy === undefined) fs.rmSync(file, { force: true });
      else if (path.dirname(copy) === path.dirname(file)) moveFile(copy, file);
      else writeAll(directory, [{ name, bytes: fs.readFileSync(copy) }]);
    }
    for (const file of discards) fs.rmSync(file, { force: true, recursive: true });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`Cannot write in ${directory}: ${reasonOf(error)}. Mend that, and take the fix again.`);
  }
}
