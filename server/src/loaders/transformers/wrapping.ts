import type { Folder } from '../../folder/folder';
import { booleanOf } from '../../syntax/json/nodes';
import type { Wrapping } from '../library-load';
import { wrappingIn } from '../reading-files';
import type { ClassChoice } from './class-choice';
import type { Tokens } from './tokens';

/** The tokens that a loader puts around every text that it encodes; nothing where we do not know. */
export function wrappingOf(folder: Folder, load: Tokens): Wrapping | undefined {
  const { choice, specials } = load;
  const pipeline = folder.facts('tokenizer')?.pipeline;
  if (!load.known || !pipeline || choice.wraps === 'own' || load.vocabulary?.file !== folder.nameOf('tokenizer'))
    return undefined;
  if (!choice.wraps) return wrappingIn(pipeline);
  const added = (role: string) => {
    const token = specials.roles.get(role)?.content;
    return token && addsRole(folder, choice, role) ? [token] : [];
  };
  return { before: added('bos'), after: added('eos') };
}

/** Whether a class that follows add_bos_token and add_eos_token puts this role's token on every text. */
export const addsRole = (folder: Folder, { wraps }: ClassChoice, role: string): boolean =>
  booleanOf(folder.setting('tokenizerConfig', `add_${role}_token`)) ?? (role === 'bos' && wraps === 'bos');
