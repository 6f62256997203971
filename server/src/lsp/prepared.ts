import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TextEdit } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { type Plan, Refusal } from '../edits/plan';
import { entrySplices } from '../engine/configuration-file';
import { vetInSteps, type Vetted } from '../engine/gate';
import { CONFIGURATION_FILE, isBinary } from '../formats/file-kinds';
import { isSymbolicLink, readText } from '../host/disk';
import { recover } from '../host/interrupted';
import { removeDeadLock } from '../host/lock';
import { writeChanges } from '../host/write';
import { loadsOf } from '../loaders/loads';
import { groupBy } from '../text/collections';
import { TextBuffer } from '../text/text-buffer';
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
  creates: boolean;
  /** The text after the edits. */
  result: Uint8Array;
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
  binary?: { name: string; isLoaded: boolean; write: () => void };
  /** It reaches beyond one open text, so its files are saved at once. */
  saveNow: boolean;
}

export type Prepare = () => Prepared | Promise<Prepared>;

export function prepareEdits({ openFolder, folder }: OpenFile, { edits, notes, after, recovery }: Vetted): Prepared {
  const onDisk = (write: (directory: string) => void) => () => {
    write(directoryOf(openFolder));
    openFolder.changedOnDisk();
  };
  const diskOnly = (write: () => void): Prepared => ({
    documents: [],
    notes,
    links: [],
    onDisk: write,
    saveNow: false,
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

  const documents = [...byFile].map(([name, inFile]) => ({
    name,
    result: after.textOf(name).bytes,
    uri: openFolder.uriOf(name),
    version: openFolder.documents.get(name)?.version ?? null,
    edits: toTextEdits(folder.textOf(name), inFile),
    creates: !folder.names.includes(name),
  }));
  if (documents.some(({ creates }) => creates)) directoryOf(openFolder);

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
    links: [...byFile.keys()].filter((name) => isSymbolicLink(openFolder.model.pathOf(name) ?? '')),
    binary,
    onDisk: withBom.length ? onDisk(dropBoms) : undefined,
    saveNow: binary !== undefined || documents.length > 1 || documents.some(({ version }) => version === null),
  };
}

function directoryOf({ directory }: OpenFolder): string {
  if (directory === undefined) throw new Refusal('This edit needs another file. Save this one in a folder first.');
  return directory;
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

/** Adds an entry to a configuration file, or to a new one in `directory`. */
export function prepareEntry(
  existing: ConfigurationFile | undefined,
  directory: string,
  key: 'ignore' | 'datasets',
  entry: object,
): Prepared {
  const text = existing?.source.text ?? TextBuffer.from('');
  const splices = entrySplices(existing?.source.text, key, entry);
  const document = {
    name: CONFIGURATION_FILE,
    uri: existing ? uriOfConfiguration(existing) : URI.file(path.join(directory, CONFIGURATION_FILE)).toString(),
    version: existing?.buffer?.version ?? null,
    edits: toTextEdits(text, splices),
    result: text.spliced(splices).text.bytes,
    creates: !existing,
  };
  return { documents: [document], notes: [], links: [], saveNow: true };
}
