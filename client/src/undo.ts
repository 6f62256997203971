// For an edit that Ctrl+Z does not reach: it made a file, or changed only others than the one in front.
import path from 'node:path';
import * as vscode from 'vscode';
import { hashOf } from '../../server/src/protocol/files';
import { UNDO_COMMAND, type Undoing } from '../../server/src/protocol/messages';
import type { ModelSaving } from './model-saving';
import { closeTabsOf } from './open-files';

async function undo({ changed, created }: Undoing, saving: ModelSaving): Promise<unknown> {
  for (const { uri, hash } of [...changed, ...created]) {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    if (hashOf(document.getText()) !== hash)
      return vscode.window.showWarningMessage(
        `${path.basename(document.fileName)} has changed since that edit, so nothing was undone. Open it, and undo there.`,
      );
  }
  const edit = new vscode.WorkspaceEdit();
  for (const { uri, edits } of changed)
    for (const {
      range: { start, end },
      newText,
    } of edits)
      edit.replace(
        vscode.Uri.parse(uri),
        new vscode.Range(start.line, start.character, end.line, end.character),
        newText,
      );
  if (edit.size > 0 && !(await vscode.workspace.applyEdit(edit)))
    return vscode.window.showWarningMessage('The edit could not be undone. Open its files, and undo there.');
  // A new file may be the only copy until the others are back on disk.
  if (!(await saving.saveEdited({ save: changed.map(({ uri }) => uri) }))) return undefined;
  const uris = created.map(({ uri }) => uri);
  await closeTabsOf(uris);
  return Promise.all(uris.map(async (uri) => vscode.workspace.fs.delete(vscode.Uri.parse(uri))));
}

export const registerUndo = (saving: ModelSaving): vscode.Disposable =>
  vscode.commands.registerCommand(UNDO_COMMAND, (undoing: Undoing) => undo(undoing, saving));
