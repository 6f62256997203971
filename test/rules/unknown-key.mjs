import { retyped, TC } from '../support/fixtures.mjs';
import { SOUND, withSettings } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a misspelt flag',
    files: retyped(TC, '"lstrip"', '"lstirp"'),
    level: 'warning',
    file: TC,
    underlined: '"lstirp"',
    fix: /lstrip/,
    gives: SOUND,
  },
  {
    name: 'a misspelt role',
    files: retyped(TC, '"pad_token"', '"pad_tokne"'),
    level: 'warning',
    file: TC,
    underlined: '"pad_tokne"',
    fix: /pad_token/,
    gives: SOUND,
  },
  {
    name: 'a repeated setting',
    files: retyped(TC, '"eos_token"', '"pad_token": "<|note|>",\n  "eos_token"'),
    level: 'warning',
    file: TC,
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
