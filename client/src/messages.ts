import * as vscode from 'vscode';
import { bare } from '../../server/src/protocol/display';
import type { Notifications } from '../../server/src/protocol/messages';
import { UNDO_COMMAND } from '../../server/src/protocol/messages';
import { isOurs } from './open-files';

/** A notification with a button opens to several lines; this is about what three of them hold. */
const LONGEST = 200;
/** What a notification without a button shows. */
const ONE_LINE = 55;

/** `$(name)` in a label would be drawn as an icon. */
export const literal = (text: string, longest?: number): string => bare(text, longest).replaceAll('$(', '\\$(');

let untilUndo: vscode.Disposable | undefined;

/** Shows the notes that fit, the buttons for next steps, and one for the rest. */
export async function showMessage({ level, notes, buttons }: Notifications['message']): Promise<void> {
  const fitting = notes.filter((_, index) => index === 0 || notes.slice(0, index + 1).join(' ').length <= LONGEST);
  const text = fitting.join(' ');
  const titles = [...buttons.map(({ title }) => title), ...(fitting.length < notes.length ? ['More'] : [])];
  if (titles.length === 0 && text.length > ONE_LINE) titles.push('OK');

  const show = level === 'info' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  untilUndo?.dispose();
  // What it says of an edit is wrong once that is undone. An extension cannot close a message, but it can hide it.
  if (level === 'info' && !buttons.some(({ command }) => command === UNDO_COMMAND))
    untilUndo = vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
      if (reason !== vscode.TextDocumentChangeReason.Undo || !isOurs(document.uri)) return;
      untilUndo?.dispose();
      void vscode.commands.executeCommand('notifications.hideToasts');
    });
  const choice = await show(text, ...titles);
  const button = buttons.find(({ title }) => title === choice);
  const [lead = text, ...details] = notes;
  if (choice === 'More')
    await vscode.window.showInformationMessage(lead, { modal: true, detail: details.join('\n\n') });
  else if (button) await vscode.commands.executeCommand(button.command, button.argument);
}
