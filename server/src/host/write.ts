import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import { BinaryFile, type FolderFile } from '../formats/binary-file';
import { stagedName } from '../formats/file-kinds';
import { TextFile } from '../formats/text-file';
import { codeOf, isSymbolicLink, readFile, reasonOf, sameContent } from './disk';

const BOM = Uint8Array.of(0xef, 0xbb, 0xbf);
const OWNER_MAY_WRITE = 0o200;
const HELD = ['EPERM', 'EACCES', 'EBUSY'];
const RETRY_MS = 50;
const LONGEST_WAIT_MS = 5000;

/** One file of a write, with the paths of its staged copies. */
interface Step {
  name: string;
  bytes: Uint8Array;
  file: string;
  exists: boolean;
  fresh: string;
  backup: string;
}

export interface FileChange {
  /** Absent for a new file. */
  before: FolderFile | undefined;
  after: FolderFile;
}

export function changesBetween(before: Folder, after: Folder): FileChange[] {
  return after
    .filesNamed(after.editedNames)
    .map((file) => ({ before: before.file(file.name), after: file }))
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
    readonly file: string,
    readonly reason: string,
  ) {
    super(`Could not write ${file}: ${reason}. Nothing was changed in this folder.`);
  }
}

/** Writes the changes, unless one of their files has changed since it was read. */
export function writeChanges(directory: string, changes: FileChange[]): void {
  for (const {
    before,
    after: { name },
  } of changes) {
    const now = before && readFile(directory, name);
    if (now instanceof BinaryFile && !now.facts.whole) throw new WriteFailure(name, 'it can no longer be read');
    if (before && now ? !sameBytes(before, now) : fs.existsSync(path.join(directory, name)))
      throw new WriteFailure(name, 'it has changed since it was read');
  }
  writeAll(
    directory,
    changes.map(({ after }) => ({ name: after.name, bytes: bytesOnDisk(after) })),
  );
}

/** On Windows a file cannot be replaced while another program has it open, as a virus scanner or an editor may. */
export function moveFile(from: string, to: string): void {
  for (let waited = 0; ; waited += RETRY_MS) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      if (process.platform !== 'win32' || !HELD.includes(codeOf(error))) throw error;
      if (waited >= LONGEST_WAIT_MS) throw Object.assign(error as Error, { code: 'EBUSY' });
    }
    // The wait blocks, as the writes do, so that Ctrl-C cannot come between two files.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
  }
}

/**
 * Writes all of the files or none. Each is written beside its place and then renamed into it, so a symbolic link is
 * replaced and its target, which other revisions may share, is left alone.
 */
export function writeAll(directory: string, files: { name: string; bytes: Uint8Array }[]): void {
  const steps = files
    .map(({ name, bytes }) => {
      const file = path.join(directory, name);
      const beside = (side: 'new' | 'old') => path.join(directory, stagedName({ name, pid: process.pid, side }));
      return { name, bytes, file, exists: fs.existsSync(file), fresh: beside('new'), backup: beside('old') };
    })
    // A new file leaves no trace once it is in place, so it goes last.
    .sort((a, b) => Number(b.exists) - Number(a.exists));
  const removeStaged = () => {
    for (const file of steps.flatMap(({ fresh, backup }) => [backup, fresh])) fs.rmSync(file, { force: true });
  };

  const placed: Step[] = [];
  let current = '';
  try {
    for (const step of steps) {
      current = step.name;
      stage(directory, step);
    }
    for (const step of steps) {
      current = step.name;
      moveFile(step.fresh, step.file);
      placed.push(step);
    }
  } catch (error) {
    rollBack(placed);
    removeStaged();
    throw error instanceof WriteFailure ? error : new WriteFailure(current, reasonOf(error));
  }
  removeStaged();
}

function stage(directory: string, { name, bytes, exists, file, fresh, backup }: Step): void {
  const { mode, uid, gid } = fs.statSync(exists ? file : directory);
  const isLink = isSymbolicLink(file);
  if (!isLink && !(mode & OWNER_MAY_WRITE))
    throw new WriteFailure(name, `${exists ? 'it' : 'its folder'} is read-only`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(fresh, bytes, { flag: 'wx', flush: true });
  if (process.getuid?.() === 0) fs.chownSync(fresh, uid, gid);
  if (!exists) return;

  // A link's target may be read-only. The file that replaces the link is the user's own.
  fs.chmodSync(fresh, mode | OWNER_MAY_WRITE);
  if (isLink) fs.symlinkSync(fs.readlinkSync(file), backup);
  else fs.copyFileSync(file, backup, fs.constants.COPYFILE_FICLONE);
}

/** Should this fail too, the staged files stay, and `interrupted-edit` finds them. */
function rollBack(placed: Step[]): void {
  try {
    for (const { exists, file, backup } of placed) {
      if (exists) moveFile(backup, file);
      else fs.rmSync(file);
    }
  } catch (error) {
    throw new Refusal(`Only a part of the edit could be written: ${reasonOf(error)}. Mend that, and run "fix".`);
  }
}
