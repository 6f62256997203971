import { withDefaults, type TokenTable } from '../formats/facts';
import type { FileKind } from '../formats/file-kinds';
import type { Vocabulary } from '../formats/vocabulary';
import { isDefined, memoize } from '../text/collections';
import { AddedVocabulary } from './added-vocabulary';
import { baseOf, vocabularyFiles } from './base-vocabulary';
import { chooseClass, type ClassChoice } from './class-choice';
import type { Folder } from './folder';
import { asWritten, keyedById, misdirectRoles, secondBatch } from './python-tokens';
import { chooseSpecials, hasDecoder, type RoleToken, type Specials } from './special-choice';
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

/** The files that transformers opens besides the vocabulary's. */
function settingsFiles(folder: Folder, version: 'v4' | 'v5'): string[] {
  const kinds: FileKind[] = ['tokenizerConfig'];
  if (version === 'v5' || !folder.setting('tokenizerConfig', 'tokenizer_class')) kinds.push('modelConfig');
  if (!hasDecoder(folder)) kinds.push('specialTokensMap', 'addedTokens', 'tokenizer');
  return kinds.map((kind) => folder.nameOf(kind)).filter(isDefined);
}

function loadInTransformers(folder: Folder, target: 'v4' | 'v5'): Load {
  const choice = chooseClass(folder, target);
  const bulkFiles = vocabularyFiles(folder, target, choice);
  const vocabularyFacts = folder.file(bulkFiles[0] ?? '')?.facts;
  const vocabulary = vocabularyFacts?.vocabulary;
  const specials = chooseSpecials(folder, target, choice, vocabularyFacts?.trainer);
  const keyedKinds: FileKind[] = hasDecoder(folder) ? ['tokenizerConfig'] : ['addedTokens', 'tokenizer'];
  const keyed = keyedKinds.map((kind) => folder.facts(kind)?.table).filter(isDefined);
  const followsArray = choice.kind === 'keeps' && vocabularyFacts?.pipeline !== undefined;
  const first = followsArray ? vocabularyFacts.table : undefined;
  const tables = [...new Set([first, ...keyed].filter(isDefined))];
  const files = [...new Set([...settingsFiles(folder, target), ...bulkFiles])];
  const readable = files.every((name) => folder.file(name)!.facts.whole) && tables.every(({ complete }) => complete);

  const table = keyedById(keyed, specials, target);
  const base =
    readable && vocabulary
      ? baseOf(folder, vocabulary, { version: target, choice, specials, table: table.map(({ source }) => source) })
      : undefined;
  let added = new AddedVocabulary(base);
  if (first) added.add(asWritten(first));
  if (target === 'v5') added = added.savedAndRead();
  else misdirectRoles(specials, keyed);
  const { declared, undeclared } = secondBatch(added, table, specials, target);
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
