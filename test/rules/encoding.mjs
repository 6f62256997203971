import { CHATML, JINJA, retyped, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { folderWith, SOUND, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a byte-order mark',
    files: retyped(TOKENIZER_CONFIG, /^/, '\uFEFF'),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: `\uFEFF`,
    fix: /mark/,
    gives: SOUND,
  },
  {
    name: 'a mark in a template',
    files: withTemplate(`\uFEFF${CHATML}`),
    level: 'warning',
    file: JINJA,
    underlined: `\uFEFF`,
    fix: /mark/,
    gives: SOUND,
  },
];

export const quiet = [{ name: 'U+FEFF inside a token', files: folderWith({ '<|note|>': '\uFEFFnote' }) }];
