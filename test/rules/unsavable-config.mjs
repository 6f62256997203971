import { changed, GENERATION_CONFIG } from '../support/fixtures.mjs';
import { SOUND } from '../support/variations.mjs';

const generating = (settings) => changed((files) => Object.assign(files[GENERATION_CONFIG], settings));

export const faults = [
  {
    name: 'a temperature without sampling',
    files: generating({ temperature: 0.6, top_p: 0.9 }),
    level: 'warning',
    file: GENERATION_CONFIG,
    underlined: '"temperature": 0.6',
    fix: /Remove/,
    gives: SOUND,
  },
  {
    name: 'a length penalty without beams',
    files: generating({ length_penalty: 2 }),
    level: 'warning',
    file: GENERATION_CONFIG,
    underlined: '"length_penalty": 2',
  },
];

export const quiet = [
  { name: 'sampling', files: generating({ do_sample: true, temperature: 0.6 }) },
  { name: 'the default values', files: generating({ temperature: 1, top_k: 50 }) },
];
