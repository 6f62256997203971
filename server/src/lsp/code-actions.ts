import {
  type CodeAction,
  CodeActionKind,
  type Command,
  type Connection,
  LSPErrorCodes,
  type Range,
  ResponseError,
} from 'vscode-languageserver';
import { pointedAt } from '../analysis/tokens/mentions';
import { Refusal } from '../edits/plan';
import { rename } from '../edits/rename';
import type { Finding } from '../engine/check';
import type { Folder } from '../folder/folder';
import { addedTokenAt, claimableAt } from '../ide/actions';
import { CLAIM_COMMAND, EXPLAIN_COMMAND, SET_ROLE_COMMAND } from '../protocol/messages';
import { memoize } from '../text/keeping';
import { escaped, quote, unescaped } from '../text/wording';
import type { Client } from './client';
import { toDiagnostic, toRange } from './convert';
import type { Editing } from './editing';
import { log, loudly } from './failures';
import { answering, type FileRequest } from './language-features';
import { type Offer, offersAt, wantsRefactors } from './offers';
import type { OpenFolders } from './open-folders';
import { Outdated, type Prepare, type Prepared, preparePlan } from './prepared';

export const APPLY_COMMAND = 'tokenizerLens.applyAction';

/** What `workspace/executeCommand` runs, by name. */
export type Commands = Map<string, (argument: unknown) => Promise<unknown>>;

/** Finds an action again, as long as its folder is unchanged. */
interface Ticket {
  uri: string;
  range: Range;
  kind: string;
  title: string;
  snapshot: number;
}

const hasLineBreak = (content: string): boolean => /[\r\n]/.test(content);

let snapshots = 0;
const numberOf = memoize<[Folder], number>(() => ++snapshots);

function asResponseError(error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  if (error.crash) log(error.crash);
  throw new ResponseError(
    error instanceof Outdated ? LSPErrorCodes.ContentModified : LSPErrorCodes.RequestFailed,
    error.message,
  );
}

/** The edits for which our own client first asks a name or a role. */
function questionsAt({ folder, file }: FileRequest, uri: string, offset: number): CodeAction[] {
  const slot = claimableAt(folder, file, offset);
  const token = addedTokenAt(folder, file, offset);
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

function explaining(request: FileRequest, finding: Finding): CodeAction {
  const title = `Explain ${finding.rule}`;
  const command = { title, command: EXPLAIN_COMMAND, arguments: [finding.rule] };
  return { title, kind: CodeActionKind.QuickFix, diagnostics: [toDiagnostic(request, finding)], command };
}

export function provideEdits(
  connection: Connection,
  folders: OpenFolders,
  client: Client,
  editing: Editing,
  commands: Commands,
): void {
  function redeem({ uri, range, kind, title, snapshot }: Ticket): ReturnType<Prepare> {
    const openFile = folders.freshFileAt(uri);
    const offer =
      openFile && numberOf(openFile.folder) === snapshot
        ? offersAt(openFile, range, [kind]).find((other) => other.title === title)
        : undefined;
    if (!offer) throw new Outdated('The files have changed since this action was offered. Ask for it again.');
    return offer.prepare();
  }

  /** Our own client runs a command, which checks versions and can ask first. Others get the edit, late if they can, or else the bare command. */
  async function toAction(
    request: FileRequest,
    offer: Offer,
    uri: string,
    range: Range,
  ): Promise<(CodeAction | Command)[]> {
    const { title, kind, finding, preferred } = offer;
    const ticket: Ticket = { uri, range, kind, title, snapshot: numberOf(request.folder) };
    const shownAt =
      finding && [finding.at, ...finding.related.map(({ at }) => at)].find(({ file }) => file === request.file);
    const action = {
      title,
      kind,
      isPreferred: preferred,
      diagnostics: finding && [toDiagnostic(request, finding, shownAt)],
    };
    if (client.isOwn) return [{ ...action, command: commandFor(ticket) }];
    if (!client.hasActionLiterals) return [commandFor(ticket)];
    if (client.resolvesActions) return [{ ...action, data: ticket }];
    try {
      const prepared = await offer.prepare();
      return [
        {
          ...action,
          ...withEdit(prepared, ticket),
          title: prepared.sharing ? `${title} (changes files that others share)` : title,
        },
      ];
    } catch (error) {
      if (error instanceof Refusal) return [];
      throw error;
    }
  }

  const commandFor = (ticket: Ticket) => ({ title: ticket.title, command: APPLY_COMMAND, arguments: [ticket] });
  const withEdit = (prepared: Prepared, ticket: Ticket) =>
    (prepared.onDisk ?? prepared.created[0])
      ? { command: commandFor(ticket) }
      : { edit: editing.toWorkspaceEdit(prepared) };

  // An action is redeemed on what the disk holds now, so one that was offered on an older view would be refused.
  const fresh = { fileAt: (uri: string) => folders.freshFileAt(uri) };
  connection.onCodeAction(
    answering(fresh, async (request, { textDocument: { uri }, range, context: { only } }) => {
      const asks = client.isOwn && wantsRefactors(request, range, only);
      const questions = asks ? questionsAt(request, uri, request.text.offsetAt(range.start)) : [];
      const offers: Offer[] = [];
      for (const offer of offersAt(request, range, only)) if ((await offer.passes?.()) ?? true) offers.push(offer);

      // Enter takes the first action, and on an error that must not be "Ignore".
      const [first] = offers;
      const bare = first?.finding?.severity === 'error' && !first.passes ? first.finding : undefined;
      const listed = bare && !client.isOwn ? offers.filter(({ finding }) => !finding) : offers;
      const actions = await Promise.all(listed.map((offer) => toAction(request, offer, uri, range)));
      return [...(bare && client.isOwn ? [explaining(request, bare)] : []), ...questions, ...actions.flat()];
    }),
  );
  connection.onCodeActionResolve(
    loudly(async (action) => {
      const ticket = action.data as Ticket | undefined;
      if (!ticket) return action;
      const resolved = editing
        .consented(() => redeem(ticket))
        .then((prepared) => ({ ...action, ...(prepared && withEdit(prepared, ticket)) }));
      return resolved.catch(asResponseError);
    }),
  );
  commands.set(APPLY_COMMAND, (ticket) => editing.apply((ticket as Ticket).title, () => redeem(ticket as Ticket)));

  connection.onPrepareRename(
    answering(folders, ({ folder, file, text, offset }) => {
      const { content, span } = pointedAt(folder, file, offset) ?? {};
      return content === undefined || !span
        ? null
        : {
            range: toRange(text, { start: Math.min(span.start, offset), end: span.end }),
            placeholder: hasLineBreak(content) ? escaped(content) : content,
          };
    }),
  );
  connection.onRenameRequest(
    answering(folders, ({ openFolder, folder, file, offset }, { textDocument: { uri }, newName }) => {
      const content = pointedAt(folder, file, offset)?.content;
      const prepare = () => {
        const openFile = folders.freshFileAt(uri);
        if (content === undefined || !openFile) throw new Refusal('There is no token here.');
        const name = hasLineBreak(content) ? unescaped(newName) : newName;
        return preparePlan(openFile, () => rename(openFile.folder, content, name), true);
      };
      const renamed = editing.consented(prepare).then((prepared) => {
        if (!prepared) throw new Refusal('Nothing was renamed: others share these files.');
        const edit = editing.toWorkspaceEdit(prepared);
        editing.finishOnceApplied(openFolder, prepared);
        return edit;
      });
      return renamed.catch(asResponseError);
    }),
  );
}
