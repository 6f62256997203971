import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import { BinaryFile, type FolderFile } from '../formats/binary-file';
import { kindOfName } from '../formats/file-kinds';
import { TextFile } from '../formats/text-file';
import { isSymbolicLink, readFile, reasonOf, sameContent } from './disk';

const BOM = Uint8Array.of(0xef, 0xbb, 0xbf);
const OWNER_MAY_WRITE = 0o200;
const STAGED = /^(\..+\.\d+)\.new$/;

export interface FileChange {
  /** Absent for a new file. */
  before: FolderFile | undefined;
  after: FolderFile;
}

export function changesBetween(before: Folder, after: Folder): FileChange[] {
  return after.editedNames
    .map((name) => ({ before: before.file(name), after: after.file(name)! }))
    .filter((change) => !change.before || !sameBytes(change.before, change.after));
}

export function bytesOnDisk(file: FolderFile): Uint8Array {
  if (file instanceof BinaryFile) return file.content;
  return file.disk.hiddenBom ? Buffer.concat([BOM, file.text.bytes]) : file.text.bytes;
}

const sameBytes = (a: FolderFile, b: FolderFile): boolean =>
  a instanceof TextFile && b instanceof TextFile
    ? sameContent(a, b)
    : Buffer.compare(bytesOnDisk(a), bytesOnDisk(b)) === 0;

export class WriteFailure extends Refusal {
  constructor(
    name: string,
    readonly reason: string,
  ) {
    super(`Could not write ${name}: ${reason}. Nothing was changed.`);
  }
}

/** Writes the changes, unless one of their files has changed since it was read. */
export function writeChanges(directory: string, changes: FileChange[]): void {
  for (const {
    before,
    after: { name },
  } of changes) {
    if (before ? !sameBytes(before, readFile(directory, name)) : fs.existsSync(path.join(directory, name)))
      throw new WriteFailure(name, 'it has changed since it was read');
  }
  writeAll(
    directory,
    changes.map(({ after }) => ({ name: after.name, bytes: bytesOnDisk(after) })),
  );
}

/**
 * Writes all of the files or none. Each is written beside its place and then renamed into it, so a symbolic link is
 * replaced and its target, which other revisions may share, is left alone.
 */
export function writeAll(directory: string, files: { name: string; bytes: Uint8Array }[]): void {
  const steps = files.map(({ name, bytes }) => {
    const file = path.join(directory, name);
    const beside = (ending: string) =>
      path.join(path.dirname(file), `.${path.basename(file)}.${process.pid}.${ending}`);
    return { name, bytes, file, exists: fs.existsSync(file), fresh: beside('new'), backup: beside('old') };
  });
  const placed: typeof steps = [];
  let current = steps[0];
  try {
    for (current of steps) {
      const { bytes, exists, file, fresh, backup } = current;
      const { mode, uid, gid } = fs.statSync(exists ? file : directory);
      const isLink = isSymbolicLink(file);
      if (!isLink && !(mode & OWNER_MAY_WRITE)) throw new Error(`${exists ? 'it' : 'its folder'} is read-only`);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(fresh, bytes, { flag: 'wx', flush: true });
      if (process.getuid?.() === 0) fs.chownSync(fresh, uid, gid);
      if (!exists) continue;
      fs.chmodSync(fresh, mode);
      if (isLink) fs.symlinkSync(fs.readlinkSync(file), backup);
      else fs.copyFileSync(file, backup, fs.constants.COPYFILE_FICLONE);
    }
    for (current of steps) {
      fs.renameSync(current.fresh, current.file);
      placed.push(current);
    }
  } catch (error) {
    // Should a rollback fail too, its backup stays on disk.
    for (const { exists, file, backup } of placed) {
      if (exists) fs.renameSync(backup, file);
      else fs.rmSync(file);
    }
    removeLeftovers(steps);
    throw new WriteFailure(current!.name, reasonOf(error));
  }
  removeLeftovers(steps);
}

function removeLeftovers(steps: { fresh: string; backup: string }[]): void {
  for (const file of steps.flatMap(({ fresh, backup }) => [fresh, backup])) fs.rmSync(file, { force: true });
}

/** Removes what a killed command wrote beside files that it never replaced. The caller holds the folder's lock. */
export function removeAbandoned(directory: string): void {
  const stems = fs.readdirSync(directory).flatMap((name) => STAGED.exec(name)?.[1] ?? []);
  const ours = stems.filter((stem) => kindOfName(stem.slice(1, stem.lastIndexOf('.'))));
  removeLeftovers(
    ours.map((stem) => ({ fresh: path.join(directory, `${stem}.new`), backup: path.join(directory, `${stem}.old`) })),
  );
}
