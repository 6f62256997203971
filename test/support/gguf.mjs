// Small GGUF files, and folders that llama.cpp's converter can take.
import {
  changed,
  chatFolder,
  CHATML,
  decoderTable,
  GENERATION_CONFIG,
  indexed,
  JINJA,
  MERGES,
  MODEL_CONFIG,
  TOKENIZER,
  TOKENIZER_CONFIG,
  tokenizerJson,
  TOKENS,
  without,
  WORDS,
} from './fixtures.mjs';
import { sentencePiece } from './other-models.mjs';

export const GGUF = 'model.gguf';
export const FOR_LLAMA_CPP = ['v5', 'llama.cpp'];

const small = (number) => Buffer.from(Uint32Array.of(number).buffer);
export const large = (number) => Buffer.from(BigUint64Array.of(BigInt(number)).buffer);
const string = (text) => Buffer.concat([large(Buffer.byteLength(text)), Buffer.from(text)]);

function typed(value) {
  if (typeof value === 'string') return [small(8), string(value)];
  if (typeof value === 'boolean') return [small(7), Buffer.of(Number(value))];
  if (Number.isInteger(value)) return [small(4), small(value)];
  if (typeof value === 'number') return [small(6), Buffer.from(Float32Array.of(value).buffer)];
  const [type, items] = Array.isArray(value)
    ? [8, Buffer.concat(value.map(string))]
    : [value instanceof Float32Array ? 6 : 5, Buffer.from(value.buffer)];
  return [small(9), small(type), large(value.length), items];
}

const bytesOf = (shape) => shape.reduce((all, size) => all * size, 4);

/** `shapes` are those of its tensors of 32-bit floats, by name. Their bytes are left to the caller. */
export function ggufHeader(fields, shapes = {}) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  let end = 0;
  const tensors = Object.entries(shapes).map(([name, shape]) => {
    const start = end;
    end += bytesOf(shape);
    return [string(name), small(shape.length), ...shape.map(large), small(0), large(start)];
  });
  const parts = [Buffer.from('GGUF'), small(3), large(tensors.length), large(given.length)];
  const header = Buffer.concat([
    ...parts,
    ...given.flatMap(([key, value]) => [string(key), ...typed(value)]),
    ...tensors.flat(),
  ]);
  return Buffer.concat([header, Buffer.alloc(-header.length & 31)]);
}

/** The export of `chatFolder(tokens)`. */
export function chatGguf({ tokens = TOKENS, ...changes } = {}, shapes = {}) {
  const all = [...WORDS, ...tokens];
  const fields = {
    'general.architecture': 'llama',
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'gpt-2',
    'tokenizer.ggml.tokens': all,
    'tokenizer.ggml.token_type': Int32Array.from(all, (_, id) => (id < WORDS.length ? 1 : 3)),
    'tokenizer.ggml.merges': MERGES.map((merge) => merge.join(' ')),
    'tokenizer.ggml.eos_token_id': all.indexOf(chatFolder(tokens)[TOKENIZER_CONFIG].eos_token),
    'tokenizer.chat_template': CHATML,
  };
  return ggufHeader({ ...fields, ...changes }, shapes);
}

/** The same with the weights of one tiny layer, so that llama.cpp runs it. */
export function runnableGguf({ rows = WORDS.length + TOKENS.length, ...changes } = {}) {
  const sizes = {
    context_length: 2048,
    embedding_length: 32,
    block_count: 1,
    feed_forward_length: 32,
    'attention.head_count': 1,
    'attention.layer_norm_rms_epsilon': 1e-5,
  };
  const shapes = Object.fromEntries([
    ['token_embd.weight', [32, rows]],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [`${name}.weight`, [32]]),
    ...'attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down'
      .split(' ')
      .map((name) => [`blk.0.${name}.weight`, [32, 32]]),
  ]);
  const fields = Object.fromEntries(Object.entries(sizes).map(([key, size]) => [`llama.${key}`, size]));
  return Buffer.concat([
    chatGguf({ ...fields, ...changes }, shapes),
    ...Object.values(shapes).map((shape) => Buffer.alloc(bytesOf(shape))),
  ]);
}

const SIZES = {
  hidden_size: 8,
  intermediate_size: 8,
  num_hidden_layers: 1,
  num_attention_heads: 1,
  rms_norm_eps: 1e-5,
  max_position_embeddings: 512,
  original_max_position_embeddings: 512,
  sliding_window: 512,
  head_dim: 8,
  num_key_value_heads: 1,
};
const OWN_SETTINGS = { Gemma2ForCausalLM: { attn_logit_softcapping: 50, final_logit_softcapping: 30 } };

export const withArchitecture = (name, files) =>
  changed((all) => Object.assign(all[MODEL_CONFIG], SIZES, OWN_SETTINGS[name], { architectures: [name] }), files);

const BYTES = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
export const LLAMA_PIECES = ['<unk>', '<s>', '</s>', ...BYTES, '▁a', 'ab', '▁', 'a', 'b'];
export const LLAMA_TYPES = [2, 3, 3, ...BYTES.map(() => 6)];

/** A sound fine-tune of Llama 2's kind, as transformers 4 saves it. Its markers are IDs 264 and 265. */
export function piecesChat({
  opener = '<|im_start|>',
  closer = '<|im_end|>',
  eos = closer,
  flags,
  more = [],
  ...settings
} = {}) {
  const added = [
    ...LLAMA_PIECES.slice(0, 3).map((content, id) => ({ id, content })),
    ...[{ content: opener }, { content: closer, ...flags }, ...more].map((token, index) => ({
      id: LLAMA_PIECES.length + index,
      ...token,
    })),
  ];
  const merges = [
    ['▁', 'a'],
    ['a', 'b'],
  ];
  const model = { vocab: indexed(LLAMA_PIECES), merges, unk_token: '<unk>', byte_fallback: true, fuse_unk: true };
  const prepend_scheme = settings.legacy === false ? 'first' : 'always';
  const decoders = [
    { type: 'Replace', pattern: { String: '▁' }, content: ' ' },
    { type: 'ByteFallback' },
    { type: 'Fuse' },
    { type: 'Strip', content: ' ', start: 1, stop: 0 },
  ];
  const steps = {
    pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme, split: false },
    decoder: { type: 'Sequence', decoders },
  };
  return withArchitecture('LlamaForCausalLM', {
    'tokenizer.model': Buffer.from(sentencePiece(LLAMA_PIECES, 'BPE', LLAMA_TYPES)),
    [TOKENIZER]: { ...tokenizerJson(added, model), ...steps },
    [TOKENIZER_CONFIG]: {
      added_tokens_decoder: decoderTable(added),
      add_bos_token: false,
      eos_token: eos,
      legacy: true,
      model_max_length: 512,
      tokenizer_class: 'LlamaTokenizer',
      ...settings,
    },
    [MODEL_CONFIG]: {
      model_type: 'llama',
      vocab_size: 272,
      eos_token_id: added.find(({ content }) => content === eos).id,
    },
    [GENERATION_CONFIG]: { eos_token_id: [2, 265] },
    [JINJA]: CHATML.replaceAll('<|im_start|>', opener).replaceAll('<|im_end|>', closer),
  });
}

/** As transformers 5 saves it, with tokenizer.model copied back in. */
export const withoutTable = (files = piecesChat()) => ({
  ...files,
  [TOKENIZER_CONFIG]: without(files[TOKENIZER_CONFIG], 'added_tokens_decoder'),
});

/** Each case is judged with llama.cpp as a target. */
export const forLlamaCpp = (cases) => cases.map((one) => ({ targets: FOR_LLAMA_CPP, ...one }));
