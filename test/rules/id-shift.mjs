import { ADDED_TOKENS, changed, chatFolder, TOKENIZER_CONFIG, TOKENIZER, TOKENS } from '../support/fixtures.mjs';
import { bertFolder, slowFolder } from '../support/other-models.mjs';
import { folderWith, SOUND, withGap, withSettings, withTokenizer } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a deleted placeholder',
    files: withGap(),
    level: 'error',
    file: TOKENIZER,
    underlined: '270',
    says: 'loads as 269',
    fix: /Fill/,
    gives: folderWith({ '<|note|>': null }),
  },
  {
    name: 'the same, accepted',
    files: withGap(),
    level: 'error',
    file: TOKENIZER,
    underlined: '270',
    fix: /Write the IDs that load/,
    leaves: ['placeholder-numbering'],
  },
  {
    name: 'entries out of order',
    files: withTokenizer(({ added_tokens: all }) => all.splice(4, 2, all[5], all[4])),
    level: 'error',
    file: TOKENIZER,
    underlined: '266',
    says: 'order',
    fix: /Sort/,
    gives: SOUND,
  },
  {
    name: 'missing from the table that a rebuilding class takes',
    files: changed(
      (files) => delete files[TOKENIZER_CONFIG].added_tokens_decoder[272],
      withSettings({ tokenizer_class: 'GPT2Tokenizer' }),
    ),
    level: 'error',
    file: TOKENIZER,
    underlined: '272',
    says: 'not loaded at all',
    fix: /Add 1 missing/,
  },
  {
    name: 'only in a file that is never opened',
    files: changed((files) => (files[ADDED_TOKENS]['<|new|>'] = 273)),
    level: 'warning',
    file: ADDED_TOKENS,
    underlined: '273',
    fix: /Add 1 missing/,
    gives: chatFolder([...TOKENS, ['<|new|>', { normalized: true, special: false }]]),
  },
];

export const quiet = [
  { name: 'vocab.json and merges.txt', files: slowFolder() },
  { name: 'WordPiece', files: bertFolder() },
];
