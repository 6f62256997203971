import { entriesByContent } from '../../folder/table-index';
import { FILE } from '../../formats/file-kinds';
import { ADDITIONAL_LIST, type TokenTable, withDefaults } from '../../formats/mention';
import { endsOf } from '../../text/collections';
import { keepLast, memoize } from '../../text/keeping';
import {
  type AddedToken,
  type AddedVocabulary,
  asWritten,
  type DeclaredToken,
  type PythonToken,
} from '../added-vocabulary';
import type { RoleToken, Specials } from '../specials';
import type { Version } from './class-choice';

const listedOf = ({ listed }: Specials): RoleToken[] =>
  listed.map((mention) => ({ content: mention.content, mention }));

const contentsOf = memoize((table: DeclaredToken[]) => new Set(table.map(({ content }) => content)));

/** transformers keys its tables by written ID, so the last entry of an ID wins, and then sorts them. */
export function keyedById(tables: TokenTable[], specials: Specials, version: Version): DeclaredToken[] {
  const lists = tables.map((table) =>
    table.kind === 'added' ? fromAddedTokens(table, specials, version) : asWritten(table),
  );
  return lastOfEachId(...lists);
}

const lastOfEachId = memoize((...lists: DeclaredToken[][]): DeclaredToken[] => {
  const tokens = lists.flat().sort((a, b) => a.source.id - b.source.id);
  return tokens.filter(({ source }, index) => source.id !== tokens[index + 1]?.source.id);
});

const madeSpecial = (token: PythonToken): AddedToken => ({
  ...token,
  flags: withDefaults({ ...token.written, special: true }),
});

function withSpecial(table: DeclaredToken[], changed: DeclaredToken[]): readonly AddedToken[] {
  const isChanged = new Set(changed);
  return changed.length ? table.map((token) => (isChanged.has(token) ? madeSpecial(token) : token)) : table;
}

// The versions change different tokens of one table, so each keeps its own last result.
const withSpecialIn = { v4: keepLast(withSpecial), v5: keepLast(withSpecial) };

/** An entry of added_tokens.json is special if a role or a list names it at the time that the file is read. */
function fromAddedTokens(table: TokenTable, specials: Specials, version: Version): DeclaredToken[] {
  const isSeen = ({ mention }: RoleToken) =>
    mention?.file === FILE.specialTokensMap
      ? version === 'v4' || mention.key !== ADDITIONAL_LIST
      : mention && mention.kind !== 'padding' && !mention.object;
  const special = new Set(
    [...specials.roles.values(), ...listedOf(specials)].filter(isSeen).map(({ content }) => content),
  );
  // A JSON object has each key once, so of a repeated text only the last ID is seen.
  return [...entriesByContent(table).values()].map((copies) => {
    const source = endsOf(copies).last;
    const flags = withDefaults({ special: special.has(source.content) });
    return { content: source.content, written: flags, flags, source };
  });
}

/**
 * A bug in transformers 4.57: without `added_tokens_decoder`, a role that is also the last item of the map's list
 * becomes the last entry of added_tokens.json, unless tokenizer.json has it.
 */
export function misdirectRoles(specials: Specials, [added, tokenizer]: TokenTable[]): void {
  const lastListed = specials.listed.findLast(({ file }) => file === FILE.specialTokensMap)?.content;
  if (added?.kind !== 'added' || tokenizer?.entries.some(({ content }) => content === lastListed)) return;
  const lastAdded = [...entriesByContent(added).keys()].at(-1);
  for (const [role, { content, mention }] of specials.roles) {
    if (content !== lastListed || !mention || mention.kind === 'padding' || lastAdded === undefined) continue;
    specials.roles.set(role, { content: lastAdded, mention });
  }
}

/** What transformers hands the library after tokenizer.json: its table, then the special tokens that are in none. */
export function tokensFromPython(added: AddedVocabulary, table: DeclaredToken[], specials: Specials, version: Version) {
  const roles = [...specials.roles.values()];
  const named = [...specials.named.values()];
  const listed = listedOf(specials);
  const forced = new Set([...roles, ...named, ...(version === 'v4' ? listed : [])].map(({ content }) => content));
  const force = (token: PythonToken): AddedToken =>
    forced.has(token.content) && !token.flags.special ? madeSpecial(token) : token;

  const seen = new Set<string>();
  const undeclared: PythonToken[] = [];
  for (const { content, mention } of version === 'v4'
    ? [...roles, ...listed, ...named]
    : [...roles, ...named, ...listed]) {
    if (seen.has(content) || added.tokens.has(content) || contentsOf(table).has(content)) continue;
    seen.add(content);
    const inMap = mention?.file === FILE.specialTokensMap;
    const written = mention?.object ? { ...mention.flags, ...(inMap && { special: true }) } : { special: true };
    undeclared.push({ content, written, flags: withDefaults(written), source: mention });
  }
  const changed = table.filter(({ content, flags }) => !flags.special && forced.has(content));
  return { declared: withSpecialIn[version](table, changed), undeclared: undeclared.map(force) };
}
