import { chatFolder, only, retyped, TC, TJ, TOKENS } from '../support/fixtures.mjs';
import { SOUND } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a placeholder',
    files: retyped(TJ, '"id": 269', '"id": 268', only(SOUND, TJ)),
    level: 'error',
    file: TJ,
    underlined: '268',
    fix: /IDs \(1 ID changes/,
    gives: only(SOUND, TJ),
  },
  {
    name: 'a key of the decoder',
    files: retyped(TC, '"269"', '"268"', only(SOUND, TC)),
    level: 'error',
    file: TC,
    underlined: '268',
    fix: /IDs/,
    gives: only(SOUND, TC),
  },
  {
    name: 'the vocabulary',
    files: retyped(TJ, '"#": 2,', '"#": 1,'),
    level: 'error',
    file: TJ,
    underlined: '1',
  },
];

export const quiet = [
  { name: 'an added token that is in the vocabulary too', files: chatFolder(TOKENS, { inVocabulary: true }) },
];
