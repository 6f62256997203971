// Folders of the other kinds of model and class.
import { PbfWriter } from 'pbf';
import {
  ADDED_TOKENS,
  chatFolder,
  decoderTable,
  indexed,
  MODEL_CONFIG,
  MERGES,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  TOKENIZER,
  tokenizerJson,
  without,
  WORDS,
} from './fixtures.mjs';

export const mergesText = (merges = MERGES) =>
  `#version: 0.2\n${merges.map((merge) => `${merge.join(' ')}\n`).join('')}`;

/** The chat folder with vocab.json and merges.txt in place of tokenizer.json. */
export function slowFolder(files = chatFolder()) {
  const config = { ...files[TOKENIZER_CONFIG], tokenizer_class: 'GPT2Tokenizer' };
  return {
    ...without(files, TOKENIZER),
    [TOKENIZER_CONFIG]: config,
    'vocab.json': indexed(WORDS),
    'merges.txt': mergesText(),
  };
}

const BERT_WORDS = [
  '[PAD]',
  '[unused0]',
  '[unused1]',
  '[unused2]',
  '[unused3]',
  '[UNK]',
  '[CLS]',
  '[SEP]',
  '[MASK]',
  'a',
  'b',
  '##b',
  '[',
  ']',
];

export function bertFolder() {
  const added = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'].map((content) => ({
    id: BERT_WORDS.indexOf(content),
    content,
  }));
  const model = {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    max_input_chars_per_word: 100,
    vocab: indexed(BERT_WORDS),
  };
  const steps = {
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase: true,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', sep: ['[SEP]', 7], cls: ['[CLS]', 6] },
    decoder: null,
  };
  return {
    [TOKENIZER]: { ...tokenizerJson(added), ...steps, model },
    [TOKENIZER_CONFIG]: { added_tokens_decoder: decoderTable(added), tokenizer_class: 'BertTokenizer' },
    'vocab.txt': BERT_WORDS.map((word) => `${word}\n`).join(''),
  };
}

export const PIECES = ['<unk>', '<s>', '</s>', '<slot_a>', '<slot_b>', '▁', 'a', 'b', '▁a', 'ab'];

/** A SentencePiece model of these pieces, of which the first is the unknown one and the next two are controls. */
export function sentencePiece(pieces = PIECES, type = 'BPE', types = [2, 3, 3], hasCharsmap = type === 'Unigram') {
  const writer = new PbfWriter();
  pieces.forEach((piece, index) =>
    writer.writeMessage(1, () => {
      writer.writeStringField(1, piece);
      writer.writeFloatField(2, -index);
      writer.writeVarintField(3, types[index] ?? 1);
    }),
  );
  writer.writeMessage(2, () => {
    writer.writeVarintField(3, type === 'BPE' ? 2 : 1);
    // Byte pieces need byte_fallback.
    if (types.includes(6)) writer.writeBooleanField(35, true);
  });
  writer.writeMessage(3, () => {
    writer.writeStringField(1, 'identity');
    // T5's class needs a character map: this is a trie of one empty block.
    if (hasCharsmap)
      writer.writeBytesField(
        2,
        Uint8Array.from({ length: 1029 }, (_, index) => (index === 1 || index === 5 ? 4 : 0)),
      );
  });
  return writer.finish();
}

/** Llama's kind of tokenizer.json: `▁` for a space, put before the text by the normalizer. */
export function llamaFolder(extra = []) {
  const added = [
    ...PIECES.slice(0, 3).map((content, id) => ({ id, content })),
    ...extra.map((token, index) => ({ id: PIECES.length + index, ...token })),
  ];
  const normalizers = [
    { type: 'Prepend', prepend: '▁' },
    { type: 'Replace', pattern: { String: ' ' }, content: '▁' },
  ];
  const tokenizer = tokenizerJson(added, {
    vocab: indexed(PIECES),
    merges: [
      ['▁', 'a'],
      ['a', 'b'],
    ],
    unk_token: '<unk>',
  });
  return {
    [TOKENIZER]: { ...tokenizer, normalizer: { type: 'Sequence', normalizers }, pre_tokenizer: null, decoder: null },
    [TOKENIZER_CONFIG]: {
      added_tokens_decoder: decoderTable(added),
      add_bos_token: false,
      legacy: true,
      tokenizer_class: 'LlamaTokenizer',
    },
  };
}

const SLOT_PIECES = [...PIECES, '<unused0>', '<unused1>', '<unused2>', '<unused3>'];

/** A SentencePiece model with reserved pieces, and no tokenizer.json. */
export function pieceFolder(tokenizer_class = 'LlamaTokenizer', listed = /^<(?!slot)/) {
  const added = SLOT_PIECES.map((content, id) => ({ id, content })).filter(({ content }) => listed.test(content));
  const types = SLOT_PIECES.map((piece, id) => [2, 3, 3][id] ?? (piece.includes('unused') ? 3 : 1));
  return {
    'tokenizer.model': sentencePiece(SLOT_PIECES, 'BPE', types),
    [TOKENIZER_CONFIG]: { added_tokens_decoder: decoderTable(added), tokenizer_class, legacy: true },
  };
}

/** The chat folder as LLaVA's: `<|note|>` stands for an image. */
export function visionFolder(files = chatFolder()) {
  const config = { model_type: 'llava', image_token_index: 272, text_config: files[MODEL_CONFIG] };
  const [processor, images] = [
    { image_token: '<|note|>', patch_size: 14 },
    { image_processor_type: 'CLIPImageProcessor' },
  ];
  const named = (settings) => ({ ...settings, processor_class: 'LlavaProcessor' });
  return {
    ...files,
    [MODEL_CONFIG]: config,
    'processor_config.json': named(processor),
    'preprocessor_config.json': named(images),
  };
}

/** The chat folder as transformers 5 saves it. */
export function v5Folder(files = chatFolder()) {
  const config = {
    ...without(files[TOKENIZER_CONFIG], 'added_tokens_decoder'),
    extra_special_tokens: ['<|im_start|>'],
    tokenizer_class: 'TokenizersBackend',
  };
  return { ...without(files, ADDED_TOKENS, TOKENS_MAP), [TOKENIZER_CONFIG]: config };
}
