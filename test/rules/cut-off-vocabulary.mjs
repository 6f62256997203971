import { changed, MODEL_CONFIG, TOKENIZER, WORDS, without } from '../support/fixtures.mjs';
import { bertFolder, mergesText } from '../support/other-models.mjs';
import { SOUND, withSettings } from '../support/variations.mjs';
import { DECAYED, rows, withWeights } from '../support/weights.mjs';

const withMerges = (merges) =>
  withSettings(
    { tokenizer_class: 'GPT2Tokenizer' },
    {
      ...structuredClone(without(SOUND, TOKENIZER)),
      'vocab.json': SOUND[TOKENIZER].model.vocab,
      'merges.txt': merges,
    },
  );
const beside = (embedding) =>
  changed((files) => (files[MODEL_CONFIG].vocab_size = embedding.length), withWeights(embedding));

export const faults = [
  {
    name: 'an empty vocab.txt',
    files: { ...without(bertFolder(), TOKENIZER), 'vocab.txt': '' },
    level: 'error',
    file: 'vocab.txt',
    underlined: '',
    says: 'is empty',
  },
  {
    name: 'a vocab.json with no entry',
    files: { ...withMerges(mergesText()), 'vocab.json': {} },
    level: 'error',
    file: 'vocab.json',
    underlined: '',
    says: 'is empty',
  },
  ...[
    ['its header', '#version: 0.2\n'],
    ['its name', ''],
  ].map(([left, text]) => ({
    name: `a merges.txt with nothing but ${left}`,
    files: withMerges(text),
    level: 'error',
    file: 'merges.txt',
    underlined: '',
    says: 'single characters',
  })),
  {
    name: 'a vocabulary that was pruned without its embedding',
    files: beside(rows(1001)),
    level: 'warning',
    file: TOKENIZER,
    underlined: '',
    says: '273 tokens, but the model has 1001',
    inModel: true,
  },
];

export const quiet = [
  { name: 'rows up to a power of two', files: beside(rows(512)) },
  {
    name: 'spare rows that were never trained',
    files: beside([...rows(WORDS.length + 11), ...Array(728).fill(DECAYED)]),
  },
];
