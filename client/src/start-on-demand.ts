import * as vscode from 'vscode';
import {
  BARE_VOCABULARIES,
  CONFIGURATION_FILE,
  FILE,
  globsOf,
  isJinja,
  readsChat,
} from '../../server/src/protocol/files';
import { LANGUAGE_ID, TEMPLATE_LANGUAGE_ID } from '../../server/src/protocol/messages';
import { filesInTabs, isInModelFolder } from './open-files';

const MARKING_FILES = `**/{${[...globsOf(({ marksFolder }) => marksFolder === true), ...BARE_VOCABULARIES, FILE.adapterConfig, CONFIGURATION_FILE].join(',')}}`;

const markingFiles = () => vscode.workspace.findFiles(MARKING_FILES, '**/node_modules/**', 100);

export async function modelFilesInWorkspace(): Promise<vscode.Uri[]> {
  const files = await markingFiles();
  const inModels = await Promise.all(files.map(isInModelFolder));
  return files.filter((_, index) => inModels[index]);
}

const isOursAlone = (document: vscode.TextDocument): boolean =>
  [LANGUAGE_ID, TEMPLATE_LANGUAGE_ID].includes(document.languageId) ||
  (isJinja(document.fileName) && readsChat(document.getText()));

/** Calls `start` when a tokenizer, a chat template or a configuration file is in the workspace or in an editor. Until then no server runs. */
export function startOnDemand(start: () => void): vscode.Disposable {
  const consider = async (uri: vscode.Uri) =>
    (uri.path.endsWith(`/${CONFIGURATION_FILE}`) || (await isInModelFolder(uri))) && start();
  const considerDocument = (document: vscode.TextDocument) =>
    void (isOursAlone(document) ? start() : consider(document.uri));
  const search = async () => {
    for (const uri of await markingFiles()) await consider(uri);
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
