import * as vscode from 'vscode';
import { count, list } from '../../server/src/protocol/display';
import { REVERT_EDIT_COMMAND, SAVE_EDIT_COMMAND, type PendingView } from '../../server/src/protocol/messages';
import { literal } from './messages';

const LONGEST_LABEL = 32;

/** The status bar's "Save all" and "Revert". */
export class PendingStatus implements vscode.Disposable {
  private readonly save = vscode.window.createStatusBarItem('tokenizerLens.save', vscode.StatusBarAlignment.Left, -1);
  private readonly revert = vscode.window.createStatusBarItem(
    'tokenizerLens.revert',
    vscode.StatusBarAlignment.Left,
    -2,
  );

  constructor() {
    const backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
    Object.assign(this.save, { name: 'Tokenizer Lens: Save Edit', command: SAVE_EDIT_COMMAND, backgroundColor });
    Object.assign(this.revert, {
      name: 'Tokenizer Lens: Revert Edit',
      command: REVERT_EDIT_COMMAND,
      backgroundColor,
      text: '$(discard) Revert',
    });
  }

  show(edits: PendingView[], isSaving: boolean): void {
    const [first] = edits;
    for (const item of [this.save, this.revert]) item[first ? 'show' : 'hide']();
    if (!first) return;
    const waiting = edits.flatMap(({ files }) => files.filter(({ state }) => state !== 'saved'));
    const label = edits.length > 1 ? count(edits.length, 'edit') : literal(first.label, LONGEST_LABEL);
    const files = count(waiting.length, 'file');
    this.save.text = isSaving ? `$(sync~spin) Saving ${files}: ${label}` : `$(save-all) Save all (${files}): ${label}`;
    this.save.tooltip = `Not yet on disk: ${list(
      waiting.map(({ uri }) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri))),
      8,
    )}`;
    this.revert.tooltip = 'Give every file of the edit its old text back';
  }

  dispose(): void {
    this.save.dispose();
    this.revert.dispose();
  }
}
