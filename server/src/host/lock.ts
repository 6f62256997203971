import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../edits/plan';
import { reasonOf } from './disk';
import { removeAbandoned } from './write';

const LOCK = '.tokenizer-lens.lock';
/** A lock this old was left by a process that was killed. Planning an edit never takes that long. */
const STALE_MS = 30_000;
const RETRY_MS = 100;

/** Runs `action` while no other command edits the folder. */
export async function withLock<T>(directory: string, action: () => Promise<T>): Promise<T> {
  // Nobody can write here through us, and the write itself will say so.
  if (!isWritable(directory)) return action();
  const release = await acquire(directory);
  try {
    removeAbandoned(directory);
    return await action();
  } finally {
    try {
      release();
    } catch {
      // Another command took the lock for stale, and will remove it.
    }
  }
}

/** The lock is taken and released synchronously, so that Ctrl-C finds it either held, and removes it, or gone. */
async function acquire(directory: string): Promise<() => void> {
  // Loaded late: it takes over Ctrl-C, which then waits until no file is being written.
  const { lockSync } = await import('proper-lockfile');
  for (let waited = 0; waited < 1.5 * STALE_MS; waited += RETRY_MS) {
    try {
      // The write still refuses files that have changed, so a lock that was lost needs no alarm.
      return lockSync(directory, {
        lockfilePath: path.join(directory, LOCK),
        stale: STALE_MS,
        onCompromised: () => undefined,
      });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED')
        throw new Refusal(`Cannot edit ${directory}: ${reasonOf(error)}.`);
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
  } catch {
    return false;
  }
}
