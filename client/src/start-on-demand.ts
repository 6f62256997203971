import * as vscode from 'vscode';
import { BARE_VOCABULARIES, FILE, globsOf } from '../../server/src/protocol/files';
import { LANGUAGE_ID } from '../../server/src/protocol/messages';
import { filesInTabs, isInModelFolder } from './open-files';

const MARKING_FILES = `**/{${[...globsOf(({ marksFolder }) => marksFolder === true), ...BARE_VOCABULARIES, FILE.adapterConfig].join(',')}}`;

/** Calls `start` when a tokenizer is in the workspace or in an editor. Until then no server runs. */
export function startOnDemand(start: () => void): vscode.Disposable {
  const consider = async (uri: vscode.Uri) => (await isInModelFolder(uri)) && start();
  const considerDocument = ({ uri, languageId }: vscode.TextDocument) =>
    void (languageId === LANGUAGE_ID ? start() : consider(uri));
  const search = async () => {
    for (const uri of await vscode.workspace.findFiles(MARKING_FILES, '**/node_modules/**', 100)) await consider(uri);
  };

  vscode.workspace.textDocuments.forEach(considerDocument);
  for (const uri of filesInTabs()) void consider(uri);
  void search();
  const watcher = vscode.workspace.createFileSystemWatcher(MARKING_FILES, false, true, true);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(consider),
    vscode.workspace.onDidOpenTextDocument(considerDocument),
    vscode.window.tabGroups.onDidChangeTabs(
      ({ opened }) => opened.length > 0 && filesInTabs().forEach((uri) => void consider(uri)),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(search),
  );
}
