import { TOKENIZER } from '../support/fixtures.mjs';
import { llamaFolder } from '../support/other-models.mjs';
import { withTokenizer } from '../support/variations.mjs';

export const faults = [
  {
    name: 'an incomplete alphabet',
    files: withTokenizer(({ model }) => (model.unk_token = '[UNK]'), llamaFolder()),
    level: 'error',
    file: TOKENIZER,
    underlined: '[UNK]',
  },
];

export const quiet = [
  { name: 'a complete alphabet', files: withTokenizer(({ model }) => (model.unk_token = '<unk>')) },
];
