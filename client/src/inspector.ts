import * as vscode from 'vscode';
import type { Place } from '../../server/src/protocol/data';
import { CLAIM_COMMAND } from '../../server/src/protocol/messages';
import {
  type FromPage,
  type OldFolder,
  READING,
  type Shown,
  type ToPage,
  type WantedPreview,
} from './inspector-messages';
import { pageOf } from './inspector-page';
import { directoryOf, isOurs } from './open-files';
import type { ServerLink } from './server-link';

export const VIEW_TYPE = 'tokenizerLens.inspector';

/** An inspector panel. It shows the folder of the active file, unless it is pinned. */
export class Inspector {
  file: vscode.Uri | undefined;
  private readonly listeners: vscode.Disposable;
  /** A template from outside the model's folder, which the preview takes in place of the model's own. */
  private foreign: vscode.TextDocument | undefined;
  private isPinned = false;
  /** The page has loaded, and hears what it is told. */
  private isReady = false;
  private panel: vscode.WebviewPanel | undefined;
  private wantsPreview: WantedPreview = false;
  private sourceColumn = vscode.ViewColumn.One;
  /** The folder that the page compares with. */
  private old: { directory: string; watcher: vscode.Disposable } | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: ServerLink,
    /** Under this name the server keeps its folder. */
    private readonly owner = 'inspector',
  ) {
    this.listeners = vscode.Disposable.from(
      server.on('checked', ({ uris }) => this.checked(uris.map((uri) => vscode.Uri.parse(uri)))),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document === this.foreign && this.tell()),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && void this.follow()),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  async show(
    file: vscode.Uri,
    { preview = false, foreign }: { preview?: WantedPreview; foreign?: vscode.TextDocument } = {},
  ): Promise<void> {
    this.wantsPreview = preview;
    await this.turnTo(file, foreign);
    if (this.panel) this.panel.reveal();
    else
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Tokenizer Inspector', vscode.ViewColumn.Beside, {
          retainContextWhenHidden: true,
        }),
      );
  }

  /** Takes over a panel that VS Code has made. */
  async restore(
    panel: vscode.WebviewPanel,
    { file, isPinned = false }: Partial<Shown> = {},
    preview: WantedPreview = false,
  ): Promise<void> {
    if (this.panel || file === undefined) return void panel.dispose();

    await this.server.start();
    this.isPinned = isPinned;
    this.wantsPreview = preview;
    await this.turnTo(vscode.Uri.parse(file));
    this.adopt(panel);
  }

  private async follow(): Promise<void> {
    const file = this.fileInEditor();
    if (!this.panel || this.isPinned || !file || (this.isShown(file) && !this.foreign && !isTemplate(file))) return;
    if ((await this.server.ask('summary', file, {})) && file === this.fileInEditor()) await this.turnTo(file);
  }

  /** While the panel has the focus, no editor is active. */
  private fileInEditor(): vscode.Uri | undefined {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    return (activeTextEditor ?? visibleTextEditors.find(({ viewColumn }) => viewColumn === this.sourceColumn))?.document
      .uri;
  }

  private async turnTo(file: vscode.Uri, foreign?: vscode.TextDocument): Promise<void> {
    this.file = file;
    this.foreign = foreign;
    this.sourceColumn = vscode.window.activeTextEditor?.viewColumn ?? this.sourceColumn;
    await this.server.keep(this.owner, [file]);
    this.tell();
  }

  private isShown(file: vscode.Uri): boolean {
    const isSibling = this.file && isOurs(file) && isOurs(this.file) && directoryOf(file) === directoryOf(this.file);
    return isSibling || String(file) === String(this.file);
  }

  private checked(files: vscode.Uri[]): void {
    if (files.some((file) => this.isShown(file) || directoryOf(file) === this.old?.directory)) this.tell();
  }

  /** Has the page show the folder anew. */
  private tell(): void {
    if (this.file)
      this.post({
        shown: { file: this.file.toString(), folder: directoryOf(this.file), isPinned: this.isPinned },
        preview: this.wantsPreview,
      });
    if (this.isReady) this.wantsPreview = false;
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const { extensionUri } = this.context;
    const inDist = (name: string) => vscode.Uri.joinPath(extensionUri, 'dist', name);
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'file-icon.svg');
    panel.webview.options = { enableScripts: true, localResourceRoots: [inDist('')] };
    panel.webview.html = pageOf(panel.webview, inDist);
    panel.webview.onDidReceiveMessage(async (message: FromPage) =>
      this.post({ id: message.id, result: this.file && (await this.answer(message, this.file).catch(showError)) }),
    );
    panel.onDidDispose(() => {
      this.old?.watcher.dispose();
      this.panel = this.file = this.old = undefined;
      this.isPinned = this.isReady = false;
      void this.server.keep(this.owner, []);
    });
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }

  private watchOld(folder: vscode.Uri): void {
    if (this.old?.directory === folder.fsPath) return;

    // The folder's own going and coming is told only in the one above it.
    const watchers = [folder, vscode.Uri.joinPath(folder, '..')].map((watched) =>
      vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(watched, '*')),
    );
    for (const event of watchers.flatMap(({ onDidChange, onDidCreate, onDidDelete }) => [
      onDidChange,
      onDidCreate,
      onDidDelete,
    ]))
      event((file) => (isOurs(file) || file.fsPath === folder.fsPath) && this.tell());
    const watcher = vscode.Disposable.from(...watchers);
    this.old?.watcher.dispose();
    this.old = { directory: folder.fsPath, watcher };
  }

  private async answer(message: FromPage, file: vscode.Uri): Promise<unknown> {
    switch (message.name) {
      case 'ready':
        this.isReady = true;
        return this.tell();
      case 'pin':
        this.isPinned = message.params.isPinned;
        this.tell();
        return this.follow();
      case 'reveal':
        return this.server.reveal(file, message.params.token, this.sourceColumn);
      case 'revealPlace': {
        const location =
          this.foreign && !message.params.at.file
            ? locateIn(this.foreign, message.params.at)
            : await this.server.ask('locatePlace', file, message.params);
        return location && this.server.show(location, this.sourceColumn);
      }
      case 'play':
        return this.server.ask('play', file, {
          input: { ...message.params.input, templateSource: this.foreign?.getText() },
        });
      case 'claim':
        await vscode.commands.executeCommand(CLAIM_COMMAND, { uri: file.toString(), slot: message.params.slot });
        return this.panel?.reveal();
      case 'chooseFolder':
        return chooseOther(file, message.params.isGguf);
      case 'compare':
        this.watchOld(vscode.Uri.parse(message.params.old));
        return this.server.ask('compare', file, message.params);
      default:
        return READING.includes(message.name) ? this.server.ask(message.name, file, message.params) : null;
    }
  }
}

/** Each of a model's template files has a preview of its own. */
const isTemplate = (file: vscode.Uri): boolean => file.path.endsWith('.jinja');

function showError(error: unknown): null {
  void vscode.window.showErrorMessage((error as Error).message);
  return null;
}

async function chooseOther(file: vscode.Uri, isGguf: boolean): Promise<OldFolder | undefined> {
  const options = {
    title: isGguf ? 'The GGUF file to compare with' : 'The folder that the weights were trained with',
    canSelectFolders: !isGguf,
    canSelectFiles: isGguf,
    filters: isGguf ? { GGUF: ['gguf'] } : undefined,
    defaultUri: vscode.Uri.joinPath(file, '../..'),
  };
  const [folder] = (await vscode.window.showOpenDialog(options)) ?? [];
  return folder && { uri: folder.toString(), label: vscode.workspace.asRelativePath(folder) };
}

/** The server counts bytes. */
function locateIn(document: vscode.TextDocument, { start, end }: Place) {
  const bytes = Buffer.from(document.getText());
  const positionAt = (offset: number) => document.positionAt(bytes.toString('utf8', 0, offset).length);
  return { uri: document.uri.toString(), range: { start: positionAt(start), end: positionAt(end) } };
}
