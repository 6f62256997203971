import { needed, nullable, optional, step, type Step } from './step';

const VOCAB = needed('table', 'The base vocabulary. Added tokens are numbered from the count of its entries.');
const UNKNOWN = 'Stands for text that the vocabulary cannot spell. It must be in the vocabulary itself.';
const CONTINUES = 'What marks a piece that continues a word.';
const BYTE_FALLBACK = 'Whether unknown characters are spelt with the `<0xNN>` tokens.';

export const MODELS: Record<string, Step> = {
  BPE: step('Starts from the characters of a word, and joins pairs in the order of the merges.', {
    vocab: VOCAB,
    merges: needed(
      'table',
      'The pairs that BPE joins, the first one first. Both parts and the result must be in the vocabulary.',
    ),
    dropout: nullable(
      'number',
      'The chance, from 0 to 1, that a merge is skipped. With it, one text gets different IDs each time.',
    ),
    unk_token: nullable('string', `${UNKNOWN} With \`null\`, such text is dropped.`),
    continuing_subword_prefix: nullable('string', CONTINUES),
    end_of_word_suffix: nullable('string', 'What marks the last piece of a word.'),
    fuse_unk: nullable('boolean', 'Whether unknown characters in a row become one token.'),
    byte_fallback: nullable('boolean', BYTE_FALLBACK),
    ignore_merges: nullable('boolean', 'Whether a word that is in the vocabulary is taken whole, without merging.'),
  }),
  WordPiece: step('Takes the longest entry that a word starts with, and goes on from there.', {
    vocab: VOCAB,
    unk_token: needed('string', UNKNOWN),
    continuing_subword_prefix: needed('string', CONTINUES, '##'),
    max_input_chars_per_word: needed('integer', 'A longer word becomes the unknown token.', 100),
  }),
  WordLevel: step('Looks each word up whole.', { vocab: VOCAB, unk_token: needed('string', UNKNOWN) }),
  Unigram: step('Takes the split whose pieces have the highest sum of scores.', {
    vocab: VOCAB,
    unk_id: nullable('integer', 'The ID for text that the vocabulary cannot spell. Without it, such text raises.'),
    byte_fallback: optional('boolean', BYTE_FALLBACK),
  }),
};
