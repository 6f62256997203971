import { ADDED_TOKENS, indexed, reserved, TOKENIZER } from '../support/fixtures.mjs';
import { folderWith, SOUND } from '../support/variations.mjs';

export const faults = [
  {
    name: 'swapped numbers',
    files: folderWith({ '<|reserved_2|>': '<|reserved_3|>', '<|reserved_3|>': '<|reserved_2|>' }),
    level: 'info',
    file: TOKENIZER,
    underlined: '<|reserved_3|>',
    fix: /Renumber/,
    gives: SOUND,
  },
  {
    name: 'lost padding',
    files: { [ADDED_TOKENS]: indexed(reserved('08', 9, 10), 5) },
    level: 'info',
    file: ADDED_TOKENS,
    underlined: '<|reserved_08|>',
    fix: /Renumber/,
  },
];

export const quiet = [
  { name: 'a claimed slot', files: folderWith({ '<|reserved_2|>': '<|tool|>' }) },
  {
    name: 'numbers that skip over named tokens',
    files: { [ADDED_TOKENS]: indexed([...reserved(6), '<a>', '<b>', ...reserved(7, 8)], 5) },
  },
  { name: 'a family that descends', files: { [ADDED_TOKENS]: indexed(reserved(9, 8, 7), 5) } },
  { name: 'a family that carries meaning', files: { [ADDED_TOKENS]: indexed(['<loc_5>', '<loc_1>', '<loc_9>'], 5) } },
];
