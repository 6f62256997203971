// A template that lies in no model's folder, previewed with a model that the user chooses.
import * as vscode from 'vscode';
import { isTokenizerFile } from '../../server/src/protocol/files';
import { Inspector } from './inspector';
import { askModel } from './model-picker';

export async function previewForeign(inspector: Inspector, template: vscode.Uri): Promise<unknown> {
  const model = await askModel('Preview Chat Template', 'The model whose tokens it is previewed with');
  if (model === undefined) return undefined;
  const folder = vscode.Uri.parse(model);
  const name = (await vscode.workspace.fs.readDirectory(folder)).map(([entry]) => entry).find(isTokenizerFile);
  if (!name)
    return vscode.window.showInformationMessage(
      'That folder has no tokenizer files. Choose one with a tokenizer.json.',
    );
  const foreign = await vscode.workspace.openTextDocument(template);
  return inspector.show(vscode.Uri.joinPath(folder, name), { preview: true, foreign });
}
