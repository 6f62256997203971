import type { Declaration } from '../formats/facts';
import { FILE } from '../formats/file-kinds';
import type { Vocabulary } from '../formats/vocabulary';
import { integerOf, isSet } from '../json/nodes';
import type { ClassChoice } from './class-choice';
import type { Folder } from './folder';

/** The IDs that a loader has before it adds any token. */
export interface Base {
  size: number;
  highestId: number;
  idOf(content: string): number | undefined;
  contentOf(id: number): string | undefined;
}

/** The files from which transformers takes the vocabulary, the vocabulary's own first; none if we cannot tell. */
export function vocabularyFiles(folder: Folder, version: 'v4' | 'v5', choice: ClassChoice): string[] {
  const tokenizer = folder.nameOf('tokenizer');
  const setting = (key: string) => folder.setting('tokenizerConfig', key);
  if (choice.kind === 'unmodelled') return [];
  if (tokenizer && !convertsAnew(folder, version, choice)) {
    return version === 'v4' && setting('tokenizer_file')?.type === 'null' ? [] : [tokenizer];
  }
  const files = choice.reads === FILE.vocabJson ? [FILE.vocabJson, FILE.merges] : choice.reads ? [choice.reads] : [];
  const redirected =
    version === 'v4'
      ? setting('vocab_file') || setting('merges_file')
      : choice.reads !== 'tokenizer.model' && folder.names.includes('tokenizer.model');
  return !redirected && files.every((name) => folder.names.includes(name)) ? files : [];
}

/** `add_prefix_space` makes these classes of version 4 pass over tokenizer.json for the SentencePiece model. */
const convertsAnew = (folder: Folder, version: 'v4' | 'v5', { name }: ClassChoice): boolean =>
  version === 'v4' &&
  /^(Llama|T5)Tokenizer$/.test(name ?? '') &&
  isSet(folder.setting('tokenizerConfig', 'add_prefix_space'));

/** What a class makes of a vocabulary file; nothing where we do not know. */
export function baseOf(
  folder: Folder,
  vocabulary: Vocabulary,
  version: 'v4' | 'v5',
  choice: ClassChoice,
  table: Declaration[],
): Base | undefined {
  if (vocabulary.format === 'lines') return vocabulary.idOf('') === undefined ? vocabulary : undefined;
  if (vocabulary.format !== 'sentencepiece') {
    const pipeline = folder.file(vocabulary.file)?.facts.pipeline;
    const model =
      pipeline?.modelType ??
      (vocabulary.format === 'unigram' ? 'Unigram' : choice.model === 'WordPiece' ? choice.model : 'BPE');
    if (choice.kind === 'rebuilds') return !pipeline || model === choice.model ? vocabulary : undefined;
    // Version 5 copies the tokenizer by saving it, which keeps one entry of each ID, at random.
    return version === 'v5' && vocabulary.repeatedIds.length ? undefined : vocabulary;
  }
  const renamed = table.filter(({ id, content }) => id < vocabulary.size && vocabulary.idOf(content) === undefined);
  if (choice.generic) return overlay(vocabulary, renamed);
  // Some converters take the names of the first pieces from the roles.
  if (renamed.some(({ id }) => id < 4)) return undefined;
  const sentinels = choice.sentinels
    ? (integerOf(folder.setting('tokenizerConfig', 'extra_ids')) ?? choice.sentinels)
    : 0;
  if (sentinels > 100_000) return undefined;
  const appended = Array.from({ length: sentinels }, (_, n) => ({
    content: `<extra_id_${n}>`,
    id: vocabulary.size + sentinels - 1 - n,
  }));
  return overlay(vocabulary, appended);
}

function overlay(vocabulary: Vocabulary, entries: { content: string; id: number }[]): Base {
  if (entries.length === 0) return vocabulary;
  const contents = new Map(entries.map(({ id, content }) => [id, content]));
  const ids = new Map([...contents].map(([id, content]) => [content, id]));
  const size = entries.reduce((most, { id }) => Math.max(most, id + 1), vocabulary.size);
  return {
    size,
    highestId: size - 1,
    contentOf: (id) => contents.get(id) ?? vocabulary.contentOf(id),
    idOf(content) {
      const own = vocabulary.idOf(content);
      return ids.get(content) ?? (own !== undefined && contents.has(own) ? undefined : own);
    },
  };
}
