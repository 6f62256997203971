import type { Folder } from '../folder/folder';
import type { Flags } from '../formats/mention';
import { add, type AddOptions } from './add';
import { setFlags, tokensNamed } from './flags';
import type { Plan } from './plan';
import { remove } from './remove';
import { rename } from './rename';
import { renumber, type RenumberOptions } from './renumber';
import { setRole } from './roles';
import { setTemplate } from './template';

/** An edit that a user asks for by name, on the command line or in the editor. */
export type EditRequest =
  | { kind: 'rename'; token: string; name: string }
  | ({ kind: 'add'; tokens: string[] } & AddOptions)
  | { kind: 'remove'; tokens: string[] }
  | { kind: 'set-role'; role: string; token: string }
  | { kind: 'set-flag'; token: string; flags: Partial<Flags>; family?: boolean }
  | { kind: 'set-template'; source: string }
  | ({ kind: 'renumber' } & RenumberOptions);

export function planRequest(folder: Folder, request: EditRequest): Plan {
  switch (request.kind) {
    case 'rename':
      return rename(folder, request.token, request.name);
    case 'add':
      return add(folder, request.tokens, request);
    case 'remove':
      return remove(folder, request.tokens);
    case 'set-role':
      return setRole(folder, request.role, request.token);
    case 'set-flag':
      return setFlags(folder, tokensNamed(folder, request.token, request.family ?? false), request.flags);
    case 'set-template':
      return setTemplate(folder, request.source);
    case 'renumber':
      return renumber(folder, request);
  }
}
