import { GENERATION_CONFIG, MODEL_CONFIG, TOKENIZER_CONFIG, without } from '../support/fixtures.mjs';
import { withRole } from '../support/variations.mjs';

export const faults = [
  {
    name: 'one token in both roles',
    files: without(withRole('pad_token', '<|im_end|>'), MODEL_CONFIG, GENERATION_CONFIG),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '<|im_end|>',
    fix: /Pad with "<\|reserved_0/,
  },
];

export const quiet = [
  { name: 'pad is bos', files: withRole('bos_token', '<|pad|>') },
  {
    name: 'a model that writes down speech',
    files: {
      ...without(withRole('pad_token', '<|im_end|>'), GENERATION_CONFIG),
      [MODEL_CONFIG]: { model_type: 'whisper' },
    },
  },
];
