import { ADDED_TOKENS, retyped, TOKENIZER } from '../support/fixtures.mjs';
import { ADDED, folderWith, SOUND } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a dropped letter',
    files: retyped(ADDED_TOKENS, 'reserved_2', 'reservd_2', ADDED),
    level: 'warning',
    file: ADDED_TOKENS,
    underlined: '<|reservd_2|>',
    says: 'Did you mean "<|reserved_2|>"?',
    fix: /Write/,
    gives: ADDED,
  },
  {
    name: 'a dropped bar, in every table',
    files: folderWith({ '<|reserved_2|>': '<|reserved_2>' }),
    level: 'warning',
    file: TOKENIZER,
    underlined: '<|reserved_2>',
    fix: /Write/,
    gives: SOUND,
  },
];

export const quiet = [
  { name: 'a claimed slot that keeps its number', files: folderWith({ '<|reserved_2|>': '<|tool_2|>' }) },
];
