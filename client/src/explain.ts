import * as vscode from 'vscode';
import { EXPLAIN_COMMAND } from '../../server/src/protocol/messages';

/** Opens the rules that are installed with the extension, at one rule if it is named. */
export const registerExplain = ({ extensionUri }: vscode.ExtensionContext): vscode.Disposable =>
  vscode.commands.registerCommand(EXPLAIN_COMMAND, (rule?: unknown) => {
    const page = vscode.Uri.joinPath(extensionUri, 'docs', 'rules.md');
    return vscode.commands.executeCommand(
      'markdown.showPreviewToSide',
      page.with({ fragment: typeof rule === 'string' ? rule : '' }),
    );
  });
