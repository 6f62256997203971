import * as vscode from 'vscode';
import { isTokenizerFile } from '../../server/src/protocol/files';
import type { ServerLink } from './server-link';

const uriOf = (tab: vscode.Tab | undefined): vscode.Uri | undefined =>
  tab?.input instanceof vscode.TabInputText ? tab.input.uri : undefined;

/** The file in front. A very large one has a tab but no text editor. */
export const activeFile = (): vscode.Uri | undefined =>
  vscode.window.activeTextEditor?.document.uri ?? uriOf(vscode.window.tabGroups.activeTabGroup.activeTab);

/** VS Code hands extensions no document past 50 MB, so the server checks the files of open tabs from disk. */
export function keepOpenTabs(server: ServerLink): vscode.Disposable {
  const update = () => {
    const files = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap((tab) => uriOf(tab) ?? []));
    void server.keep(
      'tabs',
      files.filter(({ scheme, path }) => scheme === 'file' && isTokenizerFile(path.slice(path.lastIndexOf('/') + 1))),
    );
  };
  update();
  return vscode.window.tabGroups.onDidChangeTabs(update);
}
