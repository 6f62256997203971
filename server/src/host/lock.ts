import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../edits/plan';
import { codeOf, isSystemError, reasonOf, stat } from './disk';
import { findKilledEdit, LONGEST_EDIT_MS } from './interrupted';

const LOCK = '.tokenizer-lens.lock';
const RETRY_MS = 100;
/** proper-lockfile rounds the time of a lock up to the next second. */
const LOCK_ROUNDING_MS = 1005;

/** Runs `action` while no other command edits the folder. */
export async function withLock<T>(directory: string, action: () => Promise<T>): Promise<T> {
  // Nobody can write here through us, and the write itself will say so.
  if (!isWritable(directory)) return action();
  const release = await acquire(directory);
  return action().finally(() => {
    try {
      release();
    } catch (error) {
      // Another command took the lock for stale, and will remove it.
      if (!isSystemError(error)) throw error;
    }
  });
}

/** A lock that is no newer than the files of a killed command was that command's. */
export function removeDeadLock(directory: string): void {
  const lock = path.join(directory, LOCK);
  const taken = stat(lock)?.mtimeMs;
  if (taken !== undefined && taken <= (findKilledEdit(directory)?.time ?? -Infinity) + LOCK_ROUNDING_MS)
    fs.rmSync(lock, { recursive: true, force: true });
}

/** The lock is taken and released synchronously, so that Ctrl-C finds it either held, and removes it, or gone. */
async function acquire(directory: string): Promise<() => void> {
  // Loaded late: it takes over Ctrl-C, which then waits until no file is being written.
  const { lockSync } = await import('proper-lockfile');
  removeDeadLock(directory);
  for (let waited = 0; waited < 1.5 * LONGEST_EDIT_MS; waited += RETRY_MS) {
    try {
      // The write still refuses files that have changed, so a lock that was lost needs no alarm.
      return lockSync(directory, {
        lockfilePath: path.join(directory, LOCK),
        stale: LONGEST_EDIT_MS,
        onCompromised: () => undefined,
      });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw new Refusal(`Cannot edit ${directory}: ${reasonOf(error)}.`);
    }
    await sleep(RETRY_MS);
  }
  throw new Refusal(`Cannot edit ${directory}: another command is editing it.`);
}

/** Lets a Ctrl-C that came during a long computation end the process. Signals are delivered between two turns. */
export async function allowInterrupt(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

function isWritable(directory: string): boolean {
  try {
    fs.accessSync(directory, fs.constants.W_OK);
    return true;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}
