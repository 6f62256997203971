import path from 'node:path';
import { BinaryFile, bytesInMemory } from '../formats/binary-file';
import { isBinary } from '../formats/file-kinds';
import { stampOf } from '../host/disk';
import { writeAll, WriteFailure } from '../host/write';
import { groupBy } from '../text/collections';
import { count } from '../text/wording';
import type { EditSide, Journal, JournalEntry, PartOfEdit } from './journal';
import { judge, type Judged, type PartState, type UnsavedTexts, wasUnsaved, withEditsMade } from './part-state';

export interface PendingFile {
  name: string;
  state: PartState;
  /** Why we could not write it. */
  failure?: string;
}

export interface PendingEdit {
  directory: string;
  label: string;
  files: PendingFile[];
}

const lastOfEachFile = <T extends PartOfEdit>(parts: T[]): T[] => [
  ...new Map(parts.map((one) => [one.part.name, one])).values(),
];

/** Follows each edit in the journal until all its files are saved, or none has it any more. */
export class PendingEdits {
  constructor(readonly journal: Journal) {}

  /** `undone` says that the user has just pressed undo or redo. */
  review(unsaved: UnsavedTexts, undone: boolean): PendingEdit[] {
    return [...groupBy(this.journal.entries, ({ directory }) => directory)].flatMap(([directory, entries]) => {
      const live = entries.flatMap((entry) => this.partsIfLive(entry, unsaved, undone));
      // Of several edits to one file, the last tells.
      const latest = lastOfEachFile(live);
      const isBeingSaved = latest.some(({ state }) => state === 'saved');
      const files = latest.map((judged): PendingFile => {
        const { part, state } = judged;
        // No editor saves a binary file, so we do, once a text file of its edit is saved.
        return isBeingSaved && state === 'unsaved' && isBinary(part.name)
          ? this.save(judged)
          : { name: part.name, state };
      });
      const pending = entries.filter(({ phase }) => phase === 'pending');
      if (files.every(({ state }) => state === 'saved')) return this.end(pending);
      const more = pending.length > 1 ? ` and ${count(pending.length - 1, 'more edit')}` : '';
      return [{ directory, label: pending[0]!.label + more, files }];
    });
  }

  /** The binary files as the edits in the editor make them, by path. With `expected`, an edit that is about to be applied counts. */
  binaryFiles(expected: boolean): Map<string, { version: string; read: () => BinaryFile }> {
    const entries = this.journal.entries.filter(
      ({ phase }) => phase === 'pending' || (expected && phase === 'expected'),
    );
    return new Map(
      entries.flatMap((entry) =>
        entry.parts
          .filter(({ name }) => isBinary(name))
          .map((part) => {
            const read = () =>
              new BinaryFile(part.name, bytesInMemory(new Uint8Array(this.journal.bytesOf(entry, part, 'new')!)));
            return [path.join(entry.directory, part.name), { version: `${entry.id} ${part.new}`, read }] as const;
          }),
      ),
    );
  }

  /** What each file must hold for the folder's edits to be whole, or gone. No bytes: it must not exist. */
  contentsFor(
    directory: string,
    side: EditSide,
    unsaved: UnsavedTexts,
  ): { name: string; bytes: Buffer | undefined; isCutOff: boolean }[] {
    const parts = this.journal.partsIn(directory);
    return lastOfEachFile(side === 'new' ? parts : parts.toReversed())
      .map((one) => judge(this.journal, one, unsaved))
      .filter(({ state }) => (side === 'new' ? state === 'absent' || state === 'cut-off' : state !== 'absent'))
      .map((one) => ({
        name: one.part.name,
        isCutOff: one.state === 'cut-off',
        bytes:
          (one.state === 'absent' ? withEditsMade(this.journal, one) : undefined) ??
          this.journal.bytesOf(one.entry, one.part, side),
      }));
  }

  /** The files that have changed again since the last edit. Reverting would lose that. */
  changedSince(directory: string, unsaved: UnsavedTexts): string[] {
    return lastOfEachFile(this.journal.partsIn(directory))
      .map((one) => judge(this.journal, one, unsaved))
      .flatMap(({ part, state, isExact }) => (isExact || state === 'absent' ? [] : [part.name]));
  }

  /** The files that had unsaved text before the first edit, and have not been saved since. */
  unsavedBefore(directory: string): string[] {
    return lastOfEachFile(this.journal.partsIn(directory).toReversed())
      .filter((one) => wasUnsaved(this.journal, one))
      .map(({ part }) => part.name);
  }

  forget(directory: string): void {
    for (const entry of this.journal.pendingIn(directory)) this.journal.remove(entry);
  }

  private save({ entry, part }: Judged): PendingFile {
    const { name } = part;
    try {
      writeAll(entry.directory, [{ name, bytes: this.journal.bytesOf(entry, part, 'new')! }]);
      return { name, state: 'saved' };
    } catch (error) {
      if (error instanceof WriteFailure) return { name, state: 'absent', failure: error.reason };
      throw error;
    }
  }

  private partsIfLive(entry: JournalEntry, unsaved: UnsavedTexts, undone: boolean): Judged[] {
    if (entry.phase === 'undo' && !undone) return [];
    const parts = entry.parts.map((part) => judge(this.journal, { entry, part }, unsaved));
    // An unsaved binary file only follows the texts.
    const telling = parts.filter(({ part, state }) => state === 'saved' || !isBinary(part.name));
    const isLive = telling.some(({ state, isExact }) => state !== 'absent' && (isExact || entry.phase === 'pending'));
    if (isLive !== (entry.phase === 'pending')) this.journal.update(entry, { phase: isLive ? 'pending' : 'expected' });
    return isLive ? parts : [];
  }

  /** An undo changes the same files again, so the last edit stays on as its own reverse. */
  private end(entries: JournalEntry[]): never[] {
    for (const entry of entries.slice(0, -1)) this.journal.remove(entry);
    for (const entry of entries.slice(-1)) {
      const parts = entry.parts.map((part) => ({
        ...part,
        old: part.new,
        new: part.old,
        stamp: stampOf(path.join(entry.directory, part.name)),
      }));
      const label = entry.label.startsWith('Undo ') ? entry.label.slice('Undo '.length) : `Undo ${entry.label}`;
      this.journal.update(entry, { label, parts, phase: 'undo' });
    }
    return [];
  }
}
