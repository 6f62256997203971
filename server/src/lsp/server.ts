import {
  CodeActionKind,
  createConnection,
  DocumentFormattingRequest,
  DocumentSymbolRequest,
  FoldingRangeRequest,
  StreamMessageReader,
  StreamMessageWriter,
  TextDocumentSyncKind,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { LANGUAGE_ID, method, type Notifications } from '../protocol/messages';
import { Client } from './client';
import { APPLY_COMMAND, provideEdits } from './code-actions';
import { Diagnostics } from './diagnostics';
import { provideInspector } from './inspector';
import { provideLanguageFeatures } from './language-features';
import { FIX_ALL } from './offers';
import { OpenFolders } from './open-folders';
import { Editing } from './workspace-edits';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  completionProvider: { triggerCharacters: ['"', '<', '['] },
  inlayHintProvider: true,
  workspaceSymbolProvider: true,
  renameProvider: { prepareProvider: true },
  codeActionProvider: {
    codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.Refactor, FIX_ALL],
    resolveProvider: true,
  },
  executeCommandProvider: { commands: [APPLY_COMMAND] },
};

export function serve(): void {
  const connection = createConnection(new StreamMessageReader(process.stdin), new StreamMessageWriter(process.stdout));
  process.stdin.on('end', () => process.exit());
  const client = new Client();
  const editing = new Editing(connection, client);
  const diagnostics = new Diagnostics(connection, (uris) => {
    if (client.isOwn) void connection.sendNotification(method('checked'), { uris } satisfies Notifications['checked']);
    // A hint in one file shows an ID from another.
    if (client.refreshesHints && uris.length > 1) connection.languages.inlayHint.refresh().catch(() => undefined);
  });
  const folders: OpenFolders = new OpenFolders({
    changed: (openFolder, delay) => diagnostics.schedule(openFolder, delay),
    closed(openFolder) {
      diagnostics.clear(openFolder);
      // They may share its configuration file, whose findings have just been cleared.
      for (const other of folders.byKey.values()) diagnostics.republish(other);
    },
  });

  connection.onInitialize((params) => {
    client.learn(params);
    const structure = { documentSymbolProvider: true, foldingRangeProvider: true, documentFormattingProvider: true };
    return {
      capabilities: { ...CAPABILITIES, ...(!client.isOwn && structure) },
      serverInfo: { name: 'tokenizer-lens', version },
    };
  });
  connection.onInitialized(() => {
    // In VS Code these would compete with the built-in ones in config.json, so they are claimed for our language alone.
    const ours = { documentSelector: [{ language: LANGUAGE_ID }] };
    if (!client.isOwn) return;
    void connection.client.register(DocumentSymbolRequest.type, ours);
    void connection.client.register(FoldingRangeRequest.type, ours);
    void connection.client.register(DocumentFormattingRequest.type, ours);
  });
  connection.onDidOpenTextDocument(({ textDocument }) => folders.open(textDocument));
  connection.onDidChangeTextDocument(({ textDocument, contentChanges }) =>
    folders.change(textDocument.uri, textDocument.version, contentChanges),
  );
  connection.onDidSaveTextDocument(({ textDocument }) => folders.saved(textDocument.uri));
  connection.onDidCloseTextDocument(({ textDocument }) => folders.close(textDocument.uri));
  connection.onNotification(method('keep'), ({ uris }: Notifications['keep']) => folders.keep(uris));
  connection.onShutdown(() => folders.workspace.release());

  provideLanguageFeatures(connection, folders, () => client.hasSnippets);
  provideEdits(connection, folders, client, editing);
  provideInspector(connection, folders, editing);
  connection.listen();
}
