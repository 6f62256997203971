// The signs that a vocabulary, or its merges, has lost entries.
import { Folder } from '../../folder/folder';
import { vocabSize } from '../../folder/generation';
import { FILE } from '../../formats/file-kinds';
import { Vocabulary } from '../../formats/vocabulary';
import type { LibraryLoad } from '../../loaders/library-load';
import { loadsOf } from '../../loaders/loads';
import { memoize } from '../../text/keeping';
import { isDelimited } from '../../text/token-shape';
import { looksLikePlaceholder } from '../placeholders/placeholder-names';
import { modelEmbedding } from '../weights/embedding';
import { isTextOnly } from '../weights/rows-in-use';

export type CutOff = { file: string } & (
  | { sign: 'empty' }
  /** Entries that no merge builds. */
  | { sign: 'unbuilt'; count: number; example: string }
  /** The model has many more rows than there are tokens. */
  | { sign: 'rows'; tokens: number; rows: number }
);

/** Vendors leave a few entries unbuilt, such as RoBERTa's `madeupword0000`. */
const FEW_UNBUILT = { count: 10, share: 0.01 };
/** An embedding is padded to a multiple of some power of two, up to this one. */
const WIDEST_PADDING = 4096;
const FEW_SPARE = { count: 64, share: 0.05 };

export const cutOffOf = memoize((folder: Folder): CutOff | undefined => {
  const load = loadsOf(folder).targeted.find(({ vocabulary }) => vocabulary);
  const vocabulary = load?.vocabulary;
  if (!load || !vocabulary || !folder.file(vocabulary.file)?.facts.whole) return undefined;
  if (vocabulary.file !== folder.nameOf('tokenizer') && vocabulary.entries.count === 0)
    return { file: vocabulary.file, sign: 'empty' };
  return inMerges(folder, load, vocabulary) ?? besideEntries(folder, load, vocabulary);
});

function inMerges(folder: Folder, load: LibraryLoad, vocabulary: Vocabulary): CutOff | undefined {
  const merges = load.merges?.merges;
  // Each merge builds one entry, and the alphabet needs none.
  const tolerated = Math.max(FEW_UNBUILT.count, FEW_UNBUILT.share * vocabulary.size);
  if (merges?.file !== FILE.merges || vocabulary.size - merges.entries.count <= tolerated) return undefined;

  const isMerged = merges.usage();
  const unbuilt = Array.from({ length: vocabulary.entries.count }, (_, entry) => vocabulary.contentAt(entry)).filter(
    (content) =>
      [...content.replace(/<\/w>$|@@$/, '')].length > 1 &&
      !isMerged(content) &&
      !isDelimited(content) &&
      !load.added.tokens.has(content) &&
      !looksLikePlaceholder(content, folder.configuration),
  );
  const [example] = unbuilt;
  if (example === undefined) return undefined;
  const isEmpty = /^\s*(#version.*)?\s*$/.test(folder.textOf(merges.file).slice({ start: 0, end: 200 }));
  if (isEmpty) return { file: merges.file, sign: 'empty' };
  return unbuilt.length > tolerated
    ? { file: merges.file, sign: 'unbuilt', count: unbuilt.length, example }
    : undefined;
}

function besideEntries(folder: Folder, { added }: LibraryLoad, vocabulary: Vocabulary): CutOff | undefined {
  const table = modelEmbedding(folder);
  const entries = table?.rows ?? (vocabulary.format === 'lines' ? vocabSize(folder)?.size : undefined);
  const tokens = vocabulary.size + added.appended;
  if (entries === undefined || !added.base || !isTextOnly(folder)) return undefined;

  const padding = Math.min(WIDEST_PADDING, entries & -entries);
  if (entries - tokens <= Math.max(padding, FEW_SPARE.count, FEW_SPARE.share * entries)) return undefined;
  // Rows that only pad were never trained.
  const spare = [tokens, (tokens + entries) >> 1];
  const isPadding =
    table && (!table.canJudge || spare.some((id) => table.hasNoLength(id) || table.areTwins(id, id + 1)));
  return isPadding ? undefined : { file: vocabulary.file, sign: 'rows', tokens, rows: entries };
}
