import { type Flag, type NameMention } from '../formats/facts';
import { memberOf } from '../json/nodes';
import { place, type Place } from '../text/span';
import type { Folder } from './folder';
import { mainLoad, targetLoads } from './load';
import { placeOf } from './mentions';

/** The entries whose flag has this value in some target: one for each token. */
export function flaggedTokens(folder: Folder, flag: Flag, value = true): NameMention[] {
  const found = new Map<string, NameMention>();
  const loads = targetLoads(folder);
  for (const { added } of loads.length ? loads : [mainLoad(folder)]) {
    for (const { content, flags, source } of added.tokens.values()) {
      if (flags[flag] === value && source && !found.has(content)) found.set(content, source);
    }
  }
  return [...found.values()];
}

/** The flag's own line if the entry has one, or else the entry's text. */
export function flagPlace(mention: NameMention, flag: Flag): Place {
  const member = memberOf(mention.object, flag);
  return member ? place(mention.file, member) : placeOf(mention);
}
