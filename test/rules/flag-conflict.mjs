import { changed, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { folderWith, SOUND } from '../support/variations.mjs';

export const faults = [
  {
    name: 'rstrip in the config alone',
    files: changed((files) => (files[TOKENIZER_CONFIG].added_tokens_decoder[272].rstrip = true)),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '"rstrip": true',
    fix: /from tokenizer.json/,
    gives: SOUND,
  },
];

export const quiet = [{ name: 'the same flag in both', files: folderWith({ '<|note|>': { rstrip: true } }) }];
