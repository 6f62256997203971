import { TOKENIZER } from '../support/fixtures.mjs';
import { SOUND, withTokenizer } from '../support/variations.mjs';

export const faults = [
  {
    name: 'truncation',
    files: withTokenizer(
      (json) => (json.truncation = { direction: 'Right', max_length: 8, strategy: 'LongestFirst', stride: 0 }),
    ),
    level: 'info',
    file: TOKENIZER,
    underlined: '"truncation"',
    fix: /null/,
    gives: SOUND,
  },
];

export const quiet = [{ name: 'no such keys', files: withTokenizer((json) => delete json.truncation) }];
