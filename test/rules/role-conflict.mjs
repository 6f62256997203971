import { changed, retyped, TOKENS_MAP, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { SOUND } from '../support/variations.mjs';

export const faults = [
  {
    name: 'the config wins',
    files: retyped(TOKENS_MAP, 'im_end', 'endoftext'),
    level: 'warning',
    file: TOKENS_MAP,
    underlined: '<|endoftext|>',
    says: `${TOKENIZER_CONFIG} wins`,
    fix: /Take/,
    gives: SOUND,
  },
  {
    name: 'the map wins',
    files: retyped(
      TOKENIZER_CONFIG,
      '"eos_token": "<|im_end|>"',
      '"eos_token": "<|note|>"',
      changed((files) => delete files[TOKENIZER_CONFIG].added_tokens_decoder),
    ),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '<|note|>',
    says: `${TOKENS_MAP} wins`,
    fix: /Take/,
  },
];

export const quiet = [
  { name: 'the map leaves the role out', files: changed((files) => delete files[TOKENS_MAP].pad_token) },
];
