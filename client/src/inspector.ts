import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { CLAIM_COMMAND } from '../../server/src/protocol/messages';
import { READING, type FromPage, type ToPage } from './inspector-messages';
import type { ServerLink } from './server-link';

/** The one inspector panel. It shows the folder of the file that it was last opened from. */
export class Inspector {
  file: vscode.Uri | undefined;
  private panel: vscode.WebviewPanel | undefined;
  private firstTab: string | undefined;
  private sourceColumn = vscode.ViewColumn.One;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: ServerLink,
  ) {
    context.subscriptions.push(
      server.onChecked((uris) => uris.includes(String(this.file)) && this.post({ changed: true })),
    );
  }

  async show(file: vscode.Uri, tab?: string): Promise<void> {
    this.firstTab = tab;
    this.file = file;
    this.sourceColumn = vscode.window.activeTextEditor?.viewColumn ?? this.sourceColumn;
    await this.server.keep('inspector', [file]);
    this.panel?.reveal();
    this.post({ changed: true, tab });
    this.panel ??= this.createPanel();
  }

  private createPanel(): vscode.WebviewPanel {
    const dist = vscode.Uri.joinPath(this.context.extensionUri, 'dist');
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [dist] };
    const panel = vscode.window.createWebviewPanel(
      'tokenizerLens.inspector',
      'Tokenizer Inspector',
      vscode.ViewColumn.Beside,
      options,
    );
    const { webview } = panel;
    const [script, style] = ['inspector.js', 'inspector.css'].map((name) =>
      webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString(),
    );
    const nonce = randomUUID();
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'file-icon.svg');
    webview.html = `<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
          <title>Tokenizer Inspector</title>
          <link rel="stylesheet" nonce="${nonce}" href="${style}">
        </head>
        <body data-tab="${this.firstTab ?? ''}"><script nonce="${nonce}" src="${script}"></script></body>
      </html>`;
    webview.onDidReceiveMessage(async (message: FromPage) =>
      this.post({ id: message.id, result: await this.answer(message, this.file!).catch(() => null) }),
    );
    panel.onDidDispose(() => {
      this.panel = this.file = undefined;
      void this.server.keep('inspector', []);
    });
    return panel;
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }

  private async answer(message: FromPage, file: vscode.Uri): Promise<unknown> {
    switch (message.name) {
      case 'reveal':
        return this.server.reveal(file, message.params.token, this.sourceColumn);
      case 'revealPlace': {
        const location = await this.server.ask('locatePlace', file, message.params);
        return location && this.server.show(location, this.sourceColumn);
      }
      case 'claim':
        return vscode.commands.executeCommand(CLAIM_COMMAND, { uri: file.toString(), slot: message.params.slot });
      case 'chooseFolder': {
        const options = {
          title: 'The folder that the weights were trained with',
          canSelectFolders: true,
          canSelectFiles: false,
          defaultUri: vscode.Uri.joinPath(file, '../..'),
        };
        const [folder] = (await vscode.window.showOpenDialog(options)) ?? [];
        return folder && { uri: folder.toString(), label: vscode.workspace.asRelativePath(folder) };
      }
      default:
        return READING.includes(message.name) ? this.server.ask(message.name, file, message.params) : null;
    }
  }
}
