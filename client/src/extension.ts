import * as vscode from 'vscode';
import { REVERT_EDIT_COMMAND, SAVE_EDIT_COMMAND } from '../../server/src/protocol/messages';
import { registerCommands } from './commands';
import { Examples } from './examples';
import { registerExplain } from './explain';
import { Inspector } from './inspector';
import { showMessage } from './messages';
import { keepOpenTabs } from './open-files';
import { PendingEditWatch } from './pending-edits';
import { watchForFailure } from './server-failure';
import { ServerLink } from './server-link';
import { startOnDemand } from './start-on-demand';
import { showStatus } from './status-item';

let server: ServerLink | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const link = (server = new ServerLink(context));
  const pendingEdits = new PendingEditWatch(link);
  const examples = new Examples(context);
  const waiting = startOnDemand(() => void link.start());
  context.subscriptions.push(
    waiting,
    pendingEdits,
    registerExplain(context),
    vscode.commands.registerCommand('tokenizerLens.openExample', examples.open.bind(examples)),
    registerCommands(link, new Inspector(context, link)),
    vscode.commands.registerCommand(SAVE_EDIT_COMMAND, () => pendingEdits.saveAll()),
    vscode.commands.registerCommand(REVERT_EDIT_COMMAND, () => pendingEdits.revertAll()),
    link.on('edited', (edited) => {
      examples.noteEdit();
      pendingEdits.follow(edited);
    }),
    link.on('message', (message) => void showMessage(message)),
    keepOpenTabs(link),
    showStatus(link),
    watchForFailure(link),
    link.onStateChanged(() => {
      waiting.dispose();
      pendingEdits.schedule();
    }),
  );
}

export const deactivate = (): Promise<void> | undefined => server?.stop();
