import { CreateFile, type Connection, type WorkspaceEdit } from 'vscode-languageserver';
import { type NextStep, Refusal } from '../edits/plan';
import { reasonOf } from '../host/disk';
import { type Button, method, type Notifications, SAVE_EDIT_COMMAND } from '../protocol/messages';
import { list } from '../text/wording';
import type { Journal } from '../workspace/journal';
import type { Client } from './client';
import { log } from './failures';
import type { Messages } from './messages';
import type { Prepare, Prepared } from './prepared';

const linkWarning = (links: string[]): string =>
  `${list(links)} ${links.length > 1 ? 'are symbolic links' : 'is a symbolic link'}. Saving writes through to the target, which in the Hugging Face cache other revisions share. The tokenizer-lens command replaces the link instead.`;

/** Hands prepared edits to the editor. */
export class Editing {
  /** Only our own client can follow an edit until it is saved. */
  follower: { journal: Journal; recorded: () => void } | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
    private readonly messages: Messages,
  ) {}

  toWorkspaceEdit({ documents, binary }: Prepared): WorkspaceEdit {
    if (binary?.isLoaded && !this.follower)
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

  /** Keeps the old and the new bytes, before the editor touches a file. */
  record(label: string, { pending }: Prepared): void {
    try {
      if (!pending || !this.follower) return;
      this.follower.journal.record(label, pending.directory, pending.changes());
      this.follower.recorded();
    } catch (error) {
      throw new Refusal(`Nothing was changed, as no copy of the files could be kept: ${reasonOf(error)}.`);
    }
  }

  /** A new file is empty on disk until it is saved, so an edit that makes one is saved at once. */
  announce({ documents, notes, saveNow }: Prepared, button?: Button): void {
    const created = documents.filter(({ creates }) => creates).map(({ uri }) => uri);
    const save = saveNow || created.length > 0 ? documents.map(({ uri }) => uri) : [];
    const edited: Notifications['edited'] = { save, show: saveNow ? undefined : created[0] };
    if (this.client.isOwn) void this.connection.sendNotification(method('edited'), edited);
    if (notes.length) this.messages.inform(notes, save.length ? undefined : button);
  }

  /** Has the client apply an edit; it does so only to the versions that the edit was made for. */
  async apply(label: string, prepare: Prepare, wayRound?: (next: NextStep) => Button): Promise<boolean> {
    try {
      const prepared = await this.consented(prepare);
      if (!prepared) return false;
      if (prepared.documents.length > 0 && !this.client.appliesEdits)
        throw new Refusal('This editor takes no edits from a server. Use the tokenizer-lens command.');
      this.record(label, prepared);
      prepared.onDisk?.();
      if (prepared.documents.length > 0) {
        const { applied } = await this.connection.workspace.applyEdit({ label, edit: this.toWorkspaceEdit(prepared) });
        if (!applied)
          throw new Refusal(
            'The editor did not apply the edit: a file changed meanwhile, or is too large for it. Try again, or use the tokenizer-lens command.',
          );
      }
      this.announce(prepared, prepared.pending && { title: 'Save All', command: SAVE_EDIT_COMMAND });
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.crash) log(error.crash);
      this.messages.warn(error.message, error.next && wayRound?.(error.next));
      return false;
    }
  }
}
