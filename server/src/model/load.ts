import { withDefaults, type Declaration, type TokenTable } from '../formats/facts';
import type { Vocabulary } from '../formats/vocabulary';
import { isDefined, memoize } from '../text/collections';
import { AddedVocabulary, sameFlags, type AddedToken } from './added-vocabulary';
import { baseOf, vocabularyFiles } from './base-vocabulary';
import { chooseClass, type ClassChoice } from './class-choice';
import type { Folder } from './folder';
import { chooseSpecials, hasDecoder, type RoleToken, type Specials } from './special-choice';
import { entriesByContent } from './table-index';
import { TARGETS, type Target } from './targets';

/** What one loader makes of a folder, supposing that it does not raise. */
export interface Load {
  target: Target;
  choice: ClassChoice;
  specials: Specials;
  added: AddedVocabulary;
  /** The IDs in `added` are certain. Otherwise it has none, and only names and flags. */
  known: boolean;
  vocabulary: Vocabulary | undefined;
  vocabularyFiles: string[];
  /** The tables that it takes added tokens from. */
  tables: TokenTable[];
  /** It numbers tokenizer.json's added tokens in the order of their array. */
  followsArray: boolean;
  /** Every file that it opens. */
  files: string[];
}

const LOADERS: Record<Target, (folder: Folder) => Load | undefined> = {
  v5: memoize((folder) => loadInTransformers(folder, 'v5')),
  v4: memoize((folder) => loadInTransformers(folder, 'v4')),
  tokenizers: memoize(loadInRust),
};

/** The Rust library alone has nothing to load without tokenizer.json. */
export const loadOf = (folder: Folder, target: Target): Load | undefined => LOADERS[target](folder);

export const loadsOf = (folder: Folder, targets: readonly Target[] = TARGETS): Load[] =>
  TARGETS.filter((target) => targets.includes(target))
    .map((target) => loadOf(folder, target))
    .filter(isDefined);

export const targetLoads = (folder: Folder): Load[] => loadsOf(folder, folder.configuration.targets);

/** The transformers whose roles and flags we show where one answer is wanted. */
export function mainLoad(folder: Folder): Load {
  const { targets } = folder.configuration;
  return loadOf(folder, targets.includes('v4') && !targets.includes('v5') ? 'v4' : 'v5')!;
}

/** The first target whose IDs we know. */
export const knownLoad = (folder: Folder): Load | undefined => targetLoads(folder).find(({ known }) => known);

export const allRoles = ({ specials }: Load): [string, RoleToken][] => [...specials.roles, ...specials.named];

type DeclaredToken = AddedToken & { source: Declaration };

const asWritten = memoize((table: TokenTable): DeclaredToken[] =>
  table.entries.map((source) => ({ content: source.content, flags: withDefaults(source.flags), source })),
);

function loadInRust(folder: Folder): Load | undefined {
  const file = folder.ofKind('tokenizer');
  if (!file) return undefined;
  const { whole, table, vocabulary } = file.facts;
  const known = whole && vocabulary !== undefined && table?.complete !== false;
  const added = new AddedVocabulary(known ? vocabulary : undefined);
  if (table) added.add(asWritten(table));
  return {
    target: 'tokenizers',
    choice: { kind: 'keeps', generic: true },
    specials: { roles: new Map(), named: new Map(), listed: [], used: [] },
    added,
    known,
    vocabulary,
    vocabularyFiles: [file.name],
    tables: table ? [table] : [],
    followsArray: true,
    files: [file.name],
  };
}

function loadInTransformers(folder: Folder, target: 'v4' | 'v5'): Load {
  const choice = chooseClass(folder, target);
  const specials = chooseSpecials(folder, target, choice);
  const bulkFiles = vocabularyFiles(folder, target, choice);
  const vocabulary = folder.file(bulkFiles[0] ?? '')?.facts.vocabulary;
  const legacy = !hasDecoder(folder);
  const keyed = (legacy ? (['addedTokens', 'tokenizer'] as const) : (['tokenizerConfig'] as const)).flatMap(
    (kind) => folder.facts(kind)?.table ?? [],
  );
  const followsArray =
    choice.kind === 'keeps' && bulkFiles[0] !== undefined && bulkFiles[0] === folder.nameOf('tokenizer');
  const first = followsArray ? folder.facts('tokenizer')?.table : undefined;
  const tables = [...new Set([...(first ? [first] : []), ...keyed])];

  const readsModelConfig = target === 'v5' || !folder.setting('tokenizerConfig', 'tokenizer_class');
  const kinds = [
    'tokenizerConfig',
    readsModelConfig && 'modelConfig',
    ...(legacy ? (['specialTokensMap', 'addedTokens', 'tokenizer'] as const) : []),
  ] as const;
  const files = [...new Set([...kinds.flatMap((kind) => (kind && folder.nameOf(kind)) || []), ...bulkFiles])];
  const readable = files.every((name) => folder.file(name)!.facts.whole) && tables.every(({ complete }) => complete);

  const table = keyedById(keyed, specials, target);
  const base =
    readable && vocabulary
      ? baseOf(
          folder,
          vocabulary,
          target,
          choice,
          table.map(({ source }) => source),
        )
      : undefined;
  const added = new AddedVocabulary(base);
  if (first) added.add(asWritten(first));
  if (target === 'v4') misdirectRoles(folder, specials, keyed);
  const { declared, undeclared } = secondBatch(added, table, keyed, specials, target);
  if (choice.addsOwn) {
    added.add(declared);
    added.add(undeclared, false);
  } else added.add([...declared, ...undeclared]);
  if (choice.resetsFlags) {
    const all = [...specials.roles.values(), ...specials.named.values(), ...specials.listed];
    added.add(
      all.map(({ content }) => ({
        content,
        flags: withDefaults({ special: true }),
        source: added.tokens.get(content)?.source,
      })),
    );
  }
  return {
    target,
    choice,
    specials,
    added,
    known: base !== undefined,
    vocabulary,
    vocabularyFiles: bulkFiles,
    tables,
    followsArray,
    files,
  };
}

