import { ADDED_TOKENS, retyped, TOKENIZER_CONFIG, TOKENIZER } from '../support/fixtures.mjs';
import { folderWith, SOUND, withSettings } from '../support/variations.mjs';
import { llamaFolder, PIECES, sentencePiece } from '../support/other-models.mjs';

const withPieces = (pieces, name = 'tokenizer.model') => ({
  ...llamaFolder(),
  [name]: sentencePiece(pieces, 'BPE', [2, 3, 3, 4]),
});
const besidePieces = { level: 'warning', file: TOKENIZER, also: ['warning class-mismatch'] };

export const faults = [
  {
    name: 'a rename in the config alone',
    files: retyped(TOKENIZER_CONFIG, 'reserved_2', 'tool'),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '<|tool|>',
    says: 'untrained ID 273',
    fix: /Finish/,
    gives: folderWith({ '<|reserved_2|>': '<|tool|>' }),
  },
  {
    name: 'the same, undone',
    files: retyped(TOKENIZER_CONFIG, 'reserved_2', 'tool'),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '<|tool|>',
    fix: /Undo/,
    gives: SOUND,
  },
  {
    name: 'a rename that misses the vocabulary',
    files: retyped(
      TOKENIZER,
      '"<|tool|>": 268',
      '"<|reserved_2|>": 268',
      folderWith({ '<|reserved_2|>': '<|tool|>' }, { inVocabulary: true }),
    ),
    level: 'error',
    file: TOKENIZER,
    underlined: '<|tool|>',
    fix: /Finish/,
  },
  {
    name: 'another ID in the config',
    files: retyped(TOKENIZER_CONFIG, '"272"', '"290"'),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '290',
    fix: /Write 272/,
    gives: SOUND,
  },
  {
    name: 'a copy that nothing reads',
    files: retyped(ADDED_TOKENS, '272', '290'),
    level: 'warning',
    file: ADDED_TOKENS,
    underlined: '290',
    fix: /Write 272/,
    gives: SOUND,
  },
  {
    name: 'a renamed piece of a SentencePiece model',
    files: {
      'tokenizer.model': sentencePiece(),
      [TOKENIZER_CONFIG]: { added_tokens_decoder: { 4: { content: '<|tool|>' } }, tokenizer_class: 'LlamaTokenizer' },
    },
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '<|tool|>',
    says: 'ID 10',
  },
  {
    name: 'a slot that the SentencePiece model still calls by its old name',
    files: withPieces(PIECES.with(3, '<unused0>')),
    ...besidePieces,
    underlined: '<slot_a>',
    fix: /into tokenizer.model/,
    gives: withPieces(PIECES),
    leaves: ['class-mismatch'],
  },
  {
    name: "another model's pieces",
    files: withPieces(PIECES.with(6, 'x').with(7, 'y')),
    ...besidePieces,
    underlined: 'a',
    says: 'Replace tokenizer.model',
  },
];

export const quiet = [
  {
    name: 'pieces that the class offsets',
    files: withSettings(
      { tokenizer_class: 'PreTrainedTokenizerFast' },
      withPieces(PIECES.slice(1), 'sentencepiece.bpe.model'),
    ),
  },
  { name: 'a stale vocab.json beside tokenizer.json', files: { ...SOUND, 'vocab.json': { '<|pad|>': 0 } } },
];
