import { changed, MC } from '../support/fixtures.mjs';

export const faults = [
  {
    name: 'too few rows',
    files: changed((files) => (files[MC].vocab_size = 270)),
    level: 'warning',
    file: MC,
    underlined: '270',
    says: '273 rows',
  },
];

export const quiet = [{ name: 'just enough rows', files: changed((files) => (files[MC].vocab_size = 273)) }];
