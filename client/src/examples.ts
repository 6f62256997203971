import * as vscode from 'vscode';

/** The walkthrough's steps open these. They are copies, so that they can be edited and saved. */
export const registerExamples = ({ extensionUri, globalStorageUri }: vscode.ExtensionContext): vscode.Disposable =>
  vscode.commands.registerCommand('tokenizerLens.openExample', async (folder: string, file: string, shown: string) => {
    const copy = vscode.Uri.joinPath(vscode.Uri.file(globalStorageUri.fsPath), 'examples', folder);
    await vscode.workspace.fs.copy(vscode.Uri.joinPath(extensionUri, 'examples', folder), copy, { overwrite: true });

    const document = await vscode.workspace.openTextDocument(vscode.Uri.joinPath(copy, file));
    const cursor = document.positionAt(document.getText().indexOf(shown) + 1);
    await vscode.window.showTextDocument(document, {
      viewColumn: vscode.ViewColumn.Two,
      selection: new vscode.Range(cursor, cursor),
    });
  });
