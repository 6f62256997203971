import type { Folder } from '../../folder/folder';
import type { Flag, NameMention } from '../../formats/mention';
import { loadsOf } from '../../loaders/loads';
import { memberOf } from '../../syntax/json/nodes';
import { place, type Place } from '../../text/span';
import { placeOf } from './mentions';

/** The entries whose flag has this value in some target: one for each token that matters. */
export function flaggedTokens(
  folder: Folder,
  flag: Flag,
  matters: (content: string) => boolean,
  value = true,
): NameMention[] {
  const found = new Map<string, NameMention>();
  const loads = loadsOf(folder).targeted;
  for (const { added } of loads.length ? loads : [loadsOf(folder).main]) {
    for (const { content, source } of added.tokens.withFlag(flag, value)) {
      if (source && matters(content) && !found.has(content)) found.set(content, source);
    }
  }
  return [...found.values()];
}

/** The flag's own line if the entry has one, or else the entry's text. */
export function flagPlace(mention: NameMention, flag: Flag): Place {
  const member = memberOf(mention.object, flag);
  return member ? place(mention.file, member) : placeOf(mention);
}
