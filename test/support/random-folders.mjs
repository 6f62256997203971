// Seeded random folders, sound and damaged, for comparing with the real loaders.
import {
  ADDED_TOKENS,
  bosProcessor,
  BYTE_LEVEL,
  FLAGS,
  indexed,
  MODEL_CONFIG,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
} from './fixtures.mjs';
import { mergesText, sentencePiece } from './other-models.mjs';
import { randomSource } from './random.mjs';

const LETTERS = ['a', 'b', 'c', 'ab', 'abc', '▁'];
const MERGES = [
  ['a', 'b'],
  ['ab', 'c'],
];
const NAMES = [
  '<s>',
  '</s>',
  '<unk>',
  '<pad>',
  '<|endoftext|>',
  '[UNK]',
  '[SEP]',
  '<A>',
  '<B>',
  '<C>',
  '<é>',
  '<D>',
  '__proto__',
];
const CLASSES = {
  BPE: [
    'PreTrainedTokenizerFast',
    'PreTrainedTokenizerFast',
    'TokenizersBackend',
    'GPT2Tokenizer',
    'LlamaTokenizerFast',
    'Qwen2Tokenizer',
    'RobertaTokenizer',
    'GemmaTokenizer',
  ],
  WordPiece: ['PreTrainedTokenizerFast', 'BertTokenizer'],
  WordLevel: ['PreTrainedTokenizerFast'],
  Unigram: ['PreTrainedTokenizerFast', 'T5Tokenizer', 'XLMRobertaTokenizer'],
};

function randomFlags(random, all) {
  const flags = Object.entries(FLAGS).filter(() => all || random.chance(0.7));
  return Object.fromEntries(flags.map(([flag, usual]) => [flag, random.chance(0.15) ? !usual : usual]));
}

/** Added tokens as a careful author numbers them. */
function soundEntries(random, words) {
  let next = words.length;
  return NAMES.filter(() => random.chance(0.45)).map((content) => ({
    id: words.includes(content) ? words.indexOf(content) : next++,
    content,
    ...randomFlags(random, true),
  }));
}

/** A copy with the slips of editing by hand. */
function slipped(random, entries, odds) {
  const copy = entries.map((entry) => ({ ...entry }));
  while (copy.length > 1 && random.chance(odds)) {
    const [index, other] = [random.below(copy.length), random.pick(copy)];
    const entry = copy[index];
    random.pick([
      () => copy.splice(index, 1),
      () => (entry.id += 1 + random.below(3)),
      () => (entry.id = other.id),
      () => (entry.id = random.below(6)),
      () => (entry.content = other.content),
      () => (entry.content = random.pick([...NAMES, 'ab', ''])),
      () => Object.assign(entry, randomFlags(random, false)),
      () => copy.push(...copy.splice(index, 1)),
    ])();
  }
  return copy;
}

function modelOf(random, type, words) {
  const vocab = indexed(words);
  if (type === 'Unigram') return { type, unk_id: 0, vocab: words.map((word) => [word, -1.5]) };
  if (random.chance(0.06)) vocab[words.at(-1)] += 1 + random.below(2);
  if (type === 'WordLevel') return { type, unk_token: 'a', vocab };
  if (type === 'WordPiece')
    return { type, unk_token: 'a', continuing_subword_prefix: '##', max_input_chars_per_word: 100, vocab };
  return { type, vocab, merges: MERGES.map(random.chance(0.5) ? (merge) => [...merge] : (merge) => merge.join(' ')) };
}

const TOKENIZER_DAMAGE = [
  (json) => delete json.added_tokens[0]?.lstrip,
  (json) => delete json.added_tokens[0]?.id,
  (json) => delete json.added_tokens,
  (json) => delete json.model.type,
  (json) => delete json.model.merges,
  (json) => delete json.version,
  (json) => (json.version = '2.0'),
  (json) => (json.comment = 'mine'),
  (json) => (json.model.type = 'Bpe'),
  (json) => json.added_tokens.forEach((entry) => (entry.note = 1)),
  (json) => json.added_tokens.forEach((entry) => (entry.special = 'true')),
  (json) => json.added_tokens.forEach((entry) => (entry.id = String(entry.id))),
  (json) => json.model.merges?.push(Array.isArray(json.model.merges[0]) ? ['b', 'c'] : 'b c'),
  (json) => json.model.merges?.push(Array.isArray(json.model.merges[0]) ? 'a b' : ['a', 'b']),
  (json) => json.model.merges?.push('a b c'),
  (json) => (Array.isArray(json.model.vocab) ? (json.model.unk_id = 99) : (json.model.vocab.c = -1)),
  (json) => (Array.isArray(json.model.vocab) ? json.model.vocab.push(['c', -2]) : (json.model.vocab['▁'] = 0)),
];

const TEXT_DAMAGE = [
  (text) => `\uFEFF${text}`,
  (text) => text.slice(0, text.length >> 1),
  (text) => text.replace(/\n\}\n$/, ',\n}'),
  (text) => text.replace('false', 'False'),
  (text) => text.replace('{', '{ // mine\n'),
];

