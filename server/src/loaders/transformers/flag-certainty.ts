import type { Folder } from '../../folder/folder';
import { configListsTokens, slotsByContent } from '../../folder/slots';
import { type NameMention, roleOfKey, withDefaults } from '../../formats/mention';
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

/**
 * No file gives the token a flag that widens or narrows its match, and the class does not either: those that do, do
 * it to the mask. Whether it is normalized may still be open, which matters only under a normalizer that changes it.
 */
export function isPlainlyMatched(folder: Folder, tokens: Tokens, content: string): boolean {
  const [roles, { choice, version }] = [allRoles(tokens).filter(([, role]) => role.content === content), tokens];
  const described = folder.documents.flatMap(({ facts }) =>
    facts.mentions.filter((mention) => mention.content === content && mention.object),
  );
  const isStripped = described.some(({ flags }) => flags?.lstrip || flags?.rstrip || flags?.single_word);
  const mayBeWrapped = roles.some(([role]) => role === 'mask') && choice.wrapsMask === true;
  // A role that the config both names and lists reaches the class as the table's object, which no class wraps.
  const isFromTable =
    roles.every(([, { mention }]) => mention?.kind === 'role' && !mention.object) &&
    described.some(({ table }) => table === 'config') &&
    new Set(described.map(({ flags }) => JSON.stringify(withDefaults({ ...flags, special: true })))).size === 1;
  const normalized = new Set(described.map(({ flags }) => withDefaults(flags).normalized));
  const normalize = folder.facts('tokenizer')?.pipeline?.normalize ?? ((text: string) => text);
  const isOpen =
    normalized.has(true) &&
    (version === 'v4' && tokens.vocabulary?.format === 'sentencepiece' ? true : normalize(content) !== content);
  return !isOpen && (isFromTable || (!isStripped && !mayBeWrapped));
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
