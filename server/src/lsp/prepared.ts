import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TextEdit } from 'vscode-languageserver';
import { type Plan, Refusal } from '../edits/plan';
import { entrySplices } from '../engine/configuration-file';
import { vetInSteps, type Vetted } from '../engine/gate';
import { CONFIGURATION_FILE, isBinary } from '../formats/file-kinds';
import { TextFile } from '../formats/text-file';
import { isDirectory, isSymbolicLink, readText } from '../host/disk';
import { nameInCache } from '../host/hub-cache';
import { recover } from '../host/interrupted';
import { removeDeadLock } from '../host/lock';
import { linkedFolderOf } from '../host/paths';
import { writeChanges } from '../host/write';
import { loadsOf } from '../loaders/loads';
import type { Button } from '../protocol/messages';
import { groupBy } from '../text/collections';
import { byStart, type Splice } from '../text/span';
import { TextBuffer } from '../text/text-buffer';
import { encode } from '../text/utf8';
import { list } from '../text/wording';
import type { ConfigurationFile } from '../workspace/configuration';
import { toTextEdits, uriOfConfiguration } from './convert';
import type { OpenFolder } from './open-folder';
import type { OpenFile } from './open-folders';

export interface DocumentEdit {
  name: string;
  uri: string;
  /** Null for a file that is not open. */
  version: number | null;
  edits: TextEdit[];
  /** The edits that lead back. */
  inverse: () => TextEdit[];
  /** The text after the edits. */
  result: Uint8Array;
}

/** A new file is written on disk, outside the undo stack. An editor's undo would delete it, and its redo leave it empty. */
export interface NewFile {
  directory: string;
  file: TextFile;
}

/** An edit that has passed the gate, in the editor's terms. */
export interface Prepared {
  documents: DocumentEdit[];
  created: NewFile[];
  notes: string[];
  /** A next step, shown with the notes. */
  button?: Button;
  /** Why saving it would change files that others share. */
  sharing?: string;
  /** What no text edit can do: it is done on disk. */
  onDisk?: () => void;
  /** The binary file that it changes beside its texts, and whether a loader reads that. */
  binary?: { name: string; isLoaded: boolean; write: () => void };
  /** It reaches beyond one open text, so its files are saved at once. */
  saveNow: boolean;
  /** The editor's undo, in the file that the user is in, takes all of it back. */
  isUndoable: boolean;
}

export type Prepare = () => Prepared | Promise<Prepared>;

export function prepareEdits(
  { openFolder, folder, file: front }: OpenFile,
  { edits, notes, after, recovery }: Vetted,
): Prepared {
  const onDisk = (write: (directory: string) => void) => () => {
    write(directoryOf(openFolder));
    openFolder.changedOnDisk();
  };
  const diskOnly = (write: () => void): Prepared => ({
    documents: [],
    notes,
    created: [],
    onDisk: write,
    saveNow: false,
    isUndoable: false,
  });
  if (recovery) {
    const recoverIn = (directory: string) => {
      removeDeadLock(directory);
      recover(directory, recovery);
    };
    return diskOnly(onDisk(recoverIn));
  }

  const inBuffers = edits.filter(({ file, dropsBom }) => !dropsBom && !isBinary(file));
  const byFile = groupBy(inBuffers, ({ file }) => file);
  const changed = after.file(edits.find(({ file }) => isBinary(file))?.file ?? '');
  const binary = changed && {
    name: changed.name,
    isLoaded: loadsOf(folder).all.some(({ files }) => files.includes(changed.name)),
    write: onDisk((directory) => writeChanges(directory, [{ before: folder.file(changed.name), after: changed }])),
  };
  if (binary && byFile.size === 0) return diskOnly(binary.write);

  const isThere = (name: string) => folder.names.includes(name);
  const documents = [...byFile]
    .filter(([name]) => isThere(name))
    .map(([name, splices]) => ({
      name,
      uri: openFolder.uriOf(name),
      version: openFolder.documents.get(name)?.version ?? null,
      ...changeOf(folder.textOf(name), splices, after.textOf(name)),
    }));
  const created = [...byFile.keys()]
    .filter((name) => !isThere(name))
    .map((name) => ({ directory: directoryOf(openFolder), file: new TextFile(name, after.textOf(name)) }));

  const withBom = edits.filter(({ dropsBom }) => dropsBom);
  const dropBoms = (directory: string) =>
    writeChanges(
      directory,
      withBom.map((edit) => {
        const before = readText(directory, edit.file);
        // The editor would take the changed file for a conflict with its unsaved text.
        if (before.text.spliceTo(folder.textOf(edit.file)).length)
          throw new Refusal(`Save ${edit.file} first: the mark is removed on disk.`);
        return { before, after: before.edited([edit]) };
      }),
    );
  return {
    documents,
    notes,
    created,
    sharing: sharingOf(openFolder, [...byFile.keys()]),
    binary,
    onDisk: withBom.length ? onDisk(dropBoms) : undefined,
    saveNow: binary !== undefined || byFile.size > 1 || documents.some(({ version }) => version === null),
    isUndoable: documents.some(({ name }) => name === front),
  };
}

