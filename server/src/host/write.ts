import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import type { TextFile } from '../formats/text-file';
import { readText, reasonOf, sameContent } from './disk';

const BOM = Uint8Array.of(0xef, 0xbb, 0xbf);

export interface FileChange {
  /** Absent for a new file. */
  before: TextFile | undefined;
  after: TextFile;
}

export function changesBetween(before: Folder, after: Folder): FileChange[] {
  return after.editedNames
    .map((name) => ({ before: before.textFile(name), after: after.textFile(name)! }))
    .filter((change) => !change.before || !sameContent(change.before, change.after));
}

/**
 * Writes all of the files or none. Each is written beside its place and then renamed into it, so a symbolic link is
 * replaced and its target, which other revisions may share, is left alone.
 */
export function writeAll(directory: string, changes: FileChange[]): void {
  const steps = changes.map((change) => {
    const file = path.join(directory, change.after.name);
    const beside = (ending: string) =>
      path.join(path.dirname(file), `.${path.basename(file)}.${process.pid}.${ending}`);
    return { ...change, file, fresh: beside('new'), backup: beside('old') };
  });
  const placed: typeof steps = [];
  let current = steps[0];
  try {
    for (current of steps) {
      const { before, after, file, fresh, backup } = current;
      if (before ? !sameContent(before, readText(directory, before.name)) : fs.existsSync(file))
        throw new Error('it has changed since it was read');
      fs.writeFileSync(fresh, after.disk.hiddenBom ? Buffer.concat([BOM, after.text.bytes]) : after.text.bytes, {
        flag: 'wx',
        flush: true,
      });
      if (!before) continue;
      fs.chmodSync(fresh, fs.statSync(file).mode);
      if (fs.lstatSync(file).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(file), backup);
      else fs.copyFileSync(file, backup, fs.constants.COPYFILE_FICLONE);
    }
    for (current of steps) {
      fs.renameSync(current.fresh, current.file);
      placed.push(current);
    }
  } catch (error) {
    // Should a rollback fail too, its backup stays on disk.
    for (const { before, file, backup } of placed) {
      if (before) fs.renameSync(backup, file);
      else fs.rmSync(file);
    }
    removeLeftovers(steps);
    throw new Refusal(`Could not write ${current?.after.name}: ${reasonOf(error)}. Nothing was changed.`);
  }
  removeLeftovers(steps);
}

function removeLeftovers(steps: { fresh: string; backup: string }[]): void {
  for (const file of steps.flatMap(({ fresh, backup }) => [fresh, backup])) fs.rmSync(file, { force: true });
}
