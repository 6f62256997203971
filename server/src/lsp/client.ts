import type { InitializeParams } from 'vscode-languageserver';
import type { InitializationOptions } from '../protocol/messages';

/** What the connected editor can do. */
export class Client {
  isOwn = false;
  hasVersionedEdits = false;
  createsFiles = false;
  resolvesActions = false;
  hasSnippets = false;
  refreshesHints = false;

  learn({ capabilities: { workspace, textDocument }, initializationOptions }: InitializeParams): void {
    this.isOwn = (initializationOptions as InitializationOptions | undefined)?.ownClient === true;
    this.hasVersionedEdits = workspace?.workspaceEdit?.documentChanges === true;
    this.createsFiles = workspace?.workspaceEdit?.resourceOperations?.includes('create') === true;
    this.resolvesActions = textDocument?.codeAction?.resolveSupport?.properties.includes('edit') === true;
    this.hasSnippets = textDocument?.completion?.completionItem?.snippetSupport === true;
    this.refreshesHints = workspace?.inlayHint?.refreshSupport === true;
  }
}
