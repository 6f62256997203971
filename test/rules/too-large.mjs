import { TC } from '../support/fixtures.mjs';

export const faults = [
  {
    name: 'deep nesting',
    files: { [TC]: `{"a":${'['.repeat(100_000)}` },
    level: 'error',
    file: TC,
    underlined: '[',
    says: '128',
  },
];

export const quiet = [{ name: 'nesting at the limit', files: { [TC]: `{"a":${'['.repeat(127)}${']'.repeat(127)}}` } }];
