import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  WatchKind,
  type Connection,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { CONFIGURATION_FILE, globsOf } from '../formats/file-kinds';
import { count } from '../text/wording';
import { tally } from '../workspace/listing';
import type { Client } from './client';
import { Datasets } from './datasets';
import { unlessDeclined } from './failures';
import type { Messages } from './messages';
import type { OpenFolders } from './open-folders';
import type { WorkspaceCheck } from './workspace-check';

const SETTINGS = 'tokenizerLens';

interface Settings {
  checkWorkspace?: boolean;
}

const pathsOf = (folders: { uri: string }[]): string[] =>
  folders.map(({ uri }) => URI.parse(uri)).flatMap(({ scheme, fsPath }) => (scheme === 'file' ? [fsPath] : []));

/** Follows the workspace's roots, settings and files. Called once the client is initialized. */
export async function followWorkspace(
  connection: Connection,
  client: Client,
  folders: OpenFolders,
  datasets: Datasets,
  workspaceCheck: WorkspaceCheck,
): Promise<void> {
  workspaceCheck.roots = pathsOf(client.roots);
  if (client.tellsRoots) {
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      workspaceCheck.roots = [
        ...workspaceCheck.roots.filter((root) => !pathsOf(removed).includes(root)),
        ...pathsOf(added),
      ];
      for (const root of pathsOf([...added, ...removed])) workspaceCheck.changed(root);
    });
  }

  const readSettings = async (pushed?: Record<string, Settings | undefined> | null) => {
    const asked = client.tellsSettings ? unlessDeclined(connection.workspace.getConfiguration(SETTINGS)) : undefined;
    const settings = ((await asked) as Settings | null | undefined) ?? pushed?.[SETTINGS];
    workspaceCheck.turn(settings?.checkWorkspace !== false);
  };
  connection.onDidChangeConfiguration(({ settings }) => void readSettings(settings as Record<string, Settings> | null));
  if (client.registersSettings)
    void unlessDeclined(connection.client.register(DidChangeConfigurationNotification.type, { section: SETTINGS }));

  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const file of pathsOf(changes)) {
      folders.changedOnDisk(file);
      workspaceCheck.changed(file);
    }
    datasets.touch();
  });
  if (client.watchesFiles) {
    const watchers = [
      ...[...globsOf(), CONFIGURATION_FILE].map((glob) => ({ globPattern: `**/${glob}`, kind: WatchKind.Change })),
      // A folder that comes or goes is one event, with the folder's name.
      { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
    ];
    if (await unlessDeclined(connection.client.register(DidChangeWatchedFilesNotification.type, { watchers })))
      folders.watchedByClient = () => workspaceCheck.roots;
  }
  await readSettings();
}

export async function checkWorkspace(workspaceCheck: WorkspaceCheck, messages: Messages): Promise<void> {
  const result = await workspaceCheck.run({ isAskedFor: true });
  if (!result) return;
  if (result.folders === 0) return messages.inform(['This workspace has no tokenizer files.']);
  const button = { title: 'Show Problems', command: 'workbench.actions.view.problems' };
  messages.inform(
    [`${tally(result.findings)} in ${count(result.folders, 'folder')}.`],
    result.findings.length ? button : undefined,
  );
}
