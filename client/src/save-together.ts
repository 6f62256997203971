import * as vscode from 'vscode';
import type { ServerLink } from './server-link';

/** Saving one file of an edit that spans several saves the others, so that half of it is never on disk unnoticed. */
export function saveTogether(server: ServerLink): vscode.Disposable {
  // A group outlasts its saving, since an undo changes the same files again.
  let groups: Set<string>[] = [];

  async function save(uris: Set<string>): Promise<void> {
    for (const document of vscode.workspace.textDocuments.filter(({ uri }) => uris.has(uri.toString()))) {
      if (!document.isDirty || (await document.save()) || !document.isDirty) continue;
      void vscode.window.showWarningMessage(
        `${vscode.workspace.asRelativePath(document.uri)} could not be saved, so only part of a tokenizer edit is on disk.`,
      );
    }
  }

  let saving = Promise.resolve();
  return vscode.Disposable.from(
    server.on('linked', ({ uris, saveNow }) => {
      const files = uris.map((uri) => vscode.Uri.parse(uri).toString());
      if (saveNow) return void save(new Set(files));
      const overlapping = groups.filter((group) => files.some((uri) => group.has(uri)));
      groups = [
        ...groups.filter((group) => !overlapping.includes(group)),
        new Set([...files, ...overlapping.flatMap((group) => [...group])]),
      ];
    }),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      const group = groups.find((files) => files.has(uri.toString()));
      if (group) saving = saving.then(() => save(group));
    }),
  );
}
