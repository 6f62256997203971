import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { isDataFile, isModelFolder, isTokenizerFile, locate, standsForFolder } from '../../server/src/protocol/files';
import type { ServerLink } from './server-link';

const uriOf = (tab: vscode.Tab | undefined): vscode.Uri | undefined =>
  tab?.input instanceof vscode.TabInputText || tab?.input instanceof vscode.TabInputCustom ? tab.input.uri : undefined;

const allTabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);

export const filesInTabs = (): vscode.Uri[] => allTabs().flatMap((tab) => uriOf(tab) ?? []);

export const closeTabsOf = (uris: string[]): Thenable<boolean> =>
  vscode.window.tabGroups.close(allTabs().filter((tab) => uris.includes(uriOf(tab)?.toString() ?? '')));

/** The file in front. A very large one has a tab but no text editor. */
export const activeFile = (): vscode.Uri | undefined =>
  vscode.window.activeTextEditor?.document.uri ?? uriOf(vscode.window.tabGroups.activeTabGroup.activeTab);

/** The folder that a file belongs to. */
export const directoryOf = ({ fsPath }: vscode.Uri): string => locate(fsPath).directory;

/** By its name alone. */
export const isOurs = ({ scheme, fsPath }: vscode.Uri): boolean =>
  scheme === 'file' && standsForFolder(locate(fsPath).name);

/** A folder that cannot be listed may be one, and the server then says why. */
export const isInModelFolder = async (uri: vscode.Uri): Promise<boolean> =>
  isOurs(uri) &&
  fs.promises.readdir(directoryOf(uri)).then(isModelFolder, ({ code }: NodeJS.ErrnoException) => code !== 'ENOENT');

/** Of one model, or of all. After a reload, a tab in the background has unsaved text but no document, until it is opened. */
export async function unsavedFiles(directory?: string): Promise<vscode.TextDocument[]> {
  const inTabs = allTabs().flatMap((tab) => (tab.isDirty ? (uriOf(tab) ?? []) : []));
  // One that is too large for extensions does not open.
  await Promise.allSettled(inTabs.filter(isOurs).map(async (uri) => vscode.workspace.openTextDocument(uri)));
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ uri, isDirty }) => isDirty && isOurs(uri) && directoryOf(uri) === (directory ?? directoryOf(uri)),
  );
  const inModels = await Promise.all(unsaved.map(({ uri }) => isInModelFolder(uri)));
  return unsaved.filter((_, index) => inModels[index]);
}

/** Drops their unsaved text. Only the editor in front can be told to. */
export async function revertFiles(documents: vscode.TextDocument[]): Promise<void> {
  for (const document of documents) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.files.revert');
  }
}

/** VS Code hands extensions no document past 50 MB, so the server checks the files of open tabs from disk. */
export function keepOpenTabs(server: ServerLink): vscode.Disposable {
  const update = () =>
    void server.keep(
      'tabs',
      filesInTabs().filter((uri) => (isOurs(uri) ? isTokenizerFile : isDataFile)(path.basename(uri.fsPath))),
    );
  update();
  return vscode.window.tabGroups.onDidChangeTabs(update);
}
