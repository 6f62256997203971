import {
  CreateFile,
  MessageType,
  ShowMessageNotification,
  type Connection,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { Refusal, type Plan } from '../edits/plan';
import { vet } from '../engine/gate';
import { isSymbolicLink, readText } from '../host/disk';
import { writeAll } from '../host/write';
import { method, type Notifications } from '../protocol/messages';
import { groupBy } from '../text/collections';
import type { Edit } from '../text/span';
import { list } from '../text/wording';
import type { Client } from './client';
import { toTextEdits } from './convert';
import type { OpenFile } from './open-folders';

export interface DocumentEdit {
  uri: string;
  /** Null for a file that is not open. */
  version: number | null;
  edits: TextEdit[];
  creates: boolean;
}

/** An edit that has passed the gate, in the editor's terms. */
export interface Prepared {
  documents: DocumentEdit[];
  notes: string[];
  /** The files whose saving would write through a symbolic link. */
  links: string[];
  /** What no text edit can do: it is done on disk. */
  onDisk?: () => void;
  /** It is no part of the user's text, so it is saved at once. */
  saveNow?: boolean;
}

export function prepareEdits({ openFolder, folder }: OpenFile, edits: Edit[], notes: string[] = []): Prepared {
  const byFile = groupBy(
    edits.filter(({ dropsBom }) => !dropsBom),
    ({ file }) => file,
  );
  if (openFolder.directory === undefined && [...byFile.keys()].some((name) => !folder.names.includes(name))) {
    throw new Refusal('This edit needs another file. Save this one in a folder first.');
  }
  const documents = [...byFile].map(([name, inFile]) => ({
    uri: openFolder.uriOf(name),
    version: openFolder.documents.get(name)?.version ?? null,
    edits: toTextEdits(folder.textOf(name), inFile),
    creates: !folder.names.includes(name),
  }));
  const withBom = edits.filter(({ dropsBom }) => dropsBom);
  const dropBom = (edit: Edit) => {
    const before = readText(openFolder.directory!, edit.file);
    // The editor would take the changed file for a conflict with its unsaved text.
    if (before.text.spliceTo(folder.textOf(edit.file)).length)
      throw new Refusal(`Save ${edit.file} first: the mark is removed on disk.`);
    return { before, after: before.edited([edit]) };
  };
  const dropBoms = () => writeAll(openFolder.directory!, withBom.map(dropBom));
  const links = [...byFile.keys()].filter(
    (name) => openFolder.directory !== undefined && isSymbolicLink(openFolder.model.pathOf(name)!),
  );
  return { documents, notes, links, onDisk: withBom.length ? dropBoms : undefined };
}

/** The gate asked for a slow answer. Whoever can wait prepares the edit again once it has come. */
class Unanswered extends Refusal {
  constructor(readonly arrival: Promise<void>) {
    super('The folder is still being checked. Try again in a moment.');
  }
}

async function answered(prepare: () => Prepared): Promise<Prepared> {
  for (;;) {
    try {
      return prepare();
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      await error.arrival;
    }
  }
}

export function preparePlan(openFile: OpenFile, plan: () => Plan, needsSiblings: boolean): Prepared {
  const { folder, openFolder } = openFile;
  const { edits, notes } = vet(folder, plan, needsSiblings);
  if (folder.awaited.length > 0) throw new Unanswered(Promise.all(folder.awaited).then(() => openFolder.model.renew()));
  return prepareEdits(openFile, edits, notes);
}

const linkWarning = (links: string[]): string =>
  `${list(links)} ${links.length > 1 ? 'are symbolic links' : 'is a symbolic link'}. Saving writes through to the target, which in the Hugging Face cache other revisions share. The tokenizer-lens command replaces the link instead.`;

export class Editing {
  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
  ) {}

  toWorkspaceEdit({ documents }: Prepared): WorkspaceEdit {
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
  async consented(prepare: () => Prepared): Promise<Prepared | undefined> {
    const prepared = await answered(prepare);
    if (prepared.links.length === 0) return prepared;
    const answer = await this.connection.window.showWarningMessage(linkWarning(prepared.links), {
      title: 'Edit anyway',
    });
    return answer ? answered(prepare) : undefined;
  }

  link({ documents, saveNow = false }: Prepared): void {
    const linked: Notifications['linked'] = { uris: documents.map(({ uri }) => uri), saveNow };
    if (this.client.isOwn) void this.connection.sendNotification(method('linked'), linked);
  }

  /** Has the client apply an edit; it does so only to the versions that the edit was made for. */
  async apply(prepare: () => Prepared): Promise<boolean> {
    try {
      const prepared = await this.consented(prepare);
      if (!prepared) return false;
      prepared.onDisk?.();
      if (prepared.documents.length > 0) {
        const { applied } = await this.connection.workspace.applyEdit({
          label: 'Tokenizer Lens',
          edit: this.toWorkspaceEdit(prepared),
        });
        if (!applied)
          throw new Refusal(
            'The editor did not apply the edit: a file changed meanwhile, or is too large for it. Try again, or use the tokenizer-lens command.',
          );
        this.link(prepared);
      }
      if (prepared.notes.length) this.tell(MessageType.Info, prepared.notes.join(' '));
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.tell(MessageType.Warning, error.message);
      return false;
    }
  }

  private tell(type: MessageType, message: string): void {
    // Notifications turn `[text](command:...)` into a link, and a token may be spelt so.
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type,
      message: message.replaceAll('](', ']\u200b('),
    });
  }
}
