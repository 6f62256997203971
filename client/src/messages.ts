import * as vscode from 'vscode';
import { bare, firstOf } from '../../server/src/protocol/display';
import type { Notifications } from '../../server/src/protocol/messages';

/** A notification with a button opens to several lines; this is about what three of them hold. */
const LONGEST = 200;
/** What a notification without a button shows. */
const ONE_LINE = 55;

/** `$(name)` in a label would be drawn as an icon. */
export const literal = (text: string, longest?: number): string => bare(text, longest).replaceAll('$(', '\\$(');

/** Shows the notes that fit, a button for the next step, and one for the rest. */
export async function showMessage({ level, notes, button }: Notifications['message']): Promise<void> {
  const fitting = notes.filter((_, index) => index === 0 || notes.slice(0, index + 1).join(' ').length <= LONGEST);
  const text = fitting.join(' ');
  const titles = [...(button ? [button.title] : []), ...(fitting.length < notes.length ? ['More'] : [])];
  if (titles.length === 0 && text.length > ONE_LINE) titles.push('OK');

  const show = level === 'info' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const choice = await show(text, ...titles);
  if (choice === 'More')
    await vscode.window.showInformationMessage(firstOf(notes), { modal: true, detail: notes.slice(1).join('\n\n') });
  else if (button && choice === button.title) await vscode.commands.executeCommand(button.command, button.argument);
}
