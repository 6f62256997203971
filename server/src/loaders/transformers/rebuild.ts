import type { Folder } from '../../folder/folder';
import type { Vocabulary } from '../../formats/vocabulary';
import { booleanOf } from '../../syntax/json/nodes';
import type { Rebuild } from './python-class';
import type { Tokens } from './tokens';

/** How the pipeline that a class of transformers 5 builds differs from tokenizer.json's, where we know that it does. */
export function rebuildOf(folder: Folder, { choice, known, vocabulary }: Tokens): Rebuild | undefined {
  const pipeline = folder.facts('tokenizer')?.pipeline;
  if (choice.kind !== 'rebuilds' || !pipeline || !vocabulary) return undefined;
  const misread = misreading(choice.model, pipeline.modelType, vocabulary);
  if (misread) return { losesText: true, effect: misread };
  if (choice.model !== 'BPE' || !known) return undefined;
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

/** What comes of a vocabulary that was saved for one type of model, in a class that builds another. */
function misreading(built: string | undefined, saved: string | undefined, vocabulary: Vocabulary): string | undefined {
  if (saved === undefined || saved === built) return undefined;
  if (built === 'Unigram') return `needs a Unigram model, and raises on this ${saved} one`;
  // Whole words or single characters may well suit another model.
  if (saved === 'WordLevel') return undefined;
  if (built === 'BPE') return `reads this ${saved} model as BPE with no merges, so words fall into single characters`;
  return built === 'WordPiece' && vocabulary.idOf('##s') === undefined
    ? `reads this ${saved} model as WordPiece, so a word that is not one entry becomes the unknown token`
    : undefined;
}
