import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import type { Obstacle } from '../formats/facts';
import { kindOfName, TEMPLATE_FOLDER } from '../formats/file-kinds';
import { LARGEST_FILE, SourceFile } from '../formats/source-file';
import { TextBuffer } from '../text/text-buffer';
import { markLength } from '../text/utf8';

const REASONS: Record<string, string> = {
  ENOENT: 'it does not exist, or is a symbolic link that leads nowhere',
  ELOOP: 'it is a symbolic link that loops',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ENOTDIR: 'a part of its path is no folder',
  ENOSPC: 'the disk is full',
  EROFS: 'the file system is read-only',
};

export function reasonOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? message;
}

/** The files of a folder that we know by name. Weights are never among them. */
export function listFolder(directory: string, entries = fs.readdirSync(directory)): string[] {
  const templates = path.join(directory, TEMPLATE_FOLDER);
  const nested = entries.includes(TEMPLATE_FOLDER) && isDirectory(templates) ? fs.readdirSync(templates) : [];
  return [...entries, ...nested.map((name) => `${TEMPLATE_FOLDER}/${name}`)].filter(kindOfName).sort();
}

export function isDirectory(file: string): boolean {
  return stat(file)?.isDirectory() ?? false;
}

function stat(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file);
  } catch {
    return undefined;
  }
}

export const inodeOf = (file: string): number | undefined => stat(file)?.ino;

export const sizeOf = (file: string): number | undefined => stat(file)?.size;

/** Changes whenever the file, or what it links to, does. */
export function stampOf(file: string): string {
  const stats = stat(file);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'absent';
}

/** The folder that a file belongs to, by its path as given, and its name there. */
export function locate(file: string): { directory: string; name: string } {
  const [directory, name] = [path.dirname(file), path.basename(file)];
  const nested = `${path.basename(directory)}/${name}`;
  return kindOfName(nested) ? { directory: path.dirname(directory), name: nested } : { directory, name };
}

/** Never throws: a file that cannot be read carries the reason. */
export function readSource(directory: string, name: string): SourceFile {
  const at = { start: 0, end: 0 };
  const blocked = (obstacle: Obstacle) => new SourceFile(name, TextBuffer.from(''), { obstacle });
  let content: Buffer;
  try {
    const file = path.join(directory, name);
    const stats = fs.statSync(file);
    if (!stats.isFile()) return blocked({ cause: 'unopened', at, reason: 'it is not a regular file' });
    if (stats.size > LARGEST_FILE) return blocked({ cause: 'too-large', at, size: stats.size });
    content = fs.readFileSync(file);
  } catch (error) {
    return blocked({ cause: 'unopened', at, reason: reasonOf(error) });
  }
  if (kindOfName(name) !== 'sentencePiece') {
    if (/^(fffe|feff|00[2-7].|[2-7].00)$/.test(content.toString('hex', 0, 2))) return blocked({ cause: 'utf-16', at });
    if (!isUtf8(content)) return blocked({ cause: 'not-utf8', at });
  }
  // A plain Uint8Array, as editors' texts are too, keeps the scanners' code monomorphic.
  const mark = markLength(content);
  const bytes = new Uint8Array(content.buffer, content.byteOffset + mark, content.length - mark);
  return new SourceFile(name, new TextBuffer(bytes), { hiddenMark: mark > 0 });
}

export const sameContent = (a: SourceFile, b: SourceFile): boolean =>
  !a.disk.obstacle &&
  !b.disk.obstacle &&
  Boolean(a.disk.hiddenMark) === Boolean(b.disk.hiddenMark) &&
  Buffer.compare(a.text.bytes, b.text.bytes) === 0;

/** Why the disk gave no text. */
export const obstacleReason = (obstacle: Obstacle): string =>
  obstacle.cause === 'unopened'
    ? obstacle.reason
    : obstacle.cause === 'too-large'
      ? 'it is too large'
      : 'it is not UTF-8';

/** A text file that the user names, such as a template. */
export function readText(file: string): string {
  const { text, disk } = readSource(path.dirname(file), path.basename(file));
  if (disk.obstacle) throw new Refusal(`Cannot read ${file}: ${obstacleReason(disk.obstacle)}.`);
  return text.toString();
}
