import { AT, only, retyped, TC } from '../support/fixtures.mjs';
import { folderWith, withGap } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a deleted placeholder',
    files: only(withGap(), AT),
    level: 'warning',
    file: AT,
    underlined: '270',
    says: 'ID 269',
    fix: /Fill/,
    gives: only(folderWith({ '<|note|>': null }), AT),
  },
  {
    name: 'between two placeholders of the decoder',
    files: only(withGap(), TC),
    level: 'warning',
    file: TC,
    underlined: '270',
    fix: /Renumber placeholder IDs/,
    leaves: ['placeholder-numbering'],
  },
  {
    name: 'an ID that is far too high',
    files: retyped(AT, '271', '2710000', only(folderWith({ '<|note|>': null }), AT)),
    level: 'warning',
    file: AT,
    underlined: '2710000',
    fix: /IDs \(1 ID/,
  },
];

export const quiet = [
  {
    name: 'base IDs in the decoder',
    files: only(folderWith({ '<|endoftext|>': ['<|endoftext|>', 2], '<|im_start|>': ['<|im_start|>', 263] }), TC),
  },
  { name: 'base IDs in added_tokens.json', files: { [AT]: { '<unk>': 0, '<s>': 1, '<pad>': 32000 } } },
];
