import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { copyDuringSave } from '../../server/src/protocol/files';
import type { Notifications } from '../../server/src/protocol/messages';
import { activeFile, directoryOf, isInModelFolder, isOurs, revertFiles, unsavedFiles } from './open-files';

/** A smaller file is written in one step. */
const LARGE_BYTES = 256 * 1024;

const sizeOf = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** Saves the files of a model together. It remembers no edit: whatever half state is left, the rules see in the files. */
export class ModelSaving implements vscode.Disposable {
  /** The version of each document when its save began. */
  private readonly saving = new WeakMap<vscode.TextDocument, number>();
  private readonly savedByEdit = new WeakMap<vscode.TextDocument, number>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onWillSaveTextDocument((event) => {
      const { document } = event;
      if (!isOurs(document.uri)) return;
      this.saving.set(document, document.version);
      event.waitUntil(this.keepCopy(document.uri.fsPath));
    }),
    vscode.workspace.onDidSaveTextDocument((document) => isOurs(document.uri) && this.saved(document)),
    vscode.commands.registerCommand('tokenizerLens.saveEdit', async () => save(await unsavedInFront())),
    vscode.commands.registerCommand('tokenizerLens.revertEdit', async () => revertFiles(await unsavedInFront())),
  );

  constructor(private readonly storage: string) {}

  /** An edit saves its own files and no others. It tells whether all were saved. */
  async saveEdited({ save: uris, show }: Notifications['edited']): Promise<boolean> {
    const documents = vscode.workspace.textDocuments.filter(({ uri }) => uris.includes(uri.toString()));
    for (const document of documents) this.savedByEdit.set(document, document.version);
    const areSaved = await save(documents);
    if (show) await vscode.window.showTextDocument(vscode.Uri.parse(show), { preview: false });
    return areSaved;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** VS Code empties a file and then fills it, so a reload meanwhile would leave a part of it. */
  private async keepCopy(file: string): Promise<void> {
    const copy = copyDuringSave(this.storage, file);
    // A longer copy is from a save that was cut off.
    if (sizeOf(file) < Math.max(LARGE_BYTES, sizeOf(copy))) return;
    await fs.promises.mkdir(path.dirname(copy), { recursive: true });
    await fs.promises.copyFile(file, copy);
  }

  private async saved(document: vscode.TextDocument): Promise<void> {
    const { uri, version, isDirty } = document;
    fs.rmSync(copyDuringSave(this.storage, uri.fsPath), { force: true });
    // After an undo during its save, VS Code takes a file for saved, though the disk has the other text.
    if (!isDirty && version !== (this.saving.get(document) ?? version)) {
      await vscode.commands.executeCommand('vscode.open', uri, { background: true, preview: false });
      await vscode.workspace.save(uri);
    }
    const isWanted = vscode.workspace.getConfiguration('tokenizerLens', uri).get('saveTogether', true);
    if (!isWanted || this.savedByEdit.get(document) === version || !(await isInModelFolder(uri))) return;
    // Each text is tried once. If a save fails several times in a row, VS Code hides its message as noise.
    const isUntried = (other: vscode.TextDocument) => other !== document && this.saving.get(other) !== other.version;
    const others = (await unsavedFiles(directoryOf(uri))).filter(isUntried);
    const drafts = others.filter(hasSyntaxError);
    await save(others.filter((other) => !drafts.includes(other)));
    for (const { fileName } of drafts)
      void vscode.window.showWarningMessage(
        `${path.basename(fileName)} was not saved with the model's other files, as it has a syntax error. Mend that, and save it.`,
      );
  }
}

const SYNTAX_RULES: unknown[] = ['json-syntax', 'template-syntax', 'merge-conflict'];

const hasSyntaxError = ({ uri }: vscode.TextDocument): boolean =>
  vscode.languages
    .getDiagnostics(uri)
    .some(({ code }) => SYNTAX_RULES.includes(typeof code === 'object' ? code.value : code));

/** VS Code itself tells of a save that fails. */
async function save(documents: vscode.TextDocument[]): Promise<boolean> {
  const results = await Promise.all(
    documents.filter(({ isDirty }) => isDirty).map(async (document) => document.save()),
  );
  return results.every(Boolean);
}

/** Those of the model in front, or of every model if none is. */
function unsavedInFront(): Promise<vscode.TextDocument[]> {
  const file = activeFile();
  return unsavedFiles(file && isOurs(file) ? directoryOf(file) : undefined);
}
