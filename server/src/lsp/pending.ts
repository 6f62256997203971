import fs from 'node:fs';
import path from 'node:path';
import type { Connection } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { writeAll } from '../host/write';
import { method, type PendingRequests } from '../protocol/messages';
import { TextBuffer } from '../text/text-buffer';
import { bomLength } from '../text/utf8';
import type { UnsavedTexts } from '../workspace/part-state';
import type { PendingEdits } from '../workspace/pending-edits';
import { toTextEdits } from './convert';
import type { Editing } from './editing';
import type { OpenFolders } from './open-folders';

/** Lets the folders see what pending edits make of their binary files. */
function holderOfBinaries(folders: OpenFolders, pending: PendingEdits): (expected: boolean) => void {
  const versions = new Map<string, string | undefined>();
  return (expected) => {
    const wanted = pending.binaryFiles(expected);
    for (const file of new Set([...versions.keys(), ...wanted.keys()])) {
      const { version, read } = wanted.get(file) ?? {};
      if (versions.get(file) === version) continue;
      versions.set(file, version);
      if (read) folders.workspace.held.set(file, read());
      else folders.workspace.held.delete(file);
      folders.changedOnDisk(file);
    }
  };
}

/** Answers our own client's requests about the edits that are not yet whole on disk. */
export function providePending(
  connection: Connection,
  folders: OpenFolders,
  editing: Editing,
  pending: PendingEdits,
): void {
  const on = <Name extends keyof PendingRequests>(
    name: Name,
    answer: (
      params: PendingRequests[Name]['params'],
    ) => PendingRequests[Name]['result'] | Promise<PendingRequests[Name]['result']>,
  ) => connection.onRequest(method(name), answer as (params: unknown) => unknown);
  const textsOf = (uris: string[]): UnsavedTexts =>
    new Map(uris.map((uri) => [URI.parse(uri).fsPath, folders.documentAt(uri)?.text]));

  const hold = holderOfBinaries(folders, pending);
  editing.follower = { journal: pending.journal, recorded: () => hold(true) };

  on('pending', ({ unsaved, undone }) => {
    const edits = pending.review(textsOf(unsaved), undone);
    hold(false);
    return edits.map(({ directory, label, files }) => ({
      directory,
      label,
      files: files.map((file) => ({ ...file, uri: URI.file(path.join(directory, file.name)).toString() })),
    }));
  });
  on('changedSince', ({ directory, unsaved }) => pending.changedSince(directory, textsOf(unsaved)));
  on('unsavedBefore', ({ directory }) => pending.unsavedBefore(directory));
  on('forget', ({ directory }) => (pending.forget(directory), null));

  on('settle', ({ directory, side, unsaved }) => {
    const contents = pending.contentsFor(directory, side, textsOf(unsaved)).map((content) => {
      const file = path.join(directory, content.name);
      // The editor would not save over a file that was cut off: it takes that for someone else's change.
      const uri = content.isCutOff ? undefined : unsaved.find((other) => URI.parse(other).fsPath === file);
      return { ...content, file, document: uri === undefined ? undefined : folders.documentAt(uri) };
    });
    const onDisk = () => {
      const closed = contents.filter(({ document }) => !document);
      writeAll(
        directory,
        closed.flatMap(({ name, bytes }) => (bytes ? [{ name, bytes }] : [])),
      );
      for (const { file, bytes } of closed) if (!bytes) fs.rmSync(file, { force: true });
    };
    const documents = contents.flatMap(({ document, bytes = Buffer.of() }) => {
      if (!document) return [];
      const { uri, version, text } = document;
      const edits = toTextEdits(text, text.spliceTo(new TextBuffer(bytes.subarray(bomLength(bytes)))));
      return edits.length ? [{ uri, version, edits, creates: false }] : [];
    });
    return editing.apply(side === 'new' ? 'Finish the edit' : 'Revert the edit', () => ({
      documents,
      notes: [],
      links: [],
      onDisk,
    }));
  });
}
