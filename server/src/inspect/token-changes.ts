import { addedTokensOf, type TokenInfo } from '../analysis/tokens/catalog';
import { bestContent } from '../analysis/tokens/ids';
import type { Folder } from '../folder/folder';
import { FLAGS, type Flags } from '../formats/mention';
import { loadsOf } from '../loaders/loads';

export interface TokenChangeRow {
  id: number | null;
  /** Null for an ID that no longer has a token. */
  content: string | null;
  /** The ID's token before the edit; null for a new ID. */
  previous: string | null;
  roles: string[];
  flags: Flags | null;
}

/** The added and role tokens whose text, ID, flags or roles an edit has changed. */
export function changedTokens(before: Folder, after: Folder): TokenChangeRow[] {
  const [old, now] = [before, after].map((folder) => {
    const tokens = addedTokensOf(folder, loadsOf(folder).shown);
    return new Map(tokens.map((token) => [token.id ?? token.writtenId ?? token.content, token]));
  }) as [Map<number | string, TokenInfo>, Map<number | string, TokenInfo>];
  const state = (token: TokenInfo | undefined) =>
    JSON.stringify([token?.content, token?.roles, FLAGS.map((flag) => token?.[flag])]);
  return [...new Set([...now.keys(), ...old.keys()])]
    .filter((key) => state(old.get(key)) !== state(now.get(key)))
    .map((key) => {
      const token = now.get(key);
      const id = typeof key === 'number' ? key : null;
      const contentIn = (folder: Folder) => (id === null ? null : (bestContent(folder, id) ?? null));
      return {
        id,
        content: token?.content ?? contentIn(after),
        previous: old.get(key)?.content ?? contentIn(before),
        roles: token?.roles ?? [],
        flags: token ? (Object.fromEntries(FLAGS.map((flag) => [flag, token[flag]])) as Flags) : null,
      };
    });
}
