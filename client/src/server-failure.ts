import * as vscode from 'vscode';
import type { ServerLink } from './server-link';

const RESTART = 'tokenizerLens.restart';
const SHOW_LOG = 'tokenizerLens.showLog';
const STOPPED =
  'Tokenizer Lens has stopped, so nothing is checked. Restart it; if it stops again, please report its log.';

export async function tellOfFailure(): Promise<void> {
  const choice = await vscode.window.showErrorMessage(STOPPED, 'Restart', 'Show Log');
  if (choice) await vscode.commands.executeCommand(choice === 'Restart' ? RESTART : SHOW_LOG);
}

/** Without a server no file is underlined, and that must not look like a clean workspace. */
export function watchForFailure(server: ServerLink): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('tokenizerLens.stopped', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Tokenizer Lens: Stopped';
  item.text = '$(error) Tokenizer Lens stopped';
  item.tooltip = 'Nothing is checked. Click to restart.';
  item.backgroundColor = new vscode.ThemeColor('statusBarItem.errorBackground');
  item.command = RESTART;

  return vscode.Disposable.from(
    item,
    vscode.commands.registerCommand(RESTART, () => server.restart()),
    vscode.commands.registerCommand(SHOW_LOG, () => server.log.show()),
    server.onStateChanged(() => {
      if (server.state !== 'failed') return item.hide();
      item.show();
      void tellOfFailure();
    }),
  );
}
