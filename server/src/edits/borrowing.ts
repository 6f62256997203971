// The tokens that one model takes over from another, as with its chat template.
import { isFree } from '../analysis/placeholders/families';
import { isDefinedToken } from '../analysis/tokens/ids';
import { Folder } from '../folder/folder';
import type { TableToken } from '../formats/mention';
import { loadsOf } from '../loaders/loads';
import { isDelimited } from '../text/token-shape';
import { list, quote } from '../text/wording';

export type Borrowed = Pick<TableToken, 'content' | 'flags'>;

/** A model's added tokens that are no free placeholders, by ID. */
export const namedTokensOf = (model: Folder): Borrowed[] =>
  loadsOf(model)
    .shown.added.tokens.values()
    .filter(({ content }) => content !== '' && !isFree(model, content))
    .sort((a, b) => (a.id ?? Infinity) - (b.id ?? Infinity))
    .map(({ content, flags }) => ({ content, flags }));

/** Those that a template of the folder spells out, in whichever branch, and that the folder lacks. */
export function lackedByTemplates(folder: Folder, tokens: Borrowed[]): Borrowed[] {
  const texts = folder.templates.flatMap((template) => template.literals().map(({ text }) => text));
  return tokens.filter(
    ({ content }) =>
      isDelimited(content) && !isDefinedToken(folder, content) && texts.some((text) => text.includes(content)),
  );
}

export const describeLacked = (lacked: Borrowed[]): string =>
  `The template prints ${list(
    lacked.map(({ content }) => quote(content)),
    12,
  )}, which ${lacked.length > 1 ? 'are no tokens' : 'is no token'} here.`;
