import type { Folder } from '../../folder/folder';
import { slotsByContent } from '../../folder/slots';
import { type Flags, withDefaults } from '../../formats/mention';
import type { Load } from '../../loaders/load';
import { loadsOf } from '../../loaders/loads';
import { allRoles } from '../../loaders/specials';
import { groupBy } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { isDelimited } from '../../text/token-shape';
import { isFree, isPlaceholder } from '../placeholders/families';
import { looksLikePlaceholder } from '../placeholders/placeholder-names';
import { anyVocabulary, writtenId } from './ids';

/** One token as one loader has it. */
export interface TokenInfo extends Flags {
  content: string;
  /** Null where it is unknown, or where the loader raises or does not have the token. */
  id: number | null;
  writtenId: number | null;
  roles: string[];
  placeholder: boolean;
  free: boolean;
  /** Matched whole before the model splits the text. */
  added: boolean;
}

const rolesByContent = memoize((load: Load) => groupBy(allRoles(load), ([, { content }]) => content));

export const rolesOf = (load: Load, content: string): string[] =>
  rolesByContent(load)
    .get(content)
    ?.map(([role]) => role) ?? [];

export function describeToken(folder: Folder, load: Load, content: string): TokenInfo {
  const raises = load.verdict === 'raises';
  const loaded = load.added.tokens.get(content);
  const declaration = slotsByContent(folder).get(content)?.[0]?.declarations[0];
  return {
    content,
    id: raises ? null : (load.added.idOf(content) ?? null),
    writtenId: writtenId(folder, content) ?? anyVocabulary(folder)?.idOf(content) ?? null,
    ...(loaded?.flags ?? withDefaults(declaration?.flags)),
    roles: rolesOf(load, content),
    placeholder: isPlaceholder(folder, content),
    free: isFree(folder, content),
    added: loaded !== undefined,
  };
}

/** The added tokens and role tokens, with those that the loader would append, by ID. */
export function addedTokensOf(folder: Folder, load: Load): TokenInfo[] {
  const order = ({ id, writtenId: written }: TokenInfo) => id ?? written ?? Number.MAX_SAFE_INTEGER;
  const contents = new Set([...load.added.tokens.keys(), ...slotsByContent(folder).keys()]);
  return [...contents].map((content) => describeToken(folder, load, content)).sort((a, b) => order(a) - order(b));
}

/** An added token that ordinary text holds, such as a term or a run of spaces. */
export const isAddedWord = (folder: Folder, content: string): boolean =>
  loadsOf(folder).shown.added.tokens.get(content)?.flags.special === false &&
  !isDelimited(content) &&
  !looksLikePlaceholder(content, folder.configuration);
