import type { Folder } from '../folder/folder';
import type { Flags } from '../formats/mention';
import { list, quote } from '../text/wording';
import { add, type AddOptions } from './add';
import { reachingExport } from './exports';
import { setFlags, tokensNamed } from './flags';
import { markReplies } from './marking/mark-replies';
import { unmarkReplies } from './marking/unmark';
import { type Plan, Refusal } from './plan';
import { remove } from './remove';
import { rename } from './rename';
import { renumber, type RenumberOptions } from './renumber';
import { reserve, type ReserveOptions } from './reserve';
import { setRole } from './roles';
import { setTemplate } from './template';

/** An edit that a user asks for by name, on the command line or in the editor. */
export type EditRequest = { force?: boolean } & (
  | { kind: 'rename'; token: string; name: string }
  | ({ kind: 'add'; tokens: string[] } & AddOptions)
  | { kind: 'remove'; tokens: string[] }
  | { kind: 'set-role'; role: string; token: string }
  | { kind: 'set-flag'; token: string; more?: string[]; flags: Partial<Flags>; family?: boolean }
  | { kind: 'set-template'; source: string }
  | { kind: 'mark-replies'; remove?: boolean }
  | ({ kind: 'reserve' } & ReserveOptions)
  | ({ kind: 'renumber' } & RenumberOptions)
);

export function planRequest(folder: Folder, request: EditRequest): Plan {
  if (request.kind !== 'set-template' && request.kind !== 'mark-replies') requireTokens(folder);
  const plan = planOf(folder, request);
  if (plan.objection && !request.force) throw new Refusal(plan.objection, { next: 'force' });
  return plan;
}

function requireTokens({ subject }: Folder): void {
  if (subject.kind === 'template')
    throw new Refusal(`${subject.file} is a chat template, and has no tokens. Name a model's folder.`);
}

function planOf(folder: Folder, request: EditRequest): Plan {
  switch (request.kind) {
    case 'rename':
      return rename(folder, request.token, request.name);
    case 'add':
      return reachingExport(folder, add(folder, request.tokens, request));
    case 'remove':
      return remove(folder, request.tokens);
    case 'set-role':
      return setRole(folder, request.role, request.token);
    case 'set-flag':
      return setFlags(
        folder,
        [...tokensNamed(folder, request.token, request.family ?? false), ...(request.more ?? [])],
        request.flags,
      );
    case 'set-template':
      return setTemplate(folder, request.source);
    case 'mark-replies':
      return request.remove ? unmarkReplies(folder) : markReplies(folder);
    case 'reserve':
      return reachingExport(folder, reserve(folder, request));
    case 'renumber':
      return renumber(folder, request);
  }
}

/** The edit's name, for the editor's undo list. */
export function labelOf(request: EditRequest): string {
  switch (request.kind) {
    case 'rename':
      return `Rename ${quote(request.token)}`;
    case 'add':
      return `Add ${list([...request.tokens, ...(request.borrowed ?? []).map(({ content }) => content)].map(quote), 2)}`;
    case 'remove':
      return `Remove ${list(request.tokens.map(quote), 2)}`;
    case 'set-role':
      return `Set the ${request.role} token`;
    case 'set-flag':
      return `Set flags of ${quote(request.token)}`;
    case 'set-template':
      return 'Set the chat template';
    case 'mark-replies':
      return request.remove ? 'Unmark the replies' : 'Mark the replies';
    case 'reserve':
      return 'Reserve placeholders';
    case 'renumber':
      return 'Renumber placeholders';
  }
}
