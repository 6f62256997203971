import { retyped, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { SOUND, withSettings } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a misspelt flag',
    files: retyped(TOKENIZER_CONFIG, '"lstrip"', '"lstirp"'),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '"lstirp"',
    fix: /lstrip/,
    gives: SOUND,
  },
  {
    name: 'a misspelt role',
    files: retyped(TOKENIZER_CONFIG, '"pad_token"', '"pad_tokne"'),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '"pad_tokne"',
    fix: /pad_token/,
    gives: SOUND,
  },
  {
    name: 'a repeated setting',
    files: retyped(TOKENIZER_CONFIG, '"eos_token"', '"pad_token": "<|note|>",\n  "eos_token"'),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '"pad_token"',
    fix: /Remove/,
    gives: SOUND,
  },
];

export const quiet = [
  {
    name: 'other roles and keys',
    files: withSettings({
      eot_token: '<|im_end|>',
      bot_token: '<|im_start|>',
      bos_token_id: 1,
      favourite_colour: 'blue',
    }),
  },
];
