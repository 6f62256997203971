import { AT, retyped, TC, TJ } from '../support/fixtures.mjs';
import { folderWith, SOUND, withSettings } from '../support/variations.mjs';
import { llamaFolder, PIECES, sentencePiece } from '../support/other-models.mjs';

const withPieces = (pieces, name = 'tokenizer.model') => ({
  ...llamaFolder(),
  [name]: sentencePiece(pieces, 'BPE', [2, 3, 3, 4]),
});
const besidePieces = { level: 'warning', file: TJ, also: ['info class-mismatch'] };

export const faults = [
  {
    name: 'a rename in the config alone',
    files: retyped(TC, 'reserved_2', 'tool'),
    level: 'error',
    file: TC,
    underlined: '<|tool|>',
    says: 'untrained ID 273',
    fix: /Finish/,
    gives: folderWith({ '<|reserved_2|>': '<|tool|>' }),
  },
  {
    name: 'the same, undone',
    files: retyped(TC, 'reserved_2', 'tool'),
    level: 'error',
    file: TC,
    underlined: '<|tool|>',
    fix: /Undo/,
    gives: SOUND,
  },
  {
    name: 'a rename that misses the vocabulary',
    files: retyped(
      TJ,
      '"<|tool|>": 268',
      '"<|reserved_2|>": 268',
      folderWith({ '<|reserved_2|>': '<|tool|>' }, { inVocabulary: true }),
    ),
    level: 'error',
    file: TJ,
    underlined: '<|tool|>',
    fix: /Finish/,
  },
  {
    name: 'another ID in the config',
    files: retyped(TC, '"272"', '"290"'),
    level: 'error',
    file: TC,
    underlined: '290',
    fix: /Write 272/,
    gives: SOUND,
  },
  {
    name: 'a copy that nothing reads',
    files: retyped(AT, '272', '290'),
    level: 'warning',
    file: AT,
    underlined: '290',
    fix: /Write 272/,
    gives: SOUND,
  },
  {
    name: 'a renamed piece of a SentencePiece model',
    files: {
      'tokenizer.model': sentencePiece(),
      [TC]: { added_tokens_decoder: { 4: { content: '<|tool|>' } }, tokenizer_class: 'LlamaTokenizer' },
    },
    level: 'error',
    file: TC,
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
