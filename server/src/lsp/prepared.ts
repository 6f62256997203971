import { setTimeout as sleep } from 'node:timers/promises';
import type { TextEdit } from 'vscode-languageserver';
import { type Plan, Refusal } from '../edits/plan';
import { vetInSteps, type Vetted } from '../engine/gate';
import { isBinary } from '../formats/file-kinds';
import { isSymbolicLink, readText } from '../host/disk';
import { recover } from '../host/interrupted';
import { removeDeadLock } from '../host/lock';
import { changesBetween, type FileChange, writeChanges } from '../host/write';
import { loadsOf } from '../loaders/loads';
import { groupBy } from '../text/collections';
import type { Edit } from '../text/span';
import { toTextEdits } from './convert';
import type { OpenFile } from './open-folders';

export interface DocumentEdit {
  uri: string;
  /** Null for a file that is not open. */
  version: number | null;
  edits: TextEdit[];
  creates: boolean;
}

/** An edit that has passed the gate, in the editor's terms. */
export interface Prepared {
  documents: DocumentEdit[];
  notes: string[];
  /** The files whose saving would write through a symbolic link. */
  links: string[];
  /** What no text edit can do: it is done on disk. */
  onDisk?: () => void;
  /** The binary file that it changes beside its texts, and whether a loader reads that. */
  binary?: { name: string; isLoaded: boolean };
  /** It is no part of the user's text, so it is saved at once. */
  saveNow?: boolean;
  /** It reaches beyond the file that it was asked for in, so it is followed until it is saved. */
  pending?: { directory: string; changes: () => FileChange[] };
}

export type Prepare = () => Prepared | Promise<Prepared>;

export function prepareEdits(
  { openFolder, folder, file: askedIn }: OpenFile,
  { edits, notes, after, recovery }: Vetted,
): Prepared {
  const { directory } = openFolder;
  if (recovery && directory !== undefined) {
    const onDisk = () => {
      removeDeadLock(directory);
      recover(directory, recovery);
      openFolder.changedOnDisk();
    };
    return { documents: [], notes, links: [], onDisk };
  }
  const inBuffers = edits.filter(({ dropsBom }) => !dropsBom);
  const changes = () => changesBetween(folder, inBuffers.length === edits.length ? after : folder.edited(inBuffers));
  const binary = edits.find(({ file }) => isBinary(file))?.file;
  const byFile = groupBy(
    inBuffers.filter(({ file }) => file !== binary),
    ({ file }) => file,
  );
  if (binary && byFile.size === 0)
    return { documents: [], notes, links: [], onDisk: () => writeChanges(directory!, changes()) };

  if (openFolder.directory === undefined && [...byFile.keys()].some((name) => !folder.names.includes(name))) {
    throw new Refusal('This edit needs another file. Save this one in a folder first.');
  }
  const documents = [...byFile].map(([name, inFile]) => ({
    uri: openFolder.uriOf(name),
    version: openFolder.documents.get(name)?.version ?? null,
    edits: toTextEdits(folder.textOf(name), inFile),
    creates: !folder.names.includes(name),
  }));
  const withBom = edits.filter(({ dropsBom }) => dropsBom);
  const dropBom = (edit: Edit) => {
    const before = readText(openFolder.directory!, edit.file);
    // The editor would take the changed file for a conflict with its unsaved text.
    if (before.text.spliceTo(folder.textOf(edit.file)).length)
      throw new Refusal(`Save ${edit.file} first: the mark is removed on disk.`);
    return { before, after: before.edited([edit]) };
  };
  const dropBoms = () => writeChanges(openFolder.directory!, withBom.map(dropBom));
  const links = [...byFile.keys()].filter(
    (name) => openFolder.directory !== undefined && isSymbolicLink(openFolder.model.pathOf(name)!),
  );
  const isPending =
    directory !== undefined && inBuffers.some(({ file }) => file !== askedIn || !openFolder.documents.has(file));
  const isLoaded = (name: string) => loadsOf(folder).all.some(({ files }) => files.includes(name));
  return {
    documents,
    notes,
    links,
    binary: binary === undefined ? undefined : { name: binary, isLoaded: isLoaded(binary) },
    onDisk: withBom.length ? dropBoms : undefined,
    pending: isPending ? { directory, changes } : undefined,
  };
}

/** The files have changed under an edit that was not made yet. */
export class Outdated extends Refusal {}

/** Other requests are answered between the gate's steps. */
export async function preparePlan(openFile: OpenFile, plan: () => Plan, needsSiblings: boolean): Promise<Prepared> {
  const steps = vetInSteps(openFile.folder, plan, needsSiblings);
  for (;;) {
    const step = steps.next();
    // A message takes several turns of the event loop from its arrival to its answer.
    await sleep(2);
    if (openFile.openFolder.snapshot().folder !== openFile.folder)
      throw new Outdated('A file changed while the edit was prepared. Ask for it again.');
    if (step.done) return prepareEdits(openFile, step.value);
  }
}
