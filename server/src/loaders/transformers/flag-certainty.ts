// A token's flags may be written in several places: its entry in a table, and each role or list that names it as an
// object. Classes also wrap some special tokens in flags of their own. None of this changes an ID, so where we cannot
// tell which flags win, we say that.
import { Folder } from '../../folder/folder';
import { configListsTokens, slotsByContent } from '../../folder/slots';
import { type Mention, type NameMention, roleOfKey, withDefaults } from '../../formats/mention';
import { allRoles } from '../specials';
import type { Tokens } from './tokens';

/** The roles and list items that name a token. A class's default role has no mention. */
function namings(tokens: Tokens, content: string): (NameMention | undefined)[] {
  const roles = allRoles(tokens).filter(([, role]) => role.content === content);
  return [
    ...roles.map(([, role]) => role.mention),
    ...tokens.specials.listed.filter((item) => item.content === content),
  ];
}

const isMask = ({ specials }: Tokens, content: string): boolean => specials.roles.get('mask')?.content === content;

/** Whether we know all of a token's flags. */
export function flagsAreCertain(folder: Folder, tokens: Tokens, content: string): boolean {
  const { version, choice, added, vocabulary } = tokens;
  const slots = slotsByContent(folder).get(content) ?? [];
  const isPiece = vocabulary?.format === 'sentencepiece' && vocabulary.idOf(content) !== undefined;
  if (choice.kind === 'unmodelled' || isPiece || (version === 'v4' && slots.length > 1)) return false;

  const mentions = namings(tokens, content);
  if (mentions.length === 0) return true;
  if (!choice.generic && isMask(tokens, content)) return false;

  const source = added.tokens.get(content)?.source;
  const hasFlagsOfTable = source?.table !== undefined && !(source.table === 'tokenizer' && configListsTokens(folder));
  const arePlainStrings = mentions.every((mention) => !mention?.object);
  // A token that only plain strings name gets the defaults, unless a class of version 4 wraps it.
  if (!hasFlagsOfTable) return arePlainStrings && slots.length === 0 && (version === 'v5' || choice.generic === true);
  if (version === 'v5') return true;

  // In version 4, an object in a list or a class's default is added after the table, and so wins.
  const isUsualRole = (mention: NameMention) =>
    tokens.specials.roles.get(roleOfKey(mention.key ?? ''))?.mention === mention;
  const yieldsToTable = (mention: NameMention | undefined) =>
    mention?.content === content && (!mention.object || isUsualRole(mention));
  const tableWins =
    configListsTokens(folder) || (tokens.followsArray && (arePlainStrings || source.table === 'tokenizer'));
  return tableWins && mentions.every(yieldsToTable);
}

/** Where a token's flags are uncertain: whether all the candidates match the same texts. */
export function isPlainlyMatched(folder: Folder, tokens: Tokens, content: string): boolean {
  const objects = folder.documents.flatMap(({ facts }) =>
    facts.mentions.filter((mention) => mention.content === content && mention.object),
  );
  if (mayBeNormalized(folder, tokens, content, objects)) return false;

  // The classes that widen a token's match do it to the mask.
  const mayBeWrapped = isMask(tokens, content) && tokens.choice.wrapsMask === true;
  const isStripped = objects.some(({ flags }) => flags?.lstrip || flags?.rstrip || flags?.single_word);
  return (!isStripped && !mayBeWrapped) || comesAsTableObject(tokens, content, objects);
}

/** `normalized` matters only under a normalizer that changes the token. */
function mayBeNormalized(
  folder: Folder,
  { version, vocabulary }: Tokens,
  content: string,
  objects: Mention[],
): boolean {
  const normalized = folder.facts('tokenizer')?.pipeline?.normalize(content) ?? content;
  const isChanged = normalized !== content || (version === 'v4' && vocabulary?.format === 'sentencepiece');
  return isChanged && objects.some(({ flags }) => withDefaults(flags).normalized);
}

/** A role that the config both names and lists reaches the class as the table's object, which no class wraps. */
function comesAsTableObject(tokens: Tokens, content: string, objects: Mention[]): boolean {
  const roles = allRoles(tokens).filter(([, role]) => role.content === content);
  const variants = new Set(objects.map(({ flags }) => JSON.stringify(withDefaults({ ...flags, special: true }))));
  return (
    roles.every(([, { mention }]) => mention?.kind === 'role' && !mention.object) &&
    objects.some(({ table }) => table === 'config') &&
    variants.size === 1
  );
}
