import path from 'node:path';
import * as vscode from 'vscode';
import type { EditRequest } from '../../server/src/protocol/data';
import { bare, FLAGS, ROLES } from '../../server/src/protocol/display';
import { isGguf } from '../../server/src/protocol/files';
import { CHECK_FOLDERS_COMMAND } from '../../server/src/protocol/messages';
import { previewForeign } from './foreign-template';
import type { Inspector } from './inspector';
import { GGUF_EDITOR } from './inspector-panels';
import { askNewToken } from './new-token';
import { activeFile } from './open-files';
import { askReservation } from './reservation';
import { tellOfFailure } from './server-failure';
import type { ServerLink } from './server-link';
import { pickToken } from './token-picker';

/** What a code action, the inspector or a key binding may pass. What is left out is asked for. */
interface Arguments {
  uri?: string;
  slot?: string;
  name?: string;
  token?: string;
  role?: string;
  request?: EditRequest;
}

export function registerCommands(server: ServerLink, inspector: Inspector): vscode.Disposable {
  function command(name: string, run: (uri: vscode.Uri, given: Arguments) => unknown): vscode.Disposable {
    return vscode.commands.registerCommand(`tokenizerLens.${name}`, async (given?: Arguments | vscode.Uri) => {
      const { uri: named, ...rest } = given instanceof vscode.Uri ? { uri: given.toString() } : (given ?? {});
      const uri = named ? vscode.Uri.parse(named) : (activeFile() ?? inspector.file);
      if (name === 'inspect' && uri && isGguf(path.basename(uri.fsPath)))
        return vscode.commands.executeCommand('vscode.openWith', uri, GGUF_EDITOR);
      await server.start();
      if (server.state === 'failed') return void tellOfFailure();
      if (uri && (await server.ask('summary', uri, {}))) return run(uri, rest);
      if (name === 'previewTemplate' && uri && /\.(jinja2?|j2)$/.test(uri.path)) return previewForeign(inspector, uri);
      void vscode.window.showInformationMessage('Open a tokenizer file first, such as tokenizer_config.json.');
    });
  }

  const editing = (
    name: string,
    ask: (uri: vscode.Uri, given: Arguments) => Promise<EditRequest | undefined> | EditRequest,
  ) =>
    command(name, async (uri, given) => {
      const request = await ask(uri, given);
      return request && server.ask('edit', uri, { request });
    });

  async function pickNearCursor(uri: vscode.Uri, title: string, filter: 'all' | 'added') {
    const cursor = vscode.window.activeTextEditor?.selection.active;
    const token =
      cursor && (await server.ask('tokenAt', uri, { position: { line: cursor.line, character: cursor.character } }));
    return pickToken(server, uri, title, filter, token ?? '');
  }

  return vscode.Disposable.from(
    vscode.commands.registerCommand('tokenizerLens.checkWorkspace', async () => {
      await server.start();
      if (server.state === 'failed') return void tellOfFailure();
      return vscode.commands.executeCommand(CHECK_FOLDERS_COMMAND);
    }),
    editing('edit', (_, { request }) => Promise.resolve(request)),
    command('inspect', (uri) => inspector.show(uri)),
    command('previewTemplate', (uri) => inspector.show(uri, { preview: true })),
    editing('markReplies', () => ({ kind: 'mark-replies' })),
    editing('unmarkReplies', () => ({ kind: 'mark-replies', remove: true })),
    command('goToToken', async (uri) => {
      const token = await pickToken(server, uri, 'Go to token', 'all');
      return token && server.reveal(uri, token.content);
    }),
    editing('addToken', (uri, given) => askNewToken(server, uri, { ...given, append: false })),
    editing('appendToken', (uri, given) => askNewToken(server, uri, { ...given, append: true })),
    editing('removeToken', async (uri) => {
      const token = await pickNearCursor(uri, 'Turn a token into a placeholder', 'added');
      return token && { kind: 'remove', tokens: [token.content] };
    }),
    editing('setRole', async (uri, given) => {
      const title = given.token === undefined ? 'Set a role in every file' : `The role of ${bare(given.token)}`;
      const role = given.role ?? (await vscode.window.showQuickPick(ROLES, { title }));
      if (role === undefined) return undefined;
      const token = given.token ?? (await pickNearCursor(uri, `The new ${role} token`, 'all'))?.content;
      return token === undefined ? undefined : { kind: 'set-role', role, token };
    }),
    editing('setFlags', async (uri) => {
      const token = await pickNearCursor(uri, 'Set flags in every file', 'added');
      const items = FLAGS.map((label) => ({ label, picked: token?.[label] }));
      const picked =
        token &&
        (await vscode.window.showQuickPick(items, { title: `The flags of ${bare(token.content)}`, canPickMany: true }));
      const toggled = picked ? items.filter((item) => item.picked !== picked.includes(item)) : [];
      const flags = Object.fromEntries(toggled.map(({ label, picked: was }) => [label, !was]));
      return token && toggled.length > 0 ? { kind: 'set-flag', token: token.content, flags } : undefined;
    }),
    command('setTemplate', async (uri) => {
      const [file] =
        (await vscode.window.showOpenDialog({
          title: 'The file with the new chat template',
          defaultUri: vscode.Uri.joinPath(uri, '..'),
        })) ?? [];
      if (!file) return undefined;
      const source = (await vscode.workspace.openTextDocument(file)).getText();
      return server.ask('edit', uri, { request: { kind: 'set-template', source }, from: file.toString() });
    }),
    editing('reserve', (uri) => askReservation(server, uri)),
    editing('renumber', () => ({ kind: 'renumber' })),
  );
}
