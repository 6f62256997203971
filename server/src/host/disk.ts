import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { BinaryFile, type FolderFile } from '../formats/binary-file';
import { LARGEST_FILE } from '../formats/facts';
import { isBinary, kindOfName, SUBFOLDERS } from '../formats/file-kinds';
import { type FileProblem, ReadFailure } from '../formats/problems';
import { TextFile } from '../formats/text-file';
import type { Span } from '../text/span';
import { TextBuffer } from '../text/text-buffer';
import { bomLength } from '../text/utf8';

const REASONS: Record<string, string> = {
  ENOENT: 'it does not exist, or is a symbolic link that leads nowhere',
  ELOOP: 'it is a symbolic link that loops',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ENOTDIR: 'a part of its path is no folder',
  ENOSPC: 'the disk is full',
  EISDIR: 'it is a folder',
  EIO: 'the disk reports an error',
  EBUSY: 'another program holds it',
  EROFS: 'the file system is read-only',
};

/** A call to the system has failed, and not our code. */
export const isSystemError = (error: unknown): error is Error & { code: string } =>
  error instanceof Error && 'code' in error && typeof error.code === 'string';

/** The system's name for why a call failed. Any other error is a bug, and is thrown on. */
export function codeOf(error: unknown): string {
  if (isSystemError(error)) return error.code;
  throw error;
}

export function reasonOf(error: unknown): string {
  return REASONS[codeOf(error)] ?? (error as Error).message;
}

/** The files of a folder that we know by name, or those that pass another test. */
export function listFolder(directory: string, wanted: (name: string) => unknown = kindOfName): string[] {
  const entries = fs.readdirSync(directory);
  const nested = SUBFOLDERS.filter(
    (inner) => entries.includes(inner) && isDirectory(path.join(directory, inner)),
  ).flatMap((inner) => fs.readdirSync(path.join(directory, inner)).map((name) => `${inner}/${name}`));
  return [...entries, ...nested].filter(wanted).sort();
}

export function isDirectory(file: string): boolean {
  return stat(file)?.isDirectory() ?? false;
}

/** Whoever opens the file learns why there is nothing to tell. */
export function stat(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file);
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

export const isSymbolicLink = (file: string): boolean =>
  fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** What the links among a folder's files lead to. */
export const linkTargets = (directory: string, names: readonly string[]): string[] =>
  names
    .map((name) => path.join(directory, name))
    .filter((file) => fs.existsSync(file) && isSymbolicLink(file))
    .map((file) => fs.realpathSync(file));

export const sizeOf = (file: string): number | undefined => stat(file)?.size;

/** Changes whenever the file, or what it links to, does. */
export function stampOf(file: string): string {
  const stats = stat(file);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'absent';
}

/** Never throws: a file that cannot be read carries the reason. */
export const readFile = (directory: string, name: string): FolderFile =>
  isBinary(name) ? openBinary(path.join(directory, name), name) : readText(directory, name);

const openBinary = (file: string, name: string): BinaryFile =>
  new BinaryFile(name, { size: sizeOf(file) ?? 0, read: (span) => readRange(file, span) });

export function readRange(file: string, { start, end }: Span): Uint8Array {
  let descriptor: number | undefined;
  // Opening a pipe would wait for ever.
  if (stat(file)?.isFile() === false) throw new ReadFailure('it is not a regular file');
  try {
    descriptor = fs.openSync(file, 'r');
    const bytes = new Uint8Array(end - start);
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
  } catch (error) {
    throw new ReadFailure(reasonOf(error));
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

const blockedText = (name: string, fileProblem: FileProblem) =>
  new TextFile(name, TextBuffer.from(''), { fileProblem });

export function readText(directory: string, name: string): TextFile {
  const at = { start: 0, end: 0 };
  const blocked = (fileProblem: FileProblem) => blockedText(name, fileProblem);
  try {
    const file = path.join(directory, name);
    const stats = fs.statSync(file);
    if (!stats.isFile()) return blocked({ cause: 'unopened', at, reason: 'it is not a regular file' });
    if (stats.size > LARGEST_FILE) return blocked({ cause: 'too-large', at, size: stats.size });
    return textFileOf(name, fs.readFileSync(file));
  } catch (error) {
    return blocked({ cause: 'unopened', at, reason: reasonOf(error) });
  }
}

export function textFileOf(name: string, content: Buffer): TextFile {
  const at = { start: 0, end: 0 };
  const blocked = (fileProblem: FileProblem) => blockedText(name, fileProblem);
  if (/^(fffe|feff|00[2-7].|[2-7].00)$/.test(content.toString('hex', 0, 2))) return blocked({ cause: 'utf-16', at });
  if (!isUtf8(content)) return blocked({ cause: 'not-utf8', at });
  // A plain Uint8Array, as editors' texts are too, keeps the scanners' code monomorphic.
  const bom = bomLength(content);
  const bytes = new Uint8Array(content.buffer, content.byteOffset + bom, content.length - bom);
  return new TextFile(name, new TextBuffer(bytes), { hiddenBom: bom > 0 });
}

export const sameContent = (a: TextFile, b: TextFile): boolean =>
  !a.disk.fileProblem &&
  !b.disk.fileProblem &&
  Boolean(a.disk.hiddenBom) === Boolean(b.disk.hiddenBom) &&
  Buffer.compare(a.text.bytes, b.text.bytes) === 0;

/** Why the disk gave no text. */
export const reasonOfProblem = (fileProblem: FileProblem): string =>
  fileProblem.cause === 'unopened'
    ? fileProblem.reason
    : fileProblem.cause === 'too-large'
      ? 'it is too large'
      : 'it is not UTF-8';
