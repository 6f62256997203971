import { ADDED_TOKENS, reserved, retyped, TOKENS_MAP, TOKENIZER, without } from '../support/fixtures.mjs';
import { bertFolder } from '../support/other-models.mjs';
import { ADDED, folderWith, SOUND, withRole } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a placeholder, in every table',
    files: without(folderWith({ '<|reserved_3|>': '<|reserved_2|>' }), ADDED_TOKENS),
    level: 'error',
    file: TOKENIZER,
    underlined: '<|reserved_2|>',
    fix: /Renumber/,
    gives: without(SOUND, ADDED_TOKENS),
  },
  {
    name: 'a key of added_tokens.json',
    files: retyped(ADDED_TOKENS, 'reserved_0', 'reserved_1', ADDED),
    level: 'error',
    file: ADDED_TOKENS,
    underlined: '<|reserved_1|>',
    fix: /Renumber/,
    gives: ADDED,
  },
  {
    name: 'a list without IDs',
    files: { [TOKENS_MAP]: { additional_special_tokens: reserved(1, 2, 2, 4) } },
    level: 'warning',
    file: TOKENS_MAP,
    underlined: '<|reserved_2|>',
    fix: /Renumber/,
    gives: { [TOKENS_MAP]: { additional_special_tokens: reserved(1, 2, 3, 4) } },
  },
  {
    name: 'a line of vocab.txt',
    files: retyped('vocab.txt', '##b', 'a', without(bertFolder(), TOKENIZER)),
    level: 'warning',
    file: 'vocab.txt',
    underlined: 'a',
  },
  {
    name: 'a named token in a list',
    files: { [TOKENS_MAP]: { additional_special_tokens: ['<a>', '<b>', '<a>'] } },
    level: 'warning',
    file: TOKENS_MAP,
    underlined: '<a>',
    fix: /Remove/,
    gives: { [TOKENS_MAP]: { additional_special_tokens: ['<a>', '<b>'] } },
  },
  {
    name: 'the vocabulary, in another spelling',
    files: retyped(TOKENIZER, '"user": 261', '"user": 261,\n      "\\u0075ser": 261'),
    level: 'error',
    file: TOKENIZER,
    underlined: `\\u0075ser`,
    fix: /Remove/,
    gives: SOUND,
  },
  {
    name: 'the vocabulary, where the later of two IDs loads',
    files: retyped(TOKENIZER, '"!": 0', '"user": 0'),
    level: 'error',
    file: TOKENIZER,
    underlined: 'user',
    fix: /Keep the later entry, ID 261/,
    gives: retyped(TOKENIZER, '"!": 0,\n      ', ''),
    leaves: ['id-shift'],
  },
];

export const quiet = [{ name: 'one token in two roles', files: withRole('bos_token', '<|pad|>') }];
