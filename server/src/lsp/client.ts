import type { InitializeParams } from 'vscode-languageserver';
import type { InitializationOptions } from '../protocol/messages';

/** What the connected editor can do. */
export class Client {
  isOwn = false;
  hasVersionedEdits = false;
  resolvesActions = false;
  hasSnippets = false;
  hasActionLiterals = false;
  appliesEdits = false;
  preparesRename = false;
  nestsSymbols = false;
  linksCodes = false;
  hasMarkdown = { hover: false, completion: false };
  knowsConstants = false;
  refreshesHints = false;
  watchesFiles = false;
  tellsSettings = false;
  registersSettings = false;
  tellsRoots = false;
  roots: { uri: string }[] = [];
  /** Where our own client keeps copies of files. */
  storage: string | undefined;

  learn({
    capabilities: { workspace, textDocument },
    initializationOptions,
    workspaceFolders,
    rootUri,
  }: InitializeParams): void {
    const options = initializationOptions as InitializationOptions | undefined;
    this.isOwn = options?.ownClient === true;
    this.storage = options?.storage;
    this.roots = workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []);
    this.watchesFiles = workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    this.tellsSettings = workspace?.configuration === true;
    this.registersSettings = workspace?.didChangeConfiguration?.dynamicRegistration === true;
    this.tellsRoots = workspace?.workspaceFolders === true;
    this.hasVersionedEdits = workspace?.workspaceEdit?.documentChanges === true;
    this.resolvesActions = textDocument?.codeAction?.resolveSupport?.properties.includes('edit') === true;
    this.hasSnippets = textDocument?.completion?.completionItem?.snippetSupport === true;
    this.hasActionLiterals = textDocument?.codeAction?.codeActionLiteralSupport !== undefined;
    this.appliesEdits = this.isOwn || workspace?.applyEdit === true;
    this.preparesRename = textDocument?.rename?.prepareSupport === true;
    this.nestsSymbols = textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport === true;
    this.linksCodes = textDocument?.publishDiagnostics?.codeDescriptionSupport === true;
    this.hasMarkdown = {
      hover: textDocument?.hover?.contentFormat?.includes('markdown') === true,
      completion: textDocument?.completion?.completionItem?.documentationFormat?.includes('markdown') === true,
    };
    this.knowsConstants = textDocument?.completion?.completionItemKind?.valueSet !== undefined;
    this.refreshesHints = workspace?.inlayHint?.refreshSupport === true;
  }
}
