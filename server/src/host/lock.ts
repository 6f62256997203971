import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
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
  // Loaded late: it takes over Ctrl-C, which then waits until no file is being written.
  const { lock } = await import('proper-lockfile');
  const release = await lock(directory, {
    lockfilePath: path.join(directory, LOCK),
    stale: STALE_MS,
    retries: { retries: (1.5 * STALE_MS) / RETRY_MS, factor: 1, minTimeout: RETRY_MS },
    // The write still refuses files that have changed.
    onCompromised: () => undefined,
  }).catch((error: NodeJS.ErrnoException) => {
    const reason = error.code === 'ELOCKED' ? 'another command is editing it' : reasonOf(error);
    throw new Refusal(`Cannot edit ${directory}: ${reason}.`);
  });
  try {
    removeAbandoned(directory);
    return await action();
  } finally {
    await release().catch(() => undefined);
  }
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
