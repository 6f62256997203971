import { ADDED_TOKENS, only, retyped, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { folderWith, withGap } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a deleted placeholder',
    files: only(withGap(), ADDED_TOKENS),
    level: 'warning',
    file: ADDED_TOKENS,
    underlined: '270',
    says: 'ID 269',
    fix: /Fill/,
    gives: only(folderWith({ '<|note|>': null }), ADDED_TOKENS),
  },
  {
    name: 'between two placeholders of the decoder',
    files: only(withGap(), TOKENIZER_CONFIG),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '270',
    fix: /Renumber placeholders to close/,
    gives: only(folderWith({ '<|reserved_5|>': null, '<|note|>': null }), TOKENIZER_CONFIG),
  },
  {
    name: 'an ID that is far too high',
    files: retyped(ADDED_TOKENS, '271', '2710000', only(folderWith({ '<|note|>': null }), ADDED_TOKENS)),
    level: 'warning',
    file: ADDED_TOKENS,
    underlined: '2710000',
    fix: /Renumber/,
  },
];

export const quiet = [
  {
    name: 'base IDs in the decoder',
    files: only(
      folderWith({ '<|endoftext|>': ['<|endoftext|>', 2], '<|im_start|>': ['<|im_start|>', 263] }),
      TOKENIZER_CONFIG,
    ),
  },
  { name: 'base IDs in added_tokens.json', files: { [ADDED_TOKENS]: { '<unk>': 0, '<s>': 1, '<pad>': 32000 } } },
];
