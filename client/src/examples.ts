import * as vscode from 'vscode';
import { activeFile, revertFiles, unsavedFiles } from './open-files';

/** The walkthrough's steps open these. They are copies, so that they can be edited and saved. */
export class Examples {
  private readonly copies: vscode.Uri;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.copies = vscode.Uri.joinPath(vscode.Uri.file(context.globalStorageUri.fsPath), 'examples');
  }

  /** Starts the example anew, with the cursor on `shown`. */
  async open(folder: string, file: string, shown: string): Promise<void> {
    const copy = vscode.Uri.joinPath(this.copies, folder);
    const original = vscode.Uri.joinPath(this.context.extensionUri, 'examples', folder);
    await vscode.workspace.fs.copy(original, copy, { overwrite: true });
    await revertFiles(await unsavedFiles(copy.fsPath));

    const editor = await vscode.window.showTextDocument(vscode.Uri.joinPath(copy, file), {
      viewColumn: vscode.ViewColumn.Two,
    });
    // An open file has its last text until the watcher notices the copy.
    await vscode.commands.executeCommand('workbench.action.files.revert');
    const cursor = editor.document.positionAt(editor.document.getText().indexOf(shown) + 1);
    // The walkthrough may have taken the focus back meanwhile.
    await vscode.window.showTextDocument(editor.document, {
      viewColumn: editor.viewColumn,
      selection: new vscode.Range(cursor, cursor),
    });
  }

  /** Ticks the example's step. VS Code does not tell a walkthrough of the commands that code actions run. */
  noteEdit(): void {
    const file = activeFile();
    const [root, folder] = file ? [vscode.Uri.joinPath(file, '../..'), file.path.split('/').at(-2)] : [];
    if (root?.fsPath === this.copies.fsPath)
      void vscode.commands.executeCommand('setContext', 'tokenizerLens.editedExample', folder);
  }
}
