import { createHash } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  LanguageClient,
  type Location,
  ResponseError,
  TransportKind,
  WorkDoneProgressCancelNotification,
} from 'vscode-languageclient/node';
import { CONFIGURATION_FILE, globsOf, isDataFile } from '../../server/src/protocol/files';
import {
  type InitializationOptions,
  LANGUAGE_ID,
  method,
  type Notifications,
  PREVIEW_RECORD_COMMAND,
  type Requests,
} from '../../server/src/protocol/messages';
import { withCancelShown } from './cancellable-progress';

/** The files of ours that keep the language that VS Code gives them. */
const SIBLINGS = [...globsOf(({ content, marksFolder }) => content !== 'binary' && !marksFolder), CONFIGURATION_FILE];

/** A workspace's own storage gets another name while the window before a reload still holds it, so it cannot serve. */
export function storageOf({ globalStorageUri }: vscode.ExtensionContext): string {
  const workspace = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  return vscode.Uri.joinPath(
    globalStorageUri,
    createHash('sha256').update(String(workspace)).digest('hex').slice(0, 16),
  ).fsPath;
}

type Heard = Exclude<keyof Notifications, 'keep'>;

/**
 * VS Code closes the files of an edit as soon as they are saved, and an undo at that moment misses them. It keeps those
 * that an extension has opened for some minutes. A file that is yet to be created does not open.
 */
const holdOpen = (uris: vscode.Uri[]) =>
  Promise.allSettled(uris.map(async (uri) => vscode.workspace.openTextDocument(uri)));

/** A server that is gone is told of once, by us, and not by each request that was under way. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown, showNotification: boolean | 'force' = true): void {
    super.error(message, data, showNotification === true && this.isRunning() && !isConnectionLost(data));
  }
}

const CONNECTION_LOST: number[] = [
  ErrorCodes.MessageWriteError,
  ErrorCodes.PendingResponseRejected,
  ErrorCodes.ConnectionInactive,
];

const isConnectionLost = (error: unknown): boolean =>
  error instanceof ResponseError && CONNECTION_LOST.includes(error.code);

/** The language server, and our own messages to and from it. */
export class ServerLink {
  readonly log = vscode.window.createOutputChannel('Tokenizer Lens', { log: true });
  state: 'idle' | 'starting' | 'running' | 'failed' = 'idle';
  private client: LanguageClient | undefined;
  private starting: Promise<void> | undefined;
  private readonly stateChanges = new vscode.EventEmitter<void>();
  readonly onStateChanged = this.stateChanges.event;
  private readonly notifications = new vscode.EventEmitter<{ name: string; params: unknown }>();
  private readonly kept = new Map<string, vscode.Uri[]>();

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Settles once the server runs or has failed. */
  start(): Promise<void> {
    return (this.starting ??= this.launch());
  }

  async restart(): Promise<void> {
    await this.stop();
    this.starting = undefined;
    return this.start();
  }

  async stop(): Promise<void> {
    await this.starting;
    const { client } = this;
    this.client = undefined;
    // A server that hangs does not answer in time, and is then killed.
    if (client?.isRunning()) await client.stop().catch((error: unknown) => this.log.warn(String(error)));
  }

  on<Name extends Heard>(wanted: Name, listener: (params: Notifications[Name]) => void): vscode.Disposable {
    return this.notifications.event(({ name, params }) => name === wanted && listener(params as Notifications[Name]));
  }

  /** The answer is null also while no server runs. */
  ask<Name extends keyof Requests>(
    name: Name,
    uri: vscode.Uri,
    params: Requests[Name]['params'],
  ): Promise<Requests[Name]['result'] | null> {
    return this.request(name, { ...params, uri: uri.toString() });
  }

  /** Has the server hold on to these files' folders for `owner`, though no document of theirs is open. */
  async keep(owner: string, uris: vscode.Uri[]): Promise<void> {
    this.kept.set(owner, uris);
    if (this.state === 'running') await this.sendKept();
  }

  private async sendKept(): Promise<void> {
    const params: Notifications['keep'] = { uris: [...this.kept.values()].flat().map(String) };
    await this.client?.sendNotification(method('keep'), params);
  }

  private async request<T>(name: keyof Requests, params: object): Promise<T | null> {
    if (!this.client?.isRunning()) return null;
    try {
      return await this.client.sendRequest<T>(method(name), params);
    } catch (error) {
      if (isConnectionLost(error)) return null;
      throw error;
    }
  }

  private turn(state: ServerLink['state']): void {
    if (state === this.state) return;
    this.state = state;
    this.stateChanges.fire();
  }

  private async launch(): Promise<void> {
    const server = {
      module: this.context.asAbsolutePath('dist/cli.js'),
      args: ['lsp'],
      transport: TransportKind.stdio,
    };
    const failed = () => this.client === client && this.turn('failed');
    const client: LanguageClient = new QuietClient('tokenizerLens', 'Tokenizer Lens', server, {
      documentSelector: [
        { language: LANGUAGE_ID, scheme: 'file' },
        { language: LANGUAGE_ID, scheme: 'untitled' },
        { scheme: 'file', pattern: '**/*.{jinja,jinja2,j2}' },
        ...SIBLINGS.map((glob) => ({ scheme: 'file', pattern: `**/${glob}` })),
      ],
      initializationOptions: { ownClient: true, storage: storageOf(this.context) } satisfies InitializationOptions,
      outputChannel: this.log,
      middleware: {
        handleWorkDoneProgress: withCancelShown(
          (token) => void client.sendNotification(WorkDoneProgressCancelNotification.type, { token }),
        ),
        async provideRenameEdits(document, position, name, cancellation, next) {
          const edit = await next(document, position, name, cancellation);
          await holdOpen(edit?.entries().map(([uri]) => uri) ?? []);
          return edit;
        },
        async provideHover(document, position, cancellation, next) {
          const hover = await next(document, position, cancellation);
          // A row's hover holds none of the user's text.
          for (const content of isDataFile(path.basename(document.fileName)) && document.languageId !== LANGUAGE_ID
            ? (hover?.contents ?? [])
            : [])
            if (content instanceof vscode.MarkdownString)
              content.isTrusted = { enabledCommands: [PREVIEW_RECORD_COMMAND] };
          return hover;
        },
        workspace: {
          async handleApplyEdit(params, next) {
            const changed = params.edit.documentChanges?.filter((change) => 'textDocument' in change) ?? [];
            await holdOpen(changed.map(({ textDocument }) => vscode.Uri.parse(textDocument.uri)));
            return next(params, new vscode.CancellationTokenSource().token);
          },
        },
      },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed() {
          failed();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    for (const name of ['checked', 'edited', 'message'] satisfies Heard[])
      client.onNotification(method(name), (params: unknown) => this.notifications.fire({ name, params }));

    this.client = client;
    this.turn('starting');
    await client.start().catch((error: unknown) => this.log.error(`The server did not start: ${String(error)}`));
    if (!client.isRunning()) return void failed();
    await this.sendKept();
    this.turn('running');
  }

  async reveal(uri: vscode.Uri, token: string, viewColumn?: vscode.ViewColumn): Promise<void> {
    const location = await this.ask('locate', uri, { token });
    if (!location)
      return void vscode.window.showInformationMessage(
        'This token is in a binary model file, or only the class adds it.',
      );
    await this.show(location, viewColumn);
  }

  async show({ uri, range: { start, end } }: Location, viewColumn?: vscode.ViewColumn): Promise<void> {
    const selection = new vscode.Range(start.line, start.character, end.line, end.character);
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri), { selection, viewColumn });
  }
}
