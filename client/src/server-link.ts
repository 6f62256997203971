import { createHash } from 'node:crypto';
import * as vscode from 'vscode';
import { LanguageClient, TransportKind, type Location } from 'vscode-languageclient/node';
import { CONFIGURATION_FILE, globsOf } from '../../server/src/protocol/files';
import {
  LANGUAGE_ID,
  method,
  type InitializationOptions,
  type Notifications,
  type PendingRequests,
  type Requests,
} from '../../server/src/protocol/messages';

/** The files of ours that keep the language that VS Code gives them. */
const SIBLINGS = [...globsOf(({ content, marksFolder }) => content !== 'binary' && !marksFolder), CONFIGURATION_FILE];

/** A workspace's own storage gets another name while the window before a reload still holds it, so it cannot serve. */
function storageOf({ globalStorageUri }: vscode.ExtensionContext): string {
  const workspace = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  return vscode.Uri.joinPath(
    globalStorageUri,
    createHash('sha256').update(String(workspace)).digest('hex').slice(0, 16),
  ).fsPath;
}

/** The language server, and our own messages to and from it. */
export class ServerLink {
  private readonly client: LanguageClient;
  private readonly checkedEvents = new vscode.EventEmitter<string[]>();
  private readonly startedEvents = new vscode.EventEmitter<void>();
  private starting: Promise<void> | undefined;
  isStarted = false;
  readonly onStarted = this.startedEvents.event;
  private readonly kept = new Map<string, vscode.Uri[]>();
  /** Fires with the files of a folder that was checked anew. */
  readonly onChecked = this.checkedEvents.event;

  constructor(context: vscode.ExtensionContext) {
    const server = { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio };
    this.client = new LanguageClient('tokenizerLens', 'Tokenizer Lens', server, {
      documentSelector: [
        { language: LANGUAGE_ID, scheme: 'file' },
        { language: LANGUAGE_ID, scheme: 'untitled' },
        ...SIBLINGS.map((glob) => ({ scheme: 'file', pattern: `**/${glob}` })),
      ],
      initializationOptions: { ownClient: true, storage: storageOf(context) } satisfies InitializationOptions,
    });
    this.on('checked', ({ uris }) => this.checkedEvents.fire(uris));
  }

  start(): Promise<void> {
    return (this.starting ??= this.client.start().then(() => {
      this.isStarted = true;
      this.startedEvents.fire();
    }));
  }

  stop(): Promise<void> | undefined {
    return this.starting?.then(() => this.client.stop());
  }

  on<Name extends Exclude<keyof Notifications, 'keep'>>(
    name: Name,
    listener: (params: Notifications[Name]) => void,
  ): vscode.Disposable {
    return this.client.onNotification(method(name), listener);
  }

  ask<Name extends keyof Requests>(
    name: Name,
    uri: vscode.Uri,
    params: Requests[Name]['params'],
  ): Promise<Requests[Name]['result'] | null> {
    return this.client.sendRequest(method(name), { ...params, uri: uri.toString() });
  }

  askPending<Name extends keyof PendingRequests>(
    name: Name,
    params: PendingRequests[Name]['params'],
  ): Promise<PendingRequests[Name]['result']> {
    return this.client.sendRequest(method(name), params);
  }

  /** Has the server hold on to these files' folders for `owner`, though no document of theirs is open. */
  keep(owner: string, uris: vscode.Uri[]): Promise<void> {
    this.kept.set(owner, uris);
    const params: Notifications['keep'] = { uris: [...this.kept.values()].flat().map(String) };
    return this.client.sendNotification(method('keep'), params);
  }

  async reveal(uri: vscode.Uri, token: string, viewColumn?: vscode.ViewColumn): Promise<void> {
    const location = await this.ask('locate', uri, { token });
    if (!location)
      return void vscode.window.showInformationMessage(
        'This token is in a binary model file, or only the class adds it.',
      );
    await this.show(location, viewColumn);
  }

  async show(location: Location, viewColumn?: vscode.ViewColumn): Promise<void> {
    const { uri: target, range } = this.client.protocol2CodeConverter.asLocation(location);
    await vscode.commands.executeCommand('vscode.open', target, { selection: range, viewColumn });
  }
}