function changeOf(before: TextBuffer, splices: Splice[], after: TextBuffer) {
  // The editor's next change patches the old text in place, so the way back is worked out now.
  let shift = 0;
  const back = splices.toSorted(byStart).map((splice) => {
    const start = splice.start + shift;
    const { length } = encode(splice.text);
    shift += length - (splice.end - splice.start);
    return { start, end: start + length, text: before.slice(splice) };
  });
  return { edits: toTextEdits(before, splices), inverse: () => toTextEdits(after, back), result: after.bytes };
}

function sharingOf({ directory }: OpenFolder, names: string[]): string | undefined {
  if (directory === undefined || names.length === 0 || !isDirectory(directory)) return undefined;
  const cached = nameInCache(directory);
  if (cached)
    return `This folder is in the Hugging Face cache, so saving changes what from_pretrained("${cached}") returns on this machine, in other revisions too. Better edit a copy, such as that from: hf download ${cached} --local-dir my-model.`;
  const links = names.flatMap(
    (name) => linkedFolderOf(directory, name) ?? (isSymbolicLink(path.join(directory, name)) ? name : []),
  );
  return links.length
    ? `${list(links)} ${links.length > 1 ? 'are symbolic links' : 'is a symbolic link'}. Saving changes what the link points to, which other models may share. To keep that, put a copy in the link's place first.`
    : undefined;
}

function directoryOf({ directory }: OpenFolder): string {
  if (directory === undefined) throw new Refusal('This edit needs another file. Save this one in a folder first.');
  return directory;
}

/** The files have changed under an edit that was not made yet. */
export class Outdated extends Refusal {}

/** Other requests are answered between the gate's steps. */
export async function vetInTurns(openFile: OpenFile, plan: () => Plan, needsSiblings: boolean): Promise<Vetted> {
  const steps = vetInSteps(openFile.folder, plan, needsSiblings);
  for (;;) {
    const step = steps.next();
    // A message takes several turns of the event loop from its arrival to its answer.
    await sleep(2);
    if (openFile.openFolder.snapshot().folder !== openFile.folder)
      throw new Outdated('A file changed while the edit was prepared. Ask for it again.');
    if (step.done) return step.value;
  }
}

export const preparePlan = async (openFile: OpenFile, plan: () => Plan, needsSiblings: boolean): Promise<Prepared> =>
  prepareEdits(openFile, await vetInTurns(openFile, plan, needsSiblings));

/** Adds an entry to a configuration file, or to a new one in `directory`. */
export function prepareEntry(
  existing: ConfigurationFile | undefined,
  directory: string,
  key: 'ignore' | 'datasets',
  entry: object,
): Prepared {
  const text = existing?.source.text ?? TextBuffer.from('');
  const splices = entrySplices(existing?.source.text, key, entry);
  const after = text.spliced(splices).text;
  const prepared = { documents: [], created: [], notes: [], saveNow: true, isUndoable: false };
  if (!existing) return { ...prepared, created: [{ directory, file: new TextFile(CONFIGURATION_FILE, after) }] };
  const address = {
    name: CONFIGURATION_FILE,
    uri: uriOfConfiguration(existing),
    version: existing.buffer?.version ?? null,
  };
  return { ...prepared, documents: [{ ...address, ...changeOf(text, splices, after) }] };
}
