import path from 'node:path';
import { kindOfName } from '../formats/file-kinds';
import { isSymbolicLink } from './disk';

/** The folder that a file belongs to, by its path as given, and its name there. */
export function locate(file: string): { directory: string; name: string } {
  const directory = path.dirname(file);
  const name = path.basename(file);
  const nested = `${path.basename(directory)}/${name}`;
  return kindOfName(nested) ? { directory: path.dirname(directory), name: nested } : { directory, name };
}

/** Whether a path is a folder's own, or below it. */
export const isWithin = (file: string, directory: string): boolean =>
  file === directory || file.startsWith(directory.endsWith(path.sep) ? directory : directory + path.sep);

export const STANDARD_INPUT = ['-', '/dev/stdin'];

/** The subfolder that a folder's file lies in, if that is a symbolic link. */
export function linkedFolderOf(directory: string, name: string): string | undefined {
  const subfolder = path.posix.dirname(name);
  return subfolder !== '.' && isSymbolicLink(path.join(directory, subfolder)) ? subfolder : undefined;
}
