import type { Folder } from '../../folder/folder';
import { FILE } from '../../formats/file-kinds';
import type { Declaration } from '../../formats/mention';
import type { Vocabulary } from '../../formats/vocabulary';
import { integerOf, isSet } from '../../syntax/json/nodes';
import { uniqueBy } from '../../text/collections';
import { isDelimited } from '../../text/token-shape';
import type { Base } from '../added-vocabulary';
import type { Specials } from '../specials';
import type { ClassChoice, Version } from './class-choice';

/** The files from which transformers takes the vocabulary, the vocabulary's own first; none if we cannot tell. */
export function vocabularyFiles(folder: Folder, version: Version, choice: ClassChoice): string[] {
  const tokenizer = folder.nameOf('tokenizer');
  const setting = (key: string) => folder.setting('tokenizerConfig', key);
  if (choice.kind === 'unmodelled') return [];
  if (tokenizer && !convertsAnew(folder, choice)) {
    return version === 'v4' && setting('tokenizer_file')?.type === 'null' ? [] : [tokenizer];
  }
  const files = choice.reads === FILE.vocabJson ? [FILE.vocabJson, FILE.merges] : choice.reads ? [choice.reads] : [];
  const redirected =
    version === 'v4'
      ? setting('vocab_file') || setting('merges_file')
      : choice.reads !== 'tokenizer.model' && folder.names.includes('tokenizer.model');
  return !redirected && files.every((name) => folder.names.includes(name)) ? files : [];
}

const convertsAnew = (folder: Folder, { convertsOnPrefixSpace }: ClassChoice): boolean =>
  convertsOnPrefixSpace === true && isSet(folder.setting('tokenizerConfig', 'add_prefix_space'));

interface Loader {
  version: Version;
  choice: ClassChoice;
  specials: Specials;
  table: Declaration[];
}

/** What a class makes of a vocabulary file; nothing where we do not know. */
export function baseOf(folder: Folder, vocabulary: Vocabulary, loader: Loader): Base | undefined {
  const { version, choice } = loader;
  if (vocabulary.format === 'sentencepiece') return fromPieces(folder, vocabulary, loader);
  if (vocabulary.format === 'lines') return vocabulary.idOf('') === undefined ? vocabulary : undefined;
  const pipeline = folder.file(vocabulary.file)?.facts.pipeline;
  const model =
    pipeline?.modelType ??
    (vocabulary.format === 'unigram' ? 'Unigram' : choice.model === 'WordPiece' ? choice.model : 'BPE');
  if (choice.kind === 'rebuilds') return !pipeline || model === choice.model ? vocabulary : undefined;
  // Version 5 copies the tokenizer by saving it, which keeps one entry of each ID, at random.
  return version === 'v5' && vocabulary.repeatedIds.length ? undefined : vocabulary;
}

function fromPieces(folder: Folder, vocabulary: Vocabulary, { choice, specials, table }: Loader): Base | undefined {
  // Converters take the names of the first pieces from the table, and some from the roles.
  const firstRoles = choice.firstPieces ?? [];
  if (table.some(({ id, content }) => id < 3 && vocabulary.contentOf(id) !== content)) return undefined;
  if (firstRoles.some((role, id) => specials.roles.get(role)?.content !== vocabulary.contentOf(id))) return undefined;
  if (choice.generic) {
    // It renames pieces after the table. That works only for BPE, and only for a piece that no merge needs.
    const renamed = table.filter(({ id, content }) => id < vocabulary.size && vocabulary.idOf(content) === undefined);
    const works = table.length === 0 || folder.factsOf(vocabulary.file).trainer?.isBpe;
    return works && renamed.every(({ id }) => isDelimited(vocabulary.contentOf(id) ?? ''))
      ? overlay(vocabulary, renamed)
      : undefined;
  }
  const sentinels = choice.sentinels
    ? (integerOf(folder.setting('tokenizerConfig', 'extra_ids')) ?? choice.sentinels)
    : 0;
  if (sentinels > 100_000) return undefined;
  return overlay(
    vocabulary,
    Array.from({ length: sentinels }, (_, n) => ({
      content: `<extra_id_${n}>`,
      id: vocabulary.size + sentinels - 1 - n,
    })),
  );
}

function overlay(vocabulary: Vocabulary, entries: { content: string; id: number }[]): Base {
  if (entries.length === 0) return vocabulary;
  const contents = new Map(uniqueBy(entries, ({ content }) => content).map(({ id, content }) => [id, content]));
  const ids = new Map([...contents].map(([id, content]) => [content, id]));
  const size = entries.reduce((most, { id }) => Math.max(most, id + 1), vocabulary.size);
  return {
    file: vocabulary.file,
    size,
    highestId: size - 1,
    contentOf: (id) => contents.get(id) ?? vocabulary.contentOf(id),
    idOf(content) {
      const own = vocabulary.idOf(content);
      return ids.get(content) ?? (own !== undefined && contents.has(own) ? undefined : own);
    },
  };
}
