import { retyped, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { llamaFolder, sentencePiece, slowFolder, v5Folder } from '../support/other-models.mjs';
import { SOUND, withSettings } from '../support/variations.mjs';

const t5Folder = (hasCharsmap) => ({
  'spiece.model': sentencePiece(['<unk>', '</s>', '<pad>', 'a'], 'Unigram', undefined, hasCharsmap),
  [TOKENIZER_CONFIG]: { tokenizer_class: 'T5Tokenizer' },
});

export const faults = [
  {
    name: 'a list as version 5 saves it',
    files: withSettings({ extra_special_tokens: ['<|note|>'] }),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '"extra_special_tokens"',
    targets: ['v4', 'v5'],
    fix: /additional_special_tokens/,
  },
  {
    name: 'the class of version 5',
    files: withSettings({ tokenizer_class: 'TokenizersBackend' }),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '"TokenizersBackend"',
    targets: ['v4', 'v5'],
    fix: /PreTrained/,
    gives: SOUND,
  },
  {
    name: 'the same, outside the targets',
    files: withSettings({ tokenizer_class: 'TokenizersBackend' }),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '"TokenizersBackend"',
  },
  {
    name: 'a list that version 5 drops',
    files: withSettings({ additional_special_tokens: ['<|x|>'], extra_special_tokens: {} }),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '<|x|>',
    also: ['info undefined-token'],
  },
  {
    name: 'merges.txt without its first line',
    files: retyped('merges.txt', /#.*\n/, '', slowFolder()),
    level: 'error',
    file: 'merges.txt',
    underlined: 'Ġ t',
    targets: ['v4', 'v5'],
    fix: /Add the line/,
    gives: slowFolder(),
  },
  {
    name: 'a BOS in version 4 alone',
    files: withSettings({ add_bos_token: true }, llamaFolder()),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: 'true',
    targets: ['v4', 'v5'],
    fix: /post-processor add "<s>"/,
    also: ['warning class-mismatch'],
    leaves: ['class-mismatch'],
  },
  {
    name: 'a SentencePiece model without the character map that its class needs',
    files: t5Folder(false),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '"T5Tokenizer"',
    says: 'T5Tokenizer needs, so transformers 5 raises on loading',
  },
];

export const quiet = [
  { name: 'a SentencePiece model with its character map', files: t5Folder(true) },
  {
    name: 'a folder that version 5 saved, mended',
    files: withSettings({ tokenizer_class: 'PreTrainedTokenizerFast', extra_special_tokens: {} }, v5Folder()),
  },
];
