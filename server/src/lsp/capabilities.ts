import { CodeActionKind, TextDocumentSyncKind, type ServerCapabilities } from 'vscode-languageserver';
import { CHECK_FOLDERS_COMMAND } from '../protocol/messages';
import type { Client } from './client';
import { APPLY_COMMAND } from './code-actions';
import { FIX_ALL } from './offers';

/** What we offer this client. An option is named only to a client that has said it knows it. */
export const capabilitiesFor = (client: Client): ServerCapabilities => ({
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  completionProvider: { triggerCharacters: ['"', '<', '[', '.', '|'] },
  inlayHintProvider: true,
  workspaceSymbolProvider: true,
  renameProvider: client.preparesRename ? { prepareProvider: true } : true,
  codeActionProvider: client.hasActionLiterals
    ? { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.Refactor, FIX_ALL], resolveProvider: true }
    : true,
  executeCommandProvider: { commands: [APPLY_COMMAND, CHECK_FOLDERS_COMMAND] },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  // Our own client registers these for our language alone.
  ...(!client.isOwn && { documentSymbolProvider: true, foldingRangeProvider: true, documentFormattingProvider: true }),
});
