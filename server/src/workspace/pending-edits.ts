import fs from 'node:fs';
import path from 'node:path';
import { BinaryFile, bytesInMemory } from '../formats/binary-file';
import { isBinary } from '../formats/file-kinds';
import { stampOf } from '../host/disk';
import { writeAll, WriteFailure } from '../host/write';
import { groupBy } from '../text/collections';
import type { TextBuffer } from '../text/text-buffer';
import { bomLength } from '../text/utf8';
import { count } from '../text/wording';
import type { EditSide, Journal, JournalEntry, JournalPart } from './journal';

/** `absent`: the file lacks its part of the edit. `cut-off`: its saving stopped part of the way. */
export type PartState = 'unsaved' | 'saved' | 'absent' | 'cut-off';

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

/** The editor's unsaved texts, by path. */
export type UnsavedTexts = ReadonlyMap<string, TextBuffer | undefined>;

type Judged = { entry: JournalEntry; part: JournalPart; state: PartState; isExact: boolean };

const withoutBom = (bytes: Uint8Array): Uint8Array => bytes.subarray(bomLength(bytes));
const same = (a: Uint8Array | undefined, b: Uint8Array | undefined): boolean =>
  a && b ? Buffer.compare(withoutBom(a), withoutBom(b)) === 0 : a === b;

/** Follows each edit in the journal until all its files are saved, or none has it any more. */
export class PendingEdits {
  constructor(readonly journal: Journal) {}

  /** `undone` says that the user has just pressed undo or redo. */
  review(unsaved: UnsavedTexts, undone: boolean): PendingEdit[] {
    return [...groupBy(this.journal.entries, ({ directory }) => directory)].flatMap(([directory, entries]) => {
      const live = entries.flatMap((entry) => this.partsIfLive(entry, unsaved, undone));
      // Of several edits to one file, the last tells.
      const latest = [...new Map(live.map((judged) => [judged.part.name, judged])).values()];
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
    const entries = this.pendingIn(directory);
    const judged = (side === 'new' ? entries : entries.toReversed()).flatMap((entry) =>
      entry.parts.map((part) => this.judge(entry, part, unsaved)),
    );
    return [...new Map(judged.map((one) => [one.part.name, one])).values()]
      .filter(({ state }) => (side === 'new' ? state === 'absent' || state === 'cut-off' : state !== 'absent'))
      .map(({ entry, part, state }) => ({
        name: part.name,
        isCutOff: state === 'cut-off',
        bytes: this.journal.bytesOf(entry, part, side),
      }));
  }

  /** The files that have changed again since the last edit. Reverting would lose that. */
  changedSince(directory: string, unsaved: UnsavedTexts): string[] {
    const judged = this.pendingIn(directory).flatMap((entry) =>
      entry.parts.map((part) => this.judge(entry, part, unsaved)),
    );
    return [...new Map(judged.map((one) => [one.part.name, one]))].flatMap(([name, { state, isExact }]) =>
      isExact || state === 'absent' ? [] : [name],
    );
  }

  forget(directory: string): void {
    for (const entry of this.pendingIn(directory)) this.journal.remove(entry);
  }

  private pendingIn(directory: string): JournalEntry[] {
    return this.journal.entries.filter((entry) => entry.directory === directory && entry.phase === 'pending');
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
    const parts = entry.parts.map((part) => this.judge(entry, part, unsaved));
    // An unsaved binary file only follows the texts.
    const telling = parts.filter(({ part, state }) => state === 'saved' || !isBinary(part.name));
    const isLive = telling.some(({ state, isExact }) => state !== 'absent' && (isExact || entry.phase === 'pending'));
    if (isLive !== (entry.phase === 'pending')) this.journal.update(entry, { phase: isLive ? 'pending' : 'expected' });
    return isLive ? parts : [];
  }

  private judge(entry: JournalEntry, part: JournalPart, unsaved: UnsavedTexts): Judged {
    const file = path.join(entry.directory, part.name);
    const [old, now] = [this.journal.bytesOf(entry, part, 'old'), this.journal.bytesOf(entry, part, 'new')];
    const disk = fs.existsSync(file) ? fs.readFileSync(file) : undefined;
    const isUntouched = stampOf(file) === part.stamp || same(disk, old);
    const judged = (state: PartState, isExact: boolean) => ({ entry, part, state, isExact });
    if (isBinary(part.name)) return judged(same(disk, now) ? 'saved' : isUntouched ? 'unsaved' : 'absent', true);

    // A new file is empty until it is saved.
    const isCutOff =
      old && disk && now && !isUntouched && disk.length < now.length - 1 && disk.equals(now.subarray(0, disk.length));
    if (isCutOff) return judged('cut-off', true);
    if (unsaved.has(file)) {
      const text = unsaved.get(file)?.bytes;
      return judged(text && same(text, old) && isUntouched ? 'absent' : 'unsaved', same(text, now));
    }
    if (same(disk, now)) return judged('saved', true);
    return judged(isUntouched || !disk?.length ? 'absent' : 'saved', false);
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
