import * as vscode from 'vscode';
import type { EditSide, PartState } from '../../server/src/protocol/data';
import { list } from '../../server/src/protocol/display';
import type { Notifications, PendingView } from '../../server/src/protocol/messages';
import { directoryOf, isOurs, reloadFiles, saveFiles, unsavedFiles } from './open-files';
import { PendingStatus } from './pending-status';
import type { ServerLink } from './server-link';

const SETTLING_MS = 200;

const namesIn = ({ files }: PendingView, wanted: PartState): string[] =>
  files.filter(({ state }) => state === wanted).map(({ name }) => name);

/** Saves the files of an edit together, and speaks up when only a part of it is on disk. */
export class PendingEditWatch implements vscode.Disposable {
  private readonly status = new PendingStatus();
  private readonly subscriptions: vscode.Disposable[];
  private edits: PendingView[] = [];
  private timer: NodeJS.Timeout | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private undone = false;
  /** The files that are being written. They are cut off for a moment. */
  private readonly saving = new Set<string>();
  /** What the user was last told about each folder. */
  private readonly told = new Map<string, string>();

  constructor(private readonly server: ServerLink) {
    const { workspace } = vscode;
    this.subscriptions = [
      this.status,
      workspace.onDidChangeTextDocument(({ document, reason, contentChanges }) => {
        if (!isOurs(document.uri)) return;
        this.undone ||= reason !== undefined;
        // Plain typing changes nothing about an edit. An empty event tells that a file became dirty or clean.
        if (reason !== undefined || contentChanges.length === 0 || !document.isDirty) this.schedule();
      }),
      workspace.onWillSaveTextDocument(({ document: { uri } }) => {
        if (!this.editAt(uri)) return;
        this.saving.add(uri.toString());
        this.status.show(this.edits, true);
      }),
      workspace.onDidSaveTextDocument(({ uri }) => {
        this.saving.delete(uri.toString());
        if (isOurs(uri) && server.state === 'running') void this.inTurn(() => this.saved(uri));
      }),
      workspace.onDidCloseTextDocument(({ uri }) => isOurs(uri) && this.schedule()),
      vscode.window.tabGroups.onDidChangeTabs(
        ({ opened, closed }) => opened.length + closed.length > 0 && this.schedule(),
      ),
    ];
  }

  follow({ save, show }: Notifications['edited']): void {
    void this.inTurn(async () => {
      await saveFiles(save);
      if (show) await vscode.window.showTextDocument(vscode.Uri.parse(show), { preview: false });
      this.schedule();
    });
  }

  /** Looks at the edits again, once the editor's events have come to rest. */
  schedule(): void {
    clearTimeout(this.timer);
    if (this.server.state === 'running')
      this.timer = setTimeout(() => void this.inTurn(() => this.review().then(() => this.warn())), SETTLING_MS);
  }

  saveAll(): Promise<unknown> {
    return this.inTurn(async () => {
      for (const edit of await this.review()) await this.settle(edit, 'new');
    });
  }

  revertAll(): Promise<unknown> {
    return this.inTurn(async () => {
      for (const edit of await this.review()) await this.revert(edit);
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private inTurn(step: () => Promise<unknown>): Promise<unknown> {
    return (this.queue = this.queue
      .then(step)
      .catch((error: unknown) => vscode.window.showErrorMessage(`Tokenizer Lens: ${String(error)}`)));
  }

  private editAt(uri: vscode.Uri): PendingView | undefined {
    return this.edits.find(({ directory }) => directory === directoryOf(uri));
  }

  private async review(): Promise<PendingView[]> {
    const { undone } = this;
    this.undone = false;
    this.edits = await this.server.askPending('pending', { unsaved: await unsavedFiles(), undone });
    if (this.edits.length === 0) this.saving.clear();
    this.status.show(this.edits, this.saving.size > 0);
    return this.edits;
  }

  /** Saving any file of the folder saves the whole edit: the files that it changed may all be in the background. */
  private async saved(uri: vscode.Uri): Promise<void> {
    await this.review();
    const edit = this.editAt(uri);
    if (edit) await this.save(edit);
  }

  private async save({ files }: PendingView): Promise<void> {
    const failed = await saveFiles(files.map(({ uri }) => uri).filter((uri) => !this.saving.has(uri)));
    for (const uri of failed) this.saving.delete(uri);
    await this.review();
    this.warn(failed.length > 0);
  }

  private async settle(edit: PendingView, side: EditSide): Promise<void> {
    const { directory } = edit;
    const leftUnsaved = side === 'old' ? await this.server.askPending('unsavedBefore', { directory }) : [];
    if (!(await this.server.askPending('settle', { directory, side, unsaved: await unsavedFiles() }))) return;
    this.saving.clear();
    await reloadFiles(edit.files.filter(({ state }) => state === 'cut-off').map(({ uri }) => uri));
    if (side === 'old') await this.server.askPending('forget', { directory });
    await this.save({ ...edit, files: edit.files.filter(({ name }) => !leftUnsaved.includes(name)) });
  }

  private async revert(edit: PendingView): Promise<void> {
    const changed = await this.server.askPending('changedSince', {
      directory: edit.directory,
      unsaved: await unsavedFiles(),
    });
    const question = `${list(changed)} changed again after the edit. Revert those changes too?`;
    if (changed.length === 0 || (await vscode.window.showWarningMessage(question, { modal: true }, 'Revert')))
      await this.settle(edit, 'old');
  }

  private warn(savingFailed = false): void {
    if (this.saving.size > 0) return;
    for (const directory of this.told.keys())
      if (!this.edits.some((edit) => edit.directory === directory)) this.told.delete(directory);
    for (const edit of this.edits) {
      const trouble = troubleWith(edit, savingFailed);
      if (trouble && this.told.get(edit.directory) !== trouble) void this.offer(edit, trouble);
      this.told.set(edit.directory, trouble ?? '');
    }
  }

  private async offer(edit: PendingView, trouble: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(trouble, 'Finish the Edit', 'Revert', 'Leave as Is');
    await this.inTurn(async () => {
      if (choice === 'Finish the Edit') await this.settle(edit, 'new');
      else if (choice === 'Revert') await this.revert(edit);
      else if (choice) await this.server.askPending('forget', { directory: edit.directory });
      await this.review();
    });
  }
}

function troubleWith(edit: PendingView, savingFailed: boolean): string | undefined {
  const cutOff = namesIn(edit, 'cut-off');
  if (cutOff.length) return `Saving ${list(cutOff)} was cut off. Its old and new text are both kept.`;
  const unwritten = edit.files.find(({ failure }) => failure);
  if (unwritten) return `Only part of an edit is on disk. Could not write ${unwritten.name}: ${unwritten.failure}.`;
  const lacking = [...namesIn(edit, 'absent'), ...(savingFailed ? namesIn(edit, 'unsaved') : [])];
  return lacking.length && namesIn(edit, 'saved').length
    ? `Only part of an edit is on disk: it is not in ${list(lacking)}.`
    : undefined;
}
