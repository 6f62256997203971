import { text } from 'node:stream/consumers';
import { readNamedFile } from '../host/disk';

/** A text file that the user names; `-` is standard input. */
export const readInput = async (file: string): Promise<string> =>
  file === '-' ? text(process.stdin) : readNamedFile(file);
