import { chatFolder, only, retyped, TOKENIZER_CONFIG, TOKENIZER, TOKENS } from '../support/fixtures.mjs';
import { SOUND } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a placeholder',
    files: retyped(TOKENIZER, '"id": 269', '"id": 268', only(SOUND, TOKENIZER)),
    level: 'error',
    file: TOKENIZER,
    underlined: '268',
    fix: /Write 269/,
    gives: only(SOUND, TOKENIZER),
  },
  {
    name: 'a key of the decoder',
    files: retyped(TOKENIZER_CONFIG, '"269"', '"268"', only(SOUND, TOKENIZER_CONFIG)),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '268',
    fix: /Renumber/,
    gives: only(SOUND, TOKENIZER_CONFIG),
  },
  {
    name: 'the vocabulary',
    files: retyped(TOKENIZER, '"#": 2,', '"#": 1,'),
    level: 'error',
    file: TOKENIZER,
    underlined: '1',
  },
];

export const quiet = [
  { name: 'an added token that is in the vocabulary too', files: chatFolder(TOKENS, { inVocabulary: true }) },
];
