import path from 'node:path';
import { type Connection, type WorkspaceEdit } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { type NextStep, Refusal } from '../edits/plan';
import { CONFIGURATION_FILE } from '../formats/file-kinds';
import { hashOf } from '../host/editor-storage';
import { recover } from '../host/interrupted';
import { writeChanges, WriteFailure } from '../host/write';
import { type Button, method, type Notifications, UNDO_COMMAND, type Undoing } from '../protocol/messages';
import { list } from '../text/wording';
import type { Client } from './client';
import { log } from './failures';
import { type Messages, unlinked } from './messages';
import type { OpenFolder } from './open-folder';
import type { NewFile, Prepare, Prepared } from './prepared';

const pathOf = ({ directory, file }: NewFile): string => path.join(directory, file.name);
const uriOf = (created: NewFile): string => URI.file(pathOf(created)).toString();

/** The button carries all that it needs, and is refused once a file has changed again. */
function undoButton({ documents, created }: Prepared): Button {
  const argument: Undoing = {
    changed: documents.map(({ uri, result, inverse }) => ({ uri, hash: hashOf(result), edits: inverse() })),
    created: created.map((one) => ({ uri: uriOf(one), hash: hashOf(one.file.text.bytes) })),
  };
  return { title: 'Undo', command: UNDO_COMMAND, argument };
}

/** Hands prepared edits to the editor. */
export class Editing {
  /** An edit that the editor has been given, and may yet discard from its preview. */
  private offered: { openFolder: OpenFolder; prepared: Prepared } | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
    private readonly messages: Messages,
    private readonly changedOnDisk: (file: string) => void,
  ) {}

  toWorkspaceEdit({ documents, binary }: Prepared): WorkspaceEdit {
    if (binary?.isLoaded && !this.client.isOwn)
      throw new Refusal(
        `This edit changes ${binary.name}, which this editor cannot save with the rest. Use the tokenizer-lens command.`,
      );
    if (!this.client.hasVersionedEdits)
      return { changes: Object.fromEntries(documents.map(({ uri, edits }) => [uri, edits])) };
    return { documentChanges: documents.map(({ uri, version, edits }) => ({ textDocument: { uri, version }, edits })) };
  }

  private create(created: NewFile[]): void {
    for (const one of created) {
      writeChanges(one.directory, [{ before: undefined, after: one.file }]);
      this.changedOnDisk(pathOf(one));
    }
  }

  /** Prepares an edit, with the user's consent if others share its files. The files may change while they think. */
  async consented(prepare: Prepare): Promise<Prepared | undefined> {
    const prepared = await prepare();
    if (prepared.sharing === undefined) return prepared;
    const answer = await this.connection.window.showWarningMessage(unlinked(prepared.sharing), {
      title: 'Edit anyway',
    });
    return answer ? prepare() : undefined;
  }

  /** For an edit that is the answer to a request: the protocol does not tell whether it was applied. */
  finishOnceApplied(openFolder: OpenFolder, prepared: Prepared): void {
    if (this.client.isOwn) this.offered = { openFolder, prepared };
    else this.finish(prepared, prepared.created);
  }

  /** The next change to one of the offered edit's files is that edit, or shows that it was discarded. */
  noteChange(openFolder: OpenFolder): void {
    if (this.offered?.openFolder !== openFolder) return;
    const { prepared } = this.offered;
    const states = prepared.documents.map(({ name, version, result }) => {
      const document = openFolder.documents.get(name);
      if (!document || document.version === version) return 'untouched';
      if (Buffer.compare(document.text.bytes, result) === 0) return 'applied';
      return version === null ? 'untouched' : 'other';
    });
    if (states.some((state) => state !== 'untouched')) this.offered = undefined;
    if (states.includes('applied')) this.finish(prepared, prepared.created);
  }

  /** What follows once the editor has the new texts. No editor holds a binary file, so we write that. */
  private finish(prepared: Prepared, unwritten: NewFile[], label?: string): void {
    const { documents, created, notes, button, saveNow, binary, isUndoable } = prepared;
    if (this.client.isOwn) {
      const [show] = created.filter(({ file }) => file.name !== CONFIGURATION_FILE).map(uriOf);
      const edited: Notifications['edited'] = { save: saveNow ? documents.map(({ uri }) => uri) : [], show };
      void this.connection.sendNotification(method('edited'), edited);
    }
    try {
      this.create(unwritten);
      if (this.client.isOwn) binary?.write();
    } catch (error) {
      if (!(error instanceof WriteFailure)) throw error;
      return this.messages.warn(
        `The edit is not in ${error.file}: ${error.reason}. Mend that, and finish the edit or take it back with the fixes in Problems.`,
      );
    }
    const needsUndo = this.client.isOwn && (created.length > 0 || (documents.length > 0 && !isUndoable));
    const files = [...documents, ...created.map(({ file }) => file)].map(({ name }) => name);
    const said = notes.length || !needsUndo ? notes : [`${label ?? 'The edit'}: changed ${list(files)}.`];
    if (said.length) this.messages.inform(said, button, needsUndo ? undoButton(prepared) : undefined);
  }

  /** Has the client apply an edit; it does so only to the versions that the edit was made for. */
  async apply(label: string, prepare: Prepare, wayRound?: (next: NextStep) => Button): Promise<boolean> {
    try {
      const prepared = await this.consented(prepare);
      if (!prepared) return false;
      if (prepared.documents.length > 0 && !this.client.appliesEdits)
        throw new Refusal('This editor takes no edits from a server. Use the tokenizer-lens command.');
      prepared.onDisk?.();
      const edit = this.toWorkspaceEdit(prepared);
      this.create(prepared.created);
      if (prepared.documents.length > 0 && !(await this.connection.workspace.applyEdit({ label, edit })).applied) {
        for (const one of prepared.created) recover(one.directory, { restores: [], discards: [pathOf(one)] });
        throw new Refusal(
          'The editor did not apply the edit: a file changed meanwhile, or is too large for it. Try again, or use the tokenizer-lens command.',
        );
      }
      this.finish(prepared, [], label);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.crash) log(error.crash);
      this.messages.warn(error.message, error.next && wayRound?.(error.next));
      return false;
    }
  }
}
