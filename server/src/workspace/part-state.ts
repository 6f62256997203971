import fs from 'node:fs';
import path from 'node:path';
import { isBinary } from '../formats/file-kinds';
import { stampOf } from '../host/disk';
import { carryOver } from '../text/carry-over';
import type { TextBuffer } from '../text/text-buffer';
import { bomLength } from '../text/utf8';
import type { Journal, PartOfEdit } from './journal';

/** Comparing a larger file would hold up the server for seconds. */
const LARGEST_COMPARED = 2 * 2 ** 20;

/** `absent`: the file lacks its part of the edit. `cut-off`: its saving stopped part of the way. */
export type PartState = 'unsaved' | 'saved' | 'absent' | 'cut-off';

/** The editor's unsaved texts, by path. */
export type UnsavedTexts = ReadonlyMap<string, TextBuffer | undefined>;

export interface Judged extends PartOfEdit {
  state: PartState;
  /** The file has the edit and no later change. */
  isExact: boolean;
}

const pathOf = ({ entry, part }: PartOfEdit): string => path.join(entry.directory, part.name);
const onDisk = (file: string): Buffer | undefined => (fs.existsSync(file) ? fs.readFileSync(file) : undefined);
const withoutBom = (bytes: Uint8Array): Uint8Array => bytes.subarray(bomLength(bytes));
const same = (a: Uint8Array | undefined, b: Uint8Array | undefined): boolean =>
  a && b ? Buffer.compare(withoutBom(a), withoutBom(b)) === 0 : a === b;

/** How far one file of an edit has come. */
export function judge(journal: Journal, one: PartOfEdit, unsaved: UnsavedTexts): Judged {
  const [{ entry, part }, file] = [one, pathOf(one)];
  const [old, now] = [journal.bytesOf(entry, part, 'old'), journal.bytesOf(entry, part, 'new')];
  const disk = onDisk(file);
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
  return judged(isUntouched || !disk?.length || withEditsMade(journal, one) ? 'absent' : 'saved', false);
}

/** A text file from disk with the pending edits made in it, if it lacks them. Its other changes stay. */
export function withEditsMade(journal: Journal, one: PartOfEdit): Buffer | undefined {
  const { entry, part } = one;
  const disk = entry.phase === 'pending' && !isBinary(part.name) ? onDisk(pathOf(one)) : undefined;
  if (!disk?.length || disk.length > LARGEST_COMPARED) return undefined;
  const earlier = journal
    .partsIn(entry.directory)
    .filter((other) => other.part.name === part.name && other.entry.time <= entry.time)
    .flatMap((other) => journal.bytesOf(other.entry, other.part, 'old') ?? []);
  // One character for each byte, so that every byte comes back as it was.
  const textOf = (bytes: Buffer) => bytes.toString('latin1');
  const carried = carryOver(earlier.map(textOf), textOf(journal.bytesOf(entry, part, 'new')!), textOf(disk));
  return carried === undefined ? undefined : Buffer.from(carried, 'latin1');
}

/** The file had unsaved text before the edit, and has not been saved since. */
export function wasUnsaved(journal: Journal, one: PartOfEdit): boolean {
  const file = pathOf(one);
  return stampOf(file) === one.part.stamp && !same(onDisk(file), journal.bytesOf(one.entry, one.part, 'old'));
}
