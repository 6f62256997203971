import {
  createConnection,
  DocumentFormattingRequest,
  DocumentSymbolRequest,
  type ExecuteCommandParams,
  FoldingRangeRequest,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { version } from '../../../package.json';
import { spareAddressSpace } from '../host/address-space';
import { tuneForOnePass } from '../host/tuning';
import { CHECK_FOLDERS_COMMAND, LANGUAGE_ID, method, type Notifications } from '../protocol/messages';
import { capabilitiesFor } from './capabilities';
import { Client } from './client';
import { type Commands, provideEdits } from './code-actions';
import { provideData } from './data-features';
import { Datasets } from './datasets';
import { Diagnostics } from './diagnostics';
import { Editing } from './editing';
import { loudly, orExit, unlessDeclined } from './failures';
import { provideInspector } from './inspector';
import { provideLanguageFeatures } from './language-features';
import { LifecycleReader } from './lifecycle';
import { Messages } from './messages';
import { OpenFolders } from './open-folders';
import { Problems } from './problems';
import { provideStructure } from './structure';
import { WorkspaceCheck } from './workspace-check';
import { checkWorkspace, followWorkspace } from './workspace-features';

export function serve(): void {
  const writer = new StreamMessageWriter(process.stdout);
  const connection = createConnection(new LifecycleReader(process.stdin, writer), writer);
  const client = new Client();
  const messages = new Messages(connection, client);
  const editing = new Editing(connection, client, messages, (file) => folders.changedOnDisk(file));
  const problems = new Problems(connection, client);
  const workspaceCheck = new WorkspaceCheck(connection, problems, messages, (directory) =>
    folders.byKey.has(directory),
  );
  const commands: Commands = new Map([[CHECK_FOLDERS_COMMAND, () => checkWorkspace(workspaceCheck, messages)]]);
  const diagnostics = new Diagnostics(connection, problems, (uris) => {
    if (client.isOwn) void connection.sendNotification(method('checked'), { uris } satisfies Notifications['checked']);
    // A hint in one file shows an ID from another.
    if (client.refreshesHints && uris.length > 1) void unlessDeclined(connection.languages.inlayHint.refresh());
  });
  const folders: OpenFolders = new OpenFolders({
    changed(openFolder, delay) {
      editing.noteChange(openFolder);
      diagnostics.schedule(openFolder, delay);
      datasets.touch();
    },
    closed(openFolder) {
      diagnostics.forget(openFolder);
      workspaceCheck.restore(openFolder.key);
    },
  });

  const datasets: Datasets = new Datasets(connection, client, problems, folders);

  connection.onInitialize((params) => {
    client.learn(params);
    folders.workspace.audience = client.isOwn ? 'editor' : 'terminal';
    folders.workspace.storage = workspaceCheck.storage = client.storage;
    return { capabilities: capabilitiesFor(client), serverInfo: { name: 'tokenizer-lens', version } };
  });
  connection.onInitialized(() => {
    void followWorkspace(connection, client, folders, datasets, workspaceCheck);
    // In VS Code these would compete with the built-in ones in config.json, so they are claimed for our language alone.
    const ours = { documentSelector: [{ language: LANGUAGE_ID }] };
    if (!client.isOwn) return;
    void connection.client.register(DocumentSymbolRequest.type, ours);
    void connection.client.register(FoldingRangeRequest.type, ours);
    void connection.client.register(DocumentFormattingRequest.type, ours);
  });
  const holders = [folders, datasets];
  connection.onDidOpenTextDocument(
    orExit(({ textDocument }) => holders.forEach((holder) => holder.open(textDocument))),
  );
  connection.onDidChangeTextDocument(
    orExit(({ textDocument, contentChanges }) =>
      holders.forEach((holder) => holder.change(textDocument.uri, textDocument.version, contentChanges)),
    ),
  );
  connection.onDidSaveTextDocument(({ textDocument: { uri } }) => {
    folders.saved(uri);
    workspaceCheck.changed(URI.parse(uri).fsPath);
  });
  connection.onDidCloseTextDocument(
    orExit(({ textDocument }) => holders.forEach((holder) => holder.close(textDocument.uri))),
  );
  connection.onNotification(method('keep'), ({ uris }: Notifications['keep']) => {
    folders.keep('client', uris);
    datasets.keep(uris);
  });
  connection.onExecuteCommand(
    loudly(({ command, arguments: [argument] = [] }: ExecuteCommandParams) => commands.get(command)?.(argument)),
  );
  connection.onShutdown(() => {
    workspaceCheck.stop();
    datasets.stop();
    folders.workspace.release();
  });

  provideLanguageFeatures(connection, folders, datasets, client);
  provideStructure(connection, folders, client);
  provideEdits(connection, folders, client, editing, commands);
  provideInspector(connection, folders, editing);
  provideData(connection, {
    datasets,
    editing,
    messages,
    workspace: folders.workspace,
    roots: () => workspaceCheck.roots,
  });
  connection.listen();
  spareAddressSpace();
  tuneForOnePass();
}
