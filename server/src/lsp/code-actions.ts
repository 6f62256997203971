import {
  CodeActionKind,
  LSPErrorCodes,
  ResponseError,
  type CodeAction,
  type Connection,
  type Range,
} from 'vscode-languageserver';
import { Refusal } from '../edits/plan';
import { rename } from '../edits/rename';
import { addedTokenAt, claimableAt } from '../features/actions';
import type { Folder } from '../model/folder';
import { pointedAt } from '../model/mentions';
import { memoize } from '../text/collections';
import { quote } from '../text/wording';
import type { Client } from './client';
import { toDiagnostic, toRange } from './convert';
import { answering, type Asked } from './language-features';
import { offersAt, wantsRefactors, type Offer } from './offers';
import { CLAIM_COMMAND, SET_ROLE_COMMAND } from './protocol';
import type { Workspace } from './workspace';
import { preparePlan, type Editing, type Prepared } from './workspace-edits';

export const APPLY_COMMAND = 'tokenizerLens.applyAction';

/** Finds an action again, as long as its folder is unchanged. */
interface Ticket {
  uri: string;
  range: Range;
  kind: string;
  title: string;
  snapshot: number;
}

class Outdated extends Refusal {}

let snapshots = 0;
const numberOf = memoize<Folder, number>(() => ++snapshots);

function asResponseError(error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  throw new ResponseError(
    error instanceof Outdated ? LSPErrorCodes.ContentModified : LSPErrorCodes.RequestFailed,
    error.message,
  );
}

/** The edits for which our own client first asks a name or a role. */
function questionsAt({ folder, file }: Asked, uri: string, offset: number): CodeAction[] {
  const [slot, token] = [claimableAt(folder, file, offset), addedTokenAt(folder, file, offset)];
  const asking = (title: string, command: string, given: object): CodeAction => ({
    title,
    kind: CodeActionKind.Refactor,
    command: { title, command, arguments: [{ uri, ...given }] },
  });
  return [
    ...(slot === undefined ? [] : [asking(`Claim ${quote(slot)} for a new token…`, CLAIM_COMMAND, { slot })]),
    ...(token === undefined ? [] : [asking('Set role…', SET_ROLE_COMMAND, { token })]),
  ];
}

export function provideEdits(connection: Connection, workspace: Workspace, client: Client, editing: Editing): void {
  function redeem({ uri, range, kind, title, snapshot }: Ticket): Prepared {
    const subject = workspace.subject(uri);
    const offer =
      subject && numberOf(subject.folder) === snapshot
        ? offersAt(subject, range, [kind]).find((other) => other.title === title)
        : undefined;
    if (!offer) throw new Outdated('The files have changed since this action was offered. Ask for it again.');
    return offer.prepare();
  }

  /** Our own client runs a command, which checks versions and can ask first. Others get the edit, late if they can. */
  function toAction(asked: Asked, offer: Offer, uri: string, range: Range): CodeAction[] {
    const { title, kind, finding, preferred } = offer;
    const ticket: Ticket = { uri, range, kind, title, snapshot: numberOf(asked.folder) };
    const shownAt =
      finding && [finding.at, ...finding.related.map(({ at }) => at)].find(({ file }) => file === asked.file);
    const action = {
      title,
      kind,
      isPreferred: preferred,
      diagnostics: finding && [toDiagnostic(asked, finding, shownAt)],
    };
    if (client.isOwn) return [{ ...action, command: commandFor(ticket) }];
    if (client.resolvesActions) return [{ ...action, data: ticket }];
    try {
      const prepared = offer.prepare();
      return [
        {
          ...action,
          ...withEdit(prepared, ticket),
          title: prepared.links.length ? `${title} (writes through a symbolic link)` : title,
        },
      ];
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  }

  const commandFor = (ticket: Ticket) => ({ title: ticket.title, command: APPLY_COMMAND, arguments: [ticket] });
  const withEdit = (prepared: Prepared, ticket: Ticket) =>
    prepared.onDisk ? { command: commandFor(ticket) } : { edit: editing.toWorkspaceEdit(prepared) };

  connection.onCodeAction(
    answering(workspace, (asked, { textDocument: { uri }, range, context: { only } }) => {
      const actions = offersAt(asked, range, only).flatMap((offer) => toAction(asked, offer, uri, range));
      const asks = client.isOwn && wantsRefactors(asked, range, only);
      return asks ? [...questionsAt(asked, uri, asked.text.offsetAt(range.start)), ...actions] : actions;
    }),
  );
  connection.onCodeActionResolve(async (action) => {
    const ticket = action.data as Ticket | undefined;
    if (!ticket) return action;
    const resolved = editing
      .consented(() => redeem(ticket))
      .then((prepared) => ({ ...action, ...(prepared && withEdit(prepared, ticket)) }));
    return resolved.catch(asResponseError);
  });
  connection.onExecuteCommand(({ arguments: [ticket] = [] }) => editing.apply(() => redeem(ticket as Ticket)));

  connection.onPrepareRename(
    answering(workspace, ({ folder, file, text, offset }) => {
      const { content, span } = pointedAt(folder, file, offset) ?? {};
      return content === undefined || !span
        ? null
        : { range: toRange(text, { start: Math.min(span.start, offset), end: span.end }), placeholder: content };
    }),
  );
  connection.onRenameRequest(
    answering(workspace, ({ folder, file, offset }, { textDocument: { uri }, newName }) => {
      const content = pointedAt(folder, file, offset)?.content;
      const prepare = () => {
        const subject = workspace.subject(uri);
        if (content === undefined || !subject) throw new Refusal('There is no token here.');
        return preparePlan(subject, () => rename(subject.folder, content, newName), true);
      };
      const renamed = editing.consented(prepare).then((prepared) => {
        if (!prepared) throw new Refusal('Nothing was renamed: the files are symbolic links.');
        editing.link(prepared);
        return editing.toWorkspaceEdit(prepared);
      });
      return renamed.catch(asResponseError);
    }),
  );
}
