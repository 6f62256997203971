import { CreateFile, type Connection, type WorkspaceEdit } from 'vscode-languageserver';
import { type NextStep, Refusal } from '../edits/plan';
import { CONFIGURATION_FILE } from '../formats/file-kinds';
import { WriteFailure } from '../host/write';
import { type Button, method, type Notifications } from '../protocol/messages';
import { list } from '../text/wording';
import type { Client } from './client';
import { log } from './failures';
import type { Messages } from './messages';
import type { OpenFolder } from './open-folder';
import type { Prepare, Prepared } from './prepared';

const linkWarning = (links: string[]): string =>
  `${list(links)} ${links.length > 1 ? 'are symbolic links' : 'is a symbolic link'}. Saving changes the file that the link points to, and in the Hugging Face cache other revisions share that file. The tokenizer-lens command replaces the link instead.`;

/** Hands prepared edits to the editor. */
export class Editing {
  /** An edit that the editor has been given, and may yet discard from its preview. */
  private offered: { openFolder: OpenFolder; prepared: Prepared } | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
    private readonly messages: Messages,
  ) {}

  toWorkspaceEdit({ documents, binary }: Prepared): WorkspaceEdit {
    if (binary?.isLoaded && !this.client.isOwn)
      throw new Refusal(
        `This edit changes ${binary.name}, which this editor cannot save with the rest. Use the tokenizer-lens command.`,
      );
    if (documents.some(({ creates }) => creates) && !this.client.createsFiles) {
      throw new Refusal('This edit creates a file, which this editor cannot do. Use the tokenizer-lens command.');
    }
    if (!this.client.hasVersionedEdits && !this.client.createsFiles)
      return { changes: Object.fromEntries(documents.map(({ uri, edits }) => [uri, edits])) };
    return {
      documentChanges: documents.flatMap(({ uri, version, edits, creates }) => [
        ...(creates ? [CreateFile.create(uri)] : []),
        { textDocument: { uri, version }, edits },
      ]),
    };
  }

  /** Prepares an edit, with the user's consent if it goes through a link. The files may change while they think. */
  async consented(prepare: Prepare): Promise<Prepared | undefined> {
    const prepared = await prepare();
    if (prepared.links.length === 0) return prepared;
    const answer = await this.connection.window.showWarningMessage(linkWarning(prepared.links), {
      title: 'Edit anyway',
    });
    return answer ? prepare() : undefined;
  }

  /** For an edit that is the answer to a request: the protocol does not tell whether it was applied. */
  finishOnceApplied(openFolder: OpenFolder, prepared: Prepared): void {
    if (this.client.isOwn) this.offered = { openFolder, prepared };
    else this.finish(prepared);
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
    if (states.includes('applied')) this.finish(prepared);
  }

  /** What follows once the editor has the new texts. No editor holds a binary file, so we write that. */
  private finish({ documents, notes, saveNow, binary }: Prepared): void {
    if (this.client.isOwn) {
      const show = documents.find(({ creates, name }) => creates && name !== CONFIGURATION_FILE)?.uri;
      const edited: Notifications['edited'] = { save: saveNow ? documents.map(({ uri }) => uri) : [], show };
      void this.connection.sendNotification(method('edited'), edited);
    }
    try {
      if (this.client.isOwn) binary?.write();
      if (notes.length) this.messages.inform(notes);
    } catch (error) {
      if (!(error instanceof WriteFailure)) throw error;
      this.messages.warn(
        `The edit is not in ${binary?.name}: ${error.reason}. Mend that, and finish the edit or take it back with the fixes in Problems.`,
      );
    }
  }

  /** Has the client apply an edit; it does so only to the versions that the edit was made for. */
  async apply(label: string, prepare: Prepare, wayRound?: (next: NextStep) => Button): Promise<boolean> {
    try {
      const prepared = await this.consented(prepare);
      if (!prepared) return false;
      if (prepared.documents.length > 0 && !this.client.appliesEdits)
        throw new Refusal('This editor takes no edits from a server. Use the tokenizer-lens command.');
      prepared.onDisk?.();
      if (prepared.documents.length > 0) {
        const { applied } = await this.connection.workspace.applyEdit({ label, edit: this.toWorkspaceEdit(prepared) });
        if (!applied)
          throw new Refusal(
            'The editor did not apply the edit: a file changed meanwhile, or is too large for it. Try again, or use the tokenizer-lens command.',
          );
      }
      this.finish(prepared);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.crash) log(error.crash);
      this.messages.warn(error.message, error.next && wayRound?.(error.next));
      return false;
    }
  }
}
