import type { Folder } from '../../folder/folder';
import { configListsTokens, slotsByContent } from '../../folder/slots';
import { roleOfKey, type NameMention } from '../../formats/mention';
import { allRoles } from '../specials';
import type { Tokens } from './tokens';

/** Where a token is described, besides its entry in a table. */
interface Descriptions {
  /** One for each role and list item that names it. A class's default role has no mention. */
  mentions: (NameMention | undefined)[];
  /** None of them is an object with flags. */
  arePlain: boolean;
  isDeclared: boolean;
  /** The entry of the table that transformers took its flags from. */
  entry: NameMention | undefined;
}

/**
 * Whether we know a token's flags. Classes wrap some special tokens in flags of their own, and where several objects
 * describe one token, the last that is added wins. Neither changes an ID.
 */
export function flagsAreCertain(folder: Folder, tokens: Tokens, content: string): boolean {
  const { version, choice, specials, added, vocabulary } = tokens;
  const isPiece = vocabulary?.format === 'sentencepiece' && vocabulary.idOf(content) !== undefined;
  const slots = slotsByContent(folder).get(content) ?? [];
  if (choice.kind === 'unmodelled' || isPiece || (version === 'v4' && slots.length > 1)) return false;

  const roles = allRoles(tokens).filter(([, role]) => role.content === content);
  const mentions = [
    ...roles.map(([, role]) => role.mention),
    ...specials.listed.filter((item) => item.content === content),
  ];
  if (mentions.length === 0) return true;
  if (!choice.generic && roles.some(([role]) => role === 'mask')) return false;

  const source = added.tokens.get(content)?.source;
  const isOverridden = source?.table === 'tokenizer' && configListsTokens(folder);
  const descriptions = {
    mentions,
    arePlain: mentions.every((mention) => !mention?.object),
    isDeclared: slots.length > 0,
    entry: source?.table && !isOverridden ? source : undefined,
  };
  return version === 'v5' ? certainInV5(descriptions) : certainInV4(folder, tokens, content, descriptions);
}

const certainInV5 = ({ entry, arePlain, isDeclared }: Descriptions): boolean =>
  entry !== undefined || (arePlain && !isDeclared);

function certainInV4(folder: Folder, tokens: Tokens, content: string, descriptions: Descriptions): boolean {
  const { mentions, arePlain, isDeclared, entry } = descriptions;
  if (!entry) return arePlain && !isDeclared && tokens.choice.generic === true;
  const isUsualRole = (mention: NameMention) => tokens.specials.roles.get(roleOfKey(mention.key!))?.mention === mention;
  const isWritten = (mention: NameMention | undefined) =>
    mention?.content === content && (!mention.object || isUsualRole(mention));
  if (!mentions.every(isWritten)) return false;
  return configListsTokens(folder) || (tokens.followsArray && (arePlain || entry.table === 'tokenizer'));
}
