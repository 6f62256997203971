import * as vscode from 'vscode';
import { directoryOf } from './open-files';
import { modelFilesInWorkspace } from './start-on-demand';

/** The URI of a model's folder. `last` comes first. */
export async function askModel(title: string, placeHolder: string, last?: string): Promise<string | undefined> {
  const found = (await modelFilesInWorkspace()).map((file) => vscode.Uri.file(directoryOf(file)).toString());
  const models = [...new Set([...(last ? [last] : []), ...found.sort()])];
  const items = models.map((model) => ({ label: vscode.workspace.asRelativePath(vscode.Uri.parse(model)), model }));
  const other = { label: 'Another folder…', model: undefined };
  const picked = await vscode.window.showQuickPick([...items, other], {
    title,
    placeHolder,
  });
  if (picked !== other) return picked?.model;
  const options = { title: placeHolder, canSelectFolders: true, canSelectFiles: false };
  return (await vscode.window.showOpenDialog(options))?.[0]?.toString();
}
