// Seeded tokenizer.json files with steps of every kind, sound and with one field spoilt.
import { BYTE_LEVEL, bosProcessor } from './fixtures.mjs';
import { randomSource } from './random.mjs';

const VOCAB = { '?': 0, a: 1, b: 2, ab: 3, A: 4, Ġ: 5, '▁': 6, é: 7, e: 8, 1: 9 };
const METASPACE = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true };
const CHOICES = {
  normalizer: [
    null,
    { type: 'Lowercase' },
    { type: 'BertNormalizer', clean_text: false, handle_chinese_chars: true, strip_accents: null, lowercase: true },
    {
      type: 'Sequence',
      normalizers: [
        { type: 'NFD' },
        { type: 'StripAccents' },
        { type: 'Replace', pattern: { Regex: 'b+' }, content: 'b' },
      ],
    },
  ],
  pre_tokenizer: [
    null,
    BYTE_LEVEL,
    METASPACE,
    { type: 'Split', pattern: { String: ' ' }, behavior: 'Removed', invert: false },
    { type: 'Digits', individual_digits: true },
  ],
  post_processor: [null, bosProcessor('a', 1), { type: 'BertProcessing', cls: ['a', 1], sep: ['b', 2] }],
  decoder: [null, BYTE_LEVEL, METASPACE, { type: 'WordPiece', prefix: '##', cleanup: true }],
  truncation: [null, { direction: 'Left', max_length: 99, strategy: 'LongestFirst', stride: 0 }],
  model: [
    { type: 'BPE', dropout: null, unk_token: '?', fuse_unk: false, vocab: VOCAB, merges: [['a', 'b']] },
    { type: 'WordPiece', unk_token: '?', continuing_subword_prefix: '', max_input_chars_per_word: 9, vocab: VOCAB },
    { type: 'Unigram', unk_id: 0, vocab: Object.keys(VOCAB).map((piece) => [piece, -1]) },
  ],
};

export function soundPipeline(seed) {
  const { pick } = randomSource(seed);
  const sections = Object.entries(CHOICES).map(([section, choices]) => [section, pick(choices)]);
  return JSON.parse(JSON.stringify({ version: '1.0', added_tokens: [], ...Object.fromEntries(sections) }));
}

const fieldsIn = (holder) =>
  Object.entries(holder).flatMap(([key, value]) => [
    [holder, key],
    ...(value && typeof value === 'object' && (key !== 'vocab' || Array.isArray(value)) ? fieldsIn(value) : []),
  ]);

/** `alike` keeps the field's type, so that most results still load. */
export function spoiltPipeline(seed, alike = false) {
  const [json, { pick }] = [soundPipeline(seed), randomSource(~seed)];
  const [holder, key] = pick(Object.keys(CHOICES).flatMap((section) => (json[section] ? fieldsIn(json[section]) : [])));
  const old = holder[key];
  const near = {
    boolean: [!old],
    number: [old - 5, 0, 2],
    string: [`${old}`.toUpperCase(), 'b', `[${old}`],
    object: [[], false],
  }[typeof old];
  holder[key] = pick(alike ? near : [...near, undefined, null, String(old), [old], {}, 0.5]);
  return json;
}
