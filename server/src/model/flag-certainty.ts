import type { Folder } from './folder';
import { allRoles, type Load } from './load';
import { slotsByContent } from './slots';
import { hasDecoder, roleOfKey } from './special-choice';

/**
 * Whether we know a token's flags in this loader. Classes wrap some special tokens in flags of their own, and where
 * several objects describe one token, the last that is added wins. Neither changes an ID.
 */
export function flagsAreCertain(folder: Folder, load: Load, content: string): boolean {
  const { target, choice, specials, added, vocabulary } = load;
  if (target === 'tokenizers') return true;
  if (
    choice.kind === 'unmodelled' ||
    (vocabulary?.format === 'sentencepiece' && vocabulary.idOf(content) !== undefined)
  )
    return false;
  const slots = slotsByContent(folder).get(content) ?? [];
  const roles = allRoles(load).filter(([, role]) => role.content === content);
  const mentions = [
    ...roles.map(([, { mention }]) => mention),
    ...specials.listed.filter((listed) => listed.content === content),
  ];
  if (target === 'v4' && slots.length > 1) return false;
  if (mentions.length === 0) return true;
  if (!choice.generic && roles.some(([role]) => role === 'mask')) return false;

  const source = added.tokens.get(content)?.source;
  const isInTable = source?.kind === 'declaration' && (source.key !== 'added_tokens' || !hasDecoder(folder));
  const arePlain = mentions.every((mention) => !mention?.object);
  if (target === 'v5') return isInTable || (arePlain && slots.length === 0);
  const areWrittenRoles = mentions.every(
    (mention) =>
      mention?.content === content &&
      (!mention.object || specials.roles.get(roleOfKey(mention.key))?.mention === mention),
  );
  return isInTable
    ? areWrittenRoles && (hasDecoder(folder) || (load.followsArray && (arePlain || source.key === 'added_tokens')))
    : arePlain && slots.length === 0 && choice.generic === true;
}
