import type { Folder } from '../../folder/folder';
import { configListsTokens } from '../../folder/slots';
import type { FileKind } from '../../formats/file-kinds';
import { withDefaults } from '../../formats/mention';
import { isDefined } from '../../text/collections';
import { AddedVocabulary, asWritten } from '../added-vocabulary';
import type { LibraryLoad } from '../library-load';
import { baseOf, vocabularyFiles } from './base-vocabulary';
import { chooseClass, type ClassChoice, type Version } from './class-choice';
import { keyedById, misdirectRoles, tokensFromPython } from './python-tokens';
import { chooseSpecials } from './special-choice';

/** The tokens of one version of transformers, with the class that made them. */
export interface Tokens extends Pick<
  LibraryLoad,
  'added' | 'known' | 'specials' | 'vocabulary' | 'vocabularyFiles' | 'tables' | 'followsArray' | 'files'
> {
  version: Version;
  choice: ClassChoice;
}

/** The files that transformers opens besides the vocabulary's. */
function settingsFiles(folder: Folder, version: Version): string[] {
  const kinds: FileKind[] = ['tokenizerConfig'];
  if (version === 'v5' || !folder.setting('tokenizerConfig', 'tokenizer_class')) kinds.push('modelConfig');
  if (!configListsTokens(folder)) kinds.push('specialTokensMap', 'addedTokens', 'tokenizer');
  return kinds.map((kind) => folder.nameOf(kind)).filter(isDefined);
}

export function loadTokens(folder: Folder, version: Version): Tokens {
  const choice = chooseClass(folder, version);
  const bulkFiles = vocabularyFiles(folder, version, choice);
  const vocabularyFacts = folder.file(bulkFiles[0] ?? '')?.facts;
  const vocabulary = vocabularyFacts?.vocabulary;
  const specials = chooseSpecials(folder, version, choice, vocabularyFacts?.trainer);
  const keyedKinds: FileKind[] = configListsTokens(folder) ? ['tokenizerConfig'] : ['addedTokens', 'tokenizer'];
  const keyed = keyedKinds.map((kind) => folder.facts(kind)?.table).filter(isDefined);
  const followsArray = choice.kind === 'keeps' && vocabularyFacts?.pipeline !== undefined;
  const first = followsArray ? vocabularyFacts.table : undefined;
  const tables = [...new Set([first, ...keyed].filter(isDefined))];
  const files = [...new Set([...settingsFiles(folder, version), ...bulkFiles])];
  const readable = files.every((name) => folder.factsOf(name).whole) && tables.every(({ complete }) => complete);

  const table = keyedById(keyed, specials, version);
  const base =
    readable && vocabulary
      ? baseOf(folder, vocabulary, { version, choice, specials, table: table.map(({ source }) => source) })
      : undefined;
  let added = new AddedVocabulary(base);
  if (first) added.add(asWritten(first));
  if (first && version === 'v5') added = added.savedAndRead(asWritten(first));
  if (version === 'v4') misdirectRoles(specials, keyed);
  const { declared, undeclared } = tokensFromPython(added, table, specials, version);
  if (choice.addsOwn) {
    added.add(declared);
    added.add(undeclared, false);
  } else added.add(undeclared.length ? [...declared, ...undeclared] : declared);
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
    version,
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
