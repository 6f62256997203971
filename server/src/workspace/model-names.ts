// The names that users have for a model that is only read. A path that exists always wins.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import { CONFIGURATION_FILE, isModelFolder } from '../formats/file-kinds';
import { ReadFailure } from '../formats/problems';
import { isDirectory, listFolder } from '../host/disk';
import { checkOut } from '../host/git';
import { foldersInCache } from '../host/hub-cache';
import { nearestConfiguration } from './configuration';
import { TOKENIZER_FILES } from './sites';

/** For `org/name`, its folder in the Hugging Face cache. Nothing is downloaded. */
export const withCache = (given: string): string =>
  (fs.existsSync(given) ? undefined : foldersInCache(given).find(isDirectory)) ?? given;

/** The same, and for git's `REV:PATH` a copy that lasts as long as the process. */
export function withRevisions(given: string): string {
  if (fs.existsSync(given) || !given.includes(':') || path.win32.isAbsolute(given)) return withCache(given);
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-'));
  process.once('exit', () => fs.rmSync(copy, { recursive: true, force: true }));
  try {
    // The configuration says how the user judges both versions, so today's holds for the old one too.
    const configuration = nearestConfiguration(checkOut(given, copy));
    if (configuration) fs.copyFileSync(configuration, path.join(copy, CONFIGURATION_FILE));
  } catch (error) {
    if (error instanceof ReadFailure)
      throw new Refusal(
        `Cannot read ${given}: ${error.message}. Give a folder, or REV:PATH from the repository's root.`,
      );
    throw error;
  }
  if (!isModelFolder(listFolder(copy)))
    throw new Refusal(`Found no tokenizer files in ${given}: it has no ${TOKENIZER_FILES}.`);
  return copy;
}
