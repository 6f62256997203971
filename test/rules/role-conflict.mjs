import { changed, retyped, SM, TC } from '../support/fixtures.mjs';
import { SOUND } from '../support/variations.mjs';

export const faults = [
  {
    name: 'the config wins',
    files: retyped(SM, 'im_end', 'endoftext'),
    level: 'warning',
    file: SM,
    underlined: '<|endoftext|>',
    says: `${TC} wins`,
    fix: /Take/,
    gives: SOUND,
  },
  {
    name: 'the map wins',
    files: retyped(
      TC,
      '"eos_token": "<|im_end|>"',
      '"eos_token": "<|note|>"',
      changed((files) => delete files[TC].added_tokens_decoder),
    ),
    level: 'warning',
    file: TC,
    underlined: '<|note|>',
    says: `${SM} wins`,
    fix: /Take/,
  },
];

export const quiet = [{ name: 'the map leaves the role out', files: changed((files) => delete files[SM].pad_token) }];
