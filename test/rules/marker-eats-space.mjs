import { TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { folderWith, SOUND } from '../support/variations.mjs';

export const faults = [
  {
    name: 'rstrip before a line break',
    files: folderWith({ '<|im_end|>': { rstrip: true } }),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '"rstrip": true',
    fix: /rstrip/,
    gives: SOUND,
  },
];

export const quiet = [{ name: 'rstrip before a word', files: folderWith({ '<|im_start|>': { rstrip: true } }) }];
