import type { Folder } from '../../folder/folder';
import { booleanOf } from '../../syntax/json/nodes';
import type { Rebuild } from '../load';
import type { Tokens } from './tokens';

/** How the pipeline that a class of transformers 5 builds differs from tokenizer.json's, where we know that it does. */
export function rebuildOf(folder: Folder, { choice, known, vocabulary }: Tokens): Rebuild | undefined {
  const pipeline = folder.facts('tokenizer')?.pipeline;
  if (choice.kind !== 'rebuilds' || choice.model !== 'BPE' || !known || !pipeline || !vocabulary) return undefined;
  const splitting = choice.splitting ?? [];
  const byteLevel = splitting.includes('ByteLevel');
  if (choice.byteFallback && pipeline.byteLevel && vocabulary.idOf('▁') === undefined) {
    return {
      losesText: true,
      effect:
        'does not fit a byte-level vocabulary: "Hello world" becomes "Helloworld", and text beyond ASCII is dropped',
    };
  }
  if (byteLevel && !pipeline.byteLevel && vocabulary.idOf('Ġ') === undefined && vocabulary.idOf('▁') !== undefined) {
    return {
      losesText: true,
      effect: 'is byte-level, though this vocabulary is not: "Hello world" becomes "Helloworld"',
    };
  }
  if (
    byteLevel &&
    pipeline.byteLevel &&
    splitting.join('\n') !== pipeline.splitting.join('\n') &&
    !choice.splitsAsSaved
  ) {
    return {
      losesText: false,
      effect:
        'splits text by another pattern, so some texts get other IDs than in transformers 4 and the tokenizers library',
    };
  }
  const prependsEverywhere = pipeline.normalize('a') === '▁a';
  if (
    choice.prefixesFirstOnly &&
    prependsEverywhere &&
    booleanOf(folder.setting('tokenizerConfig', 'legacy')) !== true
  ) {
    return {
      losesText: false,
      effect:
        'puts no "▁" before the text that follows a special token, so that text gets other IDs than in the tokenizers library',
    };
  }
  return undefined;
}
