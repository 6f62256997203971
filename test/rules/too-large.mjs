import { TOKENIZER_CONFIG } from '../support/fixtures.mjs';

export const faults = [
  {
    name: 'deep nesting',
    files: { [TOKENIZER_CONFIG]: `{"a":${'['.repeat(100_000)}` },
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '[',
    says: '128',
  },
];

export const quiet = [
  { name: 'nesting at the limit', files: { [TOKENIZER_CONFIG]: `{"a":${'['.repeat(127)}${']'.repeat(127)}}` } },
];
