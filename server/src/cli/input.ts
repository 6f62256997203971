import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { Refusal } from '../edits/plan';
import { LARGEST_FILE } from '../formats/facts';
import { reasonOf, reasonOfProblem, stat, textFileOf } from '../host/disk';
import { STANDARD_INPUT } from '../host/paths';

/** A text that the user names: a file, a pipe, or `-` for standard input. */
export async function readInput(file: string): Promise<string> {
  const refusal = (reason: string) => new Refusal(`Cannot read ${file}: ${reason}.`);
  const tooLarge = refusal(`it is larger than ${LARGEST_FILE / 2 ** 20} MB`);
  if ((stat(file)?.size ?? 0) > LARGEST_FILE) throw tooLarge;

  // `end` is the last byte that is read, so one too many shows.
  const stream = STANDARD_INPUT.includes(file) ? process.stdin : fs.createReadStream(file, { end: LARGEST_FILE });
  const content = await buffer(stream).catch((error: unknown) => Promise.reject(refusal(reasonOf(error))));
  if (content.length > LARGEST_FILE) throw tooLarge;

  const { text, disk } = textFileOf(file, content);
  if (disk.fileProblem) throw refusal(reasonOfProblem(disk.fileProblem));
  return text.toString();
}
