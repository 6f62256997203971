import type * as vscode from 'vscode';
import { registerCommands } from './commands';
import { Inspector } from './inspector';
import { keepOpenTabs } from './open-files';
import { saveTogether } from './save-together';
import { ServerLink } from './server-link';
import { showStatus } from './status-item';

let server: ServerLink | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  server = new ServerLink(context);
  context.subscriptions.push(
    registerCommands(server, new Inspector(context, server)),
    saveTogether(server),
    showStatus(server),
  );
  await server.start();
  context.subscriptions.push(keepOpenTabs(server));
}

export const deactivate = (): Promise<void> | undefined => server?.stop();
