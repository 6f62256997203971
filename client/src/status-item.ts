import * as vscode from 'vscode';
import { tokenCounts } from '../../server/src/protocol/display';
import { activeFile } from './open-files';
import type { ServerLink } from './server-link';

export function showStatus(server: ServerLink): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('tokenizerLens.summary', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Tokenizer Lens';
  item.command = 'tokenizerLens.inspect';

  let latest = 0;
  async function update(): Promise<void> {
    const uri = activeFile();
    const request = ++latest;
    const summary = uri && (await server.ask('summary', uri, {}));
    if (request !== latest) return;
    if (!summary) return item.hide();
    item.text = `$(symbol-key) ${tokenCounts(summary).join(', ')}${summary.unchecked.length && !summary.isLone ? ', partly checked' : ''}`;
    item.tooltip = [...summary.unchecked.map((entry) => `Not checked: ${entry}.`), 'Click to open the inspector.'].join(
      '\n',
    );
    item.show();
  }

  const refresh = () => void update();
  refresh();
  return vscode.Disposable.from(
    item,
    server.on('checked', refresh),
    server.onStateChanged(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.window.tabGroups.onDidChangeTabs(refresh),
  );
}