/** transformers keys the tables by written ID, so the last entry of an ID wins, and then sorts them. */
function keyedById(tables: TokenTable[], specials: Specials, target: 'v4' | 'v5'): DeclaredToken[] {
  const listed = specials.listed.filter(
    ({ file, key }) => target === 'v4' || file !== 'special_tokens_map.json' || key.startsWith('extra'),
  );
  const special = new Set(
    [...specials.roles.values()]
      .filter(({ mention }) => mention && mention.kind !== 'padding')
      .map(({ content }) => content),
  );
  for (const { content } of listed) special.add(content);
  return lastOfEachId(
    tables.flatMap((table) => (table.kind === 'added' ? fromAddedTokens(table, special) : asWritten(table))),
  );
}

/** A JSON object has each key once, so of a repeated text only the last ID is seen. */
function fromAddedTokens(table: TokenTable, special: Set<string>): DeclaredToken[] {
  return [...entriesByContent(table).values()].map((copies) => {
    const source = copies.at(-1)!;
    return { content: source.content, flags: withDefaults({ special: special.has(source.content) }), source };
  });
}

function lastOfEachId(tokens: DeclaredToken[]): DeclaredToken[] {
  const sorted = tokens.toSorted((a, b) => a.source.id - b.source.id);
  return sorted.filter(({ source }, index) => source.id !== sorted[index + 1]?.source.id);
}

/**
 * A slip in transformers 4.57: without `added_tokens_decoder`, a role that is also the last item of the map's list
 * becomes the last entry of added_tokens.json, unless tokenizer.json has it.
 */
function misdirectRoles(folder: Folder, specials: Specials, [added, tokenizer]: TokenTable[]): void {
  const lastListed = folder
    .facts('specialTokensMap')
    ?.specials.get('additional_special_tokens')
    ?.tokens.at(-1)?.content;
  if (added?.kind !== 'added' || tokenizer?.entries.some(({ content }) => content === lastListed)) return;
  const lastAdded = [...new Set(added.entries.map(({ content }) => content))].at(-1);
  for (const [role, { content, mention }] of specials.roles) {
    if (content === lastListed && mention && mention.kind !== 'padding' && lastAdded !== undefined)
      specials.roles.set(role, { content: lastAdded, mention });
  }
}

/** What transformers hands the library after tokenizer.json: its table, then the special tokens that are in none. */
function secondBatch(
  added: AddedVocabulary,
  table: AddedToken[],
  keyed: TokenTable[],
  specials: Specials,
  target: 'v4' | 'v5',
) {
  const roles = [...specials.roles.values()];
  const named = [...specials.named.values()];
  const listed = specials.listed.map((mention) => ({ content: mention.content, mention }));
  const forced = new Set([...roles, ...named, ...(target === 'v4' ? listed : [])].map(({ content }) => content));
  const force = (token: AddedToken) =>
    forced.has(token.content) && !token.flags.special ? { ...token, flags: { ...token.flags, special: true } } : token;

  const declared = table.filter(({ content, flags }) => {
    const present = added.tokens.get(content);
    return !present || !sameFlags(present.flags, flags);
  });
  const inBatch = new Set(declared.map(({ content }) => content));
  const seen = new Set<string>();
  const undeclared: AddedToken[] = [];
  for (const role of target === 'v4' ? [...roles, ...listed, ...named] : [...roles, ...named, ...listed]) {
    const { content, mention } = role;
    if (seen.has(content) || inBatch.has(content)) continue;
    seen.add(content);
    // A role that the files name takes its flags from the table.
    const isWrittenRole = mention?.kind === 'role' && roles.includes(role);
    const entry = isWrittenRole
      ? keyed.flatMap((other) => entriesByContent(other).get(content) ?? []).at(-1)
      : undefined;
    const inMap = mention?.file === 'special_tokens_map.json';
    const flags =
      entry?.flags ?? (mention?.object ? { ...mention.flags, ...(inMap && { special: true }) } : { special: true });
    const addsAgain = target === 'v4' && (entry ?? mention?.object);
    if (!added.tokens.has(content) || addsAgain)
      undeclared.push({ content, flags: withDefaults(flags), source: entry ?? mention });
  }
  return { declared: declared.map(force), undeclared: undeclared.map(force) };
}