function randomTokenizer(random, type, words, entries) {
  const json = {
    version: '1.0',
    truncation: null,
    padding: random.chance(0.1)
      ? {
          strategy: 'BatchLongest',
          direction: 'Right',
          pad_to_multiple_of: null,
          pad_id: 0,
          pad_type_id: 0,
          pad_token: random.pick(NAMES),
        }
      : null,
    added_tokens: slipped(random, entries, 0.3),
    normalizer: {
      type: 'BertNormalizer',
      clean_text: false,
      handle_chinese_chars: false,
      strip_accents: false,
      lowercase: false,
    },
    pre_tokenizer: { ...BYTE_LEVEL },
    post_processor: random.chance(0.3) ? bosProcessor('a', 0) : null,
    decoder: null,
    model: modelOf(random, type, words),
  };
  if (random.chance(0.15)) random.pick(TOKENIZER_DAMAGE)(json);
  return json;
}

function randomSpecials(random, isMap) {
  const token = () => {
    const content = random.pick([...NAMES, 'ab']);
    if (random.chance(0.7)) return content;
    return { ...(!isMap && random.chance(0.93) && { __type: 'AddedToken' }), content, ...randomFlags(random, false) };
  };
  const list = () => Array.from({ length: random.below(4) }, () => (random.chance(0.9) ? random.pick(NAMES) : token()));
  const settings = [
    ...['bos', 'eos', 'unk', 'pad', 'sep', 'mask'].map((role) => [
      `${role}_token`,
      0.3,
      () => (random.chance(0.08) ? null : token()),
    ]),
    ['additional_special_tokens', 0.3, list],
    ['image_token', 0.1, token],
    [
      'extra_special_tokens',
      isMap ? 0.04 : 0.25,
      () => random.pick([{}, {}, { audio_token: random.pick(NAMES) }, list()]),
    ],
  ];
  return Object.fromEntries(settings.filter(([, odds]) => random.chance(odds)).map(([key, , value]) => [key, value()]));
}

function basics(random) {
  const type = random.pick(['BPE', 'BPE', 'BPE', 'BPE', 'WordPiece', 'WordLevel', 'Unigram']);
  const words = [...LETTERS, ...NAMES.filter(() => random.chance(0.25))];
  return { type, words, entries: soundEntries(random, words) };
}

export function randomTokenizerJson(seed) {
  const random = randomSource(seed);
  const { type, words, entries } = basics(random);
  const text = textOf(randomTokenizer(random, type, words, entries));
  return random.chance(0.06) ? random.pick(TEXT_DAMAGE)(text) : text;
}

/** The files that stand in for tokenizer.json. */
function slowFiles(type, className, words) {
  if (type === 'WordPiece') return { 'vocab.txt': words.map((word) => `${word}\n`).join('') };
  if (type === 'Unigram') return { 'spiece.model': sentencePiece(words, type) };
  if (/Llama|Gemma|Backend/.test(className)) return { 'tokenizer.model': sentencePiece(words, type) };
  return { 'vocab.json': indexed(words), 'merges.txt': mergesText(MERGES) };
}

export function randomFolder(seed) {
  const random = randomSource(seed);
  const { type, words: plainWords } = basics(random);
  const className = random.pick(CLASSES[type]);
  const hasTokenizer = random.chance(0.75) || className === 'PreTrainedTokenizerFast';
  // A SentencePiece model begins with its three special pieces.
  const words = hasTokenizer ? plainWords : [...new Set(['<unk>', '<s>', '</s>', ...plainWords])];
  const entries = soundEntries(random, words);
  const files = hasTokenizer
    ? { [TOKENIZER]: randomTokenizer(random, type, words, entries) }
    : slowFiles(type, className, words);

  if (random.chance(0.9)) {
    const decoder = slipped(random, entries, 0.3).map(({ id, ...token }) => [
      id,
      random.chance(0.05) ? { content: token.content } : token,
    ]);
    files[TOKENIZER_CONFIG] = {
      ...(random.chance(0.55) && { added_tokens_decoder: Object.fromEntries(decoder) }),
      ...randomSpecials(random, false),
      ...(random.chance(0.92) && { tokenizer_class: className }),
      ...(random.chance(0.2) && { add_bos_token: random.chance(0.5) }),
    };
  }
  if (random.chance(0.5)) files[TOKENS_MAP] = randomSpecials(random, true);
  if (random.chance(0.5))
    files[ADDED_TOKENS] = Object.fromEntries(
      slipped(random, entries, 0.3)
        .filter(({ content }) => !words.includes(content))
        .map(({ content, id }) => [content, id]),
    );
  if (type === 'BPE' && random.chance(0.3))
    files[MODEL_CONFIG] = { model_type: random.pick(['llama', 'mistral', 'qwen2', 'gpt2', 'phi3']) };
  const victim = random.pick(Object.keys(files).filter((name) => name.endsWith('.json') && name !== 'vocab.json'));
  if (victim && random.chance(0.05)) files[victim] = random.pick(TEXT_DAMAGE)(textOf(files[victim]));
  return files;
}
