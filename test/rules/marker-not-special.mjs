import { CHATML, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { folderWith, SOUND, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'the start of a turn',
    files: folderWith({ '<|im_start|>': { special: false } }),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '"special": false',
    fix: /special/,
    gives: SOUND,
  },
];

export const quiet = [
  {
    name: 'a think tag',
    files: withTemplate(`<think>${CHATML}`, folderWith({ '<|note|>': ['<think>', { special: false }] })),
  },
];
