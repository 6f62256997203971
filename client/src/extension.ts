import * as vscode from 'vscode';
import { registerDataCommands } from './check-data';
import { registerCommands } from './commands';
import { Examples } from './examples';
import { registerExplain } from './explain';
import { Inspector } from './inspector';
import { registerPanels } from './inspector-panels';
import { showMessage } from './messages';
import { ModelSaving } from './model-saving';
import { keepOpenTabs, unsavedFiles } from './open-files';
import { watchForFailure } from './server-failure';
import { ServerLink, storageOf } from './server-link';
import { startOnDemand } from './start-on-demand';
import { showStatus } from './status-item';
import { registerUndo } from './undo';

let server: ServerLink | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const link = (server = new ServerLink(context));
  const saving = new ModelSaving(storageOf(context));
  const examples = new Examples(context);
  const inspector = new Inspector(context, link);
  const waiting = startOnDemand(() => void link.start());
  context.subscriptions.push(
    waiting,
    saving,
    registerUndo(saving),
    registerExplain(context),
    vscode.commands.registerCommand('tokenizerLens.openExample', examples.open.bind(examples)),
    inspector,
    registerPanels(context, link, inspector),
    registerCommands(link, inspector),
    registerDataCommands(context, link, inspector),
    link.on('edited', (edited) => {
      examples.noteEdit();
      void saving.saveEdited(edited);
    }),
    link.on('message', (message) => void showMessage(message)),
    keepOpenTabs(link),
    showStatus(link),
    watchForFailure(link),
    link.onStateChanged(() => void waiting.dispose()),
  );
  // This opens them, so the server sees the unsaved texts that outlasted a reload.
  void unsavedFiles();
}

export const deactivate = (): Promise<void> | undefined => server?.stop();
