import type { TextEdit } from 'vscode-languageserver';
import { Refusal, type Plan } from '../edits/plan';
import { vet } from '../engine/gate';
import { isSymbolicLink, readText } from '../host/disk';
import { changesBetween, writeChanges, type FileChange } from '../host/write';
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
  /** It is no part of the user's text, so it is saved at once. */
  saveNow?: boolean;
  /** It reaches beyond the file that it was asked for in, so it is followed until it is saved. */
  pending?: { directory: string; changes: () => FileChange[] };
}

export function prepareEdits(
  { openFolder, folder, file: askedIn }: OpenFile,
  edits: Edit[],
  notes: string[] = [],
): Prepared {
  const byFile = groupBy(
    edits.filter(({ dropsBom }) => !dropsBom),
    ({ file }) => file,
  );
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
  const { directory } = openFolder;
  const isPending =
    directory !== undefined && [...byFile.keys()].some((name) => name !== askedIn || !openFolder.documents.has(name));
  const changes = () => changesBetween(folder, folder.edited([...byFile.values()].flat()));
  return {
    documents,
    notes,
    links,
    onDisk: withBom.length ? dropBoms : undefined,
    pending: isPending ? { directory, changes } : undefined,
  };
}

export function preparePlan(openFile: OpenFile, plan: () => Plan, needsSiblings: boolean): Prepared {
  const { edits, notes } = vet(openFile.folder, plan, needsSiblings);
  return prepareEdits(openFile, edits, notes);
}
