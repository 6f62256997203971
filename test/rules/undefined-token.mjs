import { only, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { sentencePiece } from '../support/other-models.mjs';
import { SOUND, withRole, withSettings } from '../support/variations.mjs';

export const faults = [
  {
    name: 'lookalike characters',
    files: withRole('eos_token', '<｜im_end｜>'),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '<｜im_end｜>',
    says: '"<|im_end|>"',
    fix: /Use/,
    gives: SOUND,
  },
  {
    name: 'other punctuation',
    files: withRole('pad_token', '<pad>'),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '<pad>',
    fix: /Use "<\|pad/,
    gives: SOUND,
  },
  {
    name: 'a token in the list of T5 that is no sentinel',
    files: {
      'spiece.model': sentencePiece(['<unk>', '</s>', '<pad>', 'a'], 'Unigram'),
      [TOKENIZER_CONFIG]: { additional_special_tokens: ['<tool>'], tokenizer_class: 'T5Tokenizer' },
    },
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '<tool>',
  },
  {
    name: 'a listed token',
    files: withSettings({ additional_special_tokens: ['<|tool|>'] }),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '<|tool|>',
    says: 'ID 273',
    fix: /Claim/,
  },
];

export const quiet = [
  { name: 'no vocabulary', files: only(withRole('pad_token', '[PAD]'), TOKENIZER_CONFIG) },
  {
    name: "T5's sentinels",
    files: {
      'spiece.model': sentencePiece(['<unk>', '</s>', '<pad>', 'a'], 'Unigram'),
      [TOKENIZER_CONFIG]: { additional_special_tokens: ['<extra_id_0>'], extra_ids: 1, tokenizer_class: 'T5Tokenizer' },
    },
  },
];
