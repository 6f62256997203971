import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { FolderFile } from '../formats/binary-file';
import { codeOf, stampOf } from '../host/disk';
import { bytesOnDisk, type FileChange } from '../host/write';

const ENTRY_FILE = 'entry.json';

export type EditSide = 'old' | 'new';

/** One file of an edit. Its bytes before and after are kept beside the entry, under these names. */
export interface JournalPart extends Record<EditSide, string | undefined> {
  name: string;
  /** The file on disk when the edit was made. */
  stamp: string;
}

export interface JournalEntry {
  id: string;
  time: number;
  label: string;
  directory: string;
  parts: JournalPart[];
  /** `expected`: no file shows it now. `undo`: it is the reverse of a saved edit, and only an undo brings it about. */
  phase: 'pending' | 'expected' | 'undo';
}

export interface PartOfEdit {
  entry: JournalEntry;
  part: JournalPart;
}

/** The editor's edits that are not known to be whole on disk, with the bytes to finish or revert each. It outlasts the server. */
export class Journal {
  /** Oldest first. */
  entries: JournalEntry[] = [];

  constructor(private readonly storage: string) {
    fs.mkdirSync(storage, { recursive: true });
    const found = fs.readdirSync(storage).map((id) => ({ id, entry: this.load(id) }));
    this.entries = found
      .flatMap(({ entry }) => (entry && entry.phase !== 'undo' ? [entry] : []))
      .sort((a, b) => a.time - b.time);
    for (const { id, entry } of found) if (!entry || entry.phase === 'undo') this.remove({ id });
  }

  record(label: string, directory: string, changes: FileChange[]): void {
    for (const entry of this.entries.filter(({ phase }) => phase !== 'pending')) this.remove(entry);
    const id = randomUUID();
    fs.mkdirSync(path.join(this.storage, id));
    const keep = (file: FolderFile, as: string) => {
      fs.writeFileSync(path.join(this.storage, id, as), bytesOnDisk(file));
      return as;
    };
    const parts = changes.map(({ before, after }, index) => ({
      name: after.name,
      stamp: stampOf(path.join(directory, after.name)),
      old: before && keep(before, `${index}.before`),
      new: keep(after, `${index}.after`),
    }));
    const entry: JournalEntry = { id, time: Date.now(), label, directory, parts, phase: 'expected' };
    this.entries.push(entry);
    this.update(entry, {});
  }

  pendingIn(directory: string): JournalEntry[] {
    return this.entries.filter((entry) => entry.directory === directory && entry.phase === 'pending');
  }

  /** The files of a folder's pending edits, oldest first. */
  partsIn(directory: string): PartOfEdit[] {
    return this.pendingIn(directory).flatMap((entry) => entry.parts.map((part) => ({ entry, part })));
  }

  update(entry: JournalEntry, change: Partial<JournalEntry>): void {
    fs.writeFileSync(path.join(this.storage, entry.id, ENTRY_FILE), JSON.stringify(Object.assign(entry, change)));
  }

  /** Nothing where the file does not exist on that side. */
  bytesOf({ id }: JournalEntry, part: JournalPart, side: EditSide): Buffer | undefined {
    return part[side] === undefined ? undefined : fs.readFileSync(path.join(this.storage, id, part[side]));
  }

  remove({ id }: { id: string }): void {
    this.entries = this.entries.filter((entry) => entry.id !== id);
    fs.rmSync(path.join(this.storage, id), { recursive: true, force: true });
  }

  /** The entry is written last, so one that cannot be read belongs to an edit that was never made. */
  private load(id: string): JournalEntry | undefined {
    try {
      return JSON.parse(fs.readFileSync(path.join(this.storage, id, ENTRY_FILE), 'utf8')) as JournalEntry;
    } catch (error) {
      if (error instanceof SyntaxError || codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }
}
