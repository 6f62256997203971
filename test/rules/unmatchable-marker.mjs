import { changed, chatFolder, JINJA, TOKENIZER, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { llamaFolder } from '../support/other-models.mjs';
import { folderWith, SOUND, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'single_word on a marker',
    files: folderWith({ '<|im_start|>': { single_word: true } }),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '"single_word": true',
    fix: /single_word/,
    gives: SOUND,
  },
  {
    name: 'normalized under a normalizer that prepends',
    files: withTemplate(
      '{{ messages | join(attribute="content") }}<|user|>',
      llamaFolder([{ content: '<|user|>', normalized: true }]),
    ),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: '"normalized": true',
    fix: /normalized/,
    also: ['warning class-mismatch'],
    leaves: ['class-mismatch'],
  },
  {
    name: 'a marker that is only an entry of the vocabulary',
    files: changed(
      (files) => {
        files[TOKENIZER].added_tokens.splice(1, 1);
        delete files[TOKENIZER_CONFIG].added_tokens_decoder[263];
      },
      chatFolder(undefined, { inVocabulary: true }),
    ),
    level: 'warning',
    file: JINJA,
    underlined: '<|im_start|>',
    says: 'no merge builds it',
    fix: /./,
  },
];

export const quiet = [
  {
    name: 'the pad token and a plain word',
    files: folderWith({ '<|pad|>': { single_word: true }, '<|note|>': ['note', { single_word: true }] }),
  },
  { name: 'normalized with no normalizer', files: folderWith({ '<|im_start|>': { normalized: true } }) },
];
