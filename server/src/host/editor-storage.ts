// What the VS Code extension keeps in its own storage, so that an edit can be made whole.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Interruption, Recovery } from '../folder/interruption';
import { groupBy } from '../text/collections';
import { codeOf, readRange, sizeOf, stat } from './disk';
import { holdsSame } from './interrupted';

export const hashOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

/** Where a large file is kept while VS Code overwrites it. */
export const copyDuringSave = (storage: string, file: string): string => path.join(storage, `${hashOf(file)}.copy`);

function endsEarly(file: string): boolean {
  const size = sizeOf(file) ?? 0;
  const tail = Buffer.from(readRange(file, { start: Math.max(0, size - 64), end: size })).toString();
  return !(file.endsWith('.json') ? /\}\s*$/ : /\n$/).test(tail);
}

/** One of these files whose save never ended. */
export function findCutOffSave(storage: string, directory: string, names: string[]): Interruption | undefined {
  for (const name of names) {
    const file = path.join(directory, name);
    const copy = copyDuringSave(storage, file);
    if ((sizeOf(copy) ?? 0) <= (sizeOf(file) ?? Infinity) || !endsEarly(file)) continue;
    const leave = { restores: [], discards: [copy] };
    const takeBack = { ...leave, restores: [{ name, copy }] };
    return { cause: 'save', written: [], unwritten: [name], changedSince: [], finish: leave, takeBack, leave };
  }
  return undefined;
}

/** Format 1 of the journal: a folder for each edit, with `entry.json` and the old and new bytes under the names there. */
interface JournalEntry {
  id: string;
  time: number;
  directory: string;
  phase: 'pending' | 'expected' | 'undo';
  parts: { name: string; old?: string; new?: string }[];
}

/** The entry was written last, so a folder without a whole one belongs to an edit that was never made. */
function readEntry(folder: string): JournalEntry[] {
  try {
    return [JSON.parse(fs.readFileSync(path.join(folder, 'entry.json'), 'utf8')) as JournalEntry];
  } catch (error) {
    if (error instanceof SyntaxError || ['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return [];
    throw error;
  }
}

/** The unsaved edits that version 0.1 left for a folder. Once they are whole on disk, their copies are removed. */
export function findJournaledEdit(storage: string, directory: string): Interruption | undefined {
  const entries = (stat(storage) ? fs.readdirSync(storage) : [])
    .flatMap((id) => readEntry(path.join(storage, id)))
    .filter((entry) => entry.directory === directory && entry.phase === 'pending')
    .sort((a, b) => a.time - b.time);
  const parts = entries.flatMap(({ id, parts }) => {
    const copyOf = (kept: string | undefined) => kept && path.join(storage, id, kept);
    return parts.map((part) => ({ name: part.name, old: copyOf(part.old), new: copyOf(part.new) }));
  });
  const files = [...groupBy(parts, ({ name }) => name)].map(([name, versions]) => {
    const file = path.join(directory, name);
    const holds = (copy: string | undefined) => (copy ? holdsSame(file, copy) : !sizeOf(file));
    const latest = versions.at(-1)?.new;
    const isKnown = versions.some((version) => holds(version.old) || holds(version.new));
    return { name, old: versions[0].old, new: latest, isWritten: holds(latest), isKnown };
  });

  const discards = entries.map(({ id }) => path.join(storage, id));
  const namesOf = (wanted: (file: (typeof files)[number]) => boolean) => files.filter(wanted).map(({ name }) => name);
  const unwritten = namesOf(({ isWritten }) => !isWritten);
  if (unwritten.length === 0) return void discards.forEach((folder) => fs.rmSync(folder, { recursive: true }));

  const restoring = (side: 'old' | 'new'): Recovery => ({
    restores: files.map((file) => ({ name: file.name, copy: file[side] })),
    discards,
  });
  return {
    cause: 'journal',
    written: namesOf(({ isWritten }) => isWritten),
    unwritten,
    changedSince: namesOf(({ isKnown }) => !isKnown),
    finish: restoring('new'),
    takeBack: restoring('old'),
    leave: { restores: [], discards },
  };
}
