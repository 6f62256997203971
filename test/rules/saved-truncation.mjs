import { TOKENIZER } from '../support/fixtures.mjs';
import { SOUND, withTokenizer } from '../support/variations.mjs';

const PADDING = { strategy: { Fixed: 64 }, direction: 'Right', pad_id: 265, pad_type_id: 0, pad_token: '<|pad|>' };
const padded = { files: withTokenizer((json) => (json.padding = PADDING)), file: TOKENIZER, underlined: '"padding"' };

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
  { name: 'fixed padding', ...padded, level: 'info' },
  {
    name: 'fixed padding, for the library',
    ...padded,
    targets: ['tokenizers'],
    level: 'warning',
    says: 'to 64 tokens',
    fix: /null/,
    gives: SOUND,
  },
];

export const quiet = [{ name: 'no such keys', files: withTokenizer((json) => delete json.truncation) }];
