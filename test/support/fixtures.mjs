// Tiny tokenizer folders, as a map from file name to JSON value or text.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const TOKENIZER = 'tokenizer.json';
export const TOKENIZER_CONFIG = 'tokenizer_config.json';
export const ADDED_TOKENS = 'added_tokens.json';
export const TOKENS_MAP = 'special_tokens_map.json';
export const MODEL_CONFIG = 'config.json';
export const GENERATION_CONFIG = 'generation_config.json';
export const JINJA = 'chat_template.jinja';

export const FLAGS = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
export const BYTE_LEVEL = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: true, use_regex: true };
export const CHATML =
  "{% for message in messages %}{{ '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const ALPHABET = [...range(0x21, 0x7e), ...range(0xa1, 0xac), ...range(0xae, 0x143)].map((code) =>
  String.fromCharCode(code),
);
export const MERGES = ['Ġ t', 'h e', 'Ġt he', 'e r', 'u s', 'us er'].map((merge) => merge.split(' '));
/** IDs 0 to 261. */
export const WORDS = [...ALPHABET, ...MERGES.map((merge) => merge.join(''))];

export const reserved = (...numbers) => numbers.map((number) => `<|reserved_${number}|>`);
/** IDs 262 to 272; the placeholders are 266 to 271. */
export const TOKENS = [
  '<|endoftext|>',
  '<|im_start|>',
  '<|im_end|>',
  '<|pad|>',
  ...reserved(0, 1, 2, 3, 4, 5),
  '<|note|>',
];

export const indexed = (words, first = 0) => Object.fromEntries(words.map((word, index) => [word, first + index]));

export function tokenizerJson(added, { vocab = indexed(WORDS), ...model } = {}) {
  return {
    version: '1.0',
    truncation: null,
    padding: null,
    added_tokens: added.map(({ id, content, ...flags }) => ({ id, content, ...FLAGS, ...flags })),
    normalizer: null,
    pre_tokenizer: { ...BYTE_LEVEL },
    post_processor: null,
    decoder: { ...BYTE_LEVEL },
    model: { type: 'BPE', unk_token: null, vocab, merges: structuredClone(MERGES), ...model },
  };
}

export const decoderTable = (added) =>
  Object.fromEntries(added.map(({ id, content, ...flags }) => [id, { content, ...FLAGS, ...flags }]));

/** A sound folder as transformers 4 saves it. A token may be `[text, id]`, or `[text, flags]`; later IDs follow on. */
export function chatFolder(tokens = TOKENS, { inVocabulary = false } = {}) {
  let next = WORDS.length;
  const added = tokens.map((token) => {
    const [content, detail] = [token].flat();
    if (typeof detail === 'number') next = detail;
    return { id: next++, content, ...(typeof detail === 'object' && detail) };
  });
  const ids = Object.fromEntries(added.map(({ content, id }) => [content, id]));
  const roles = { eos_token: '<|im_end|>', pad_token: '<|pad|>' };
  return {
    [TOKENIZER]: tokenizerJson(added, { vocab: { ...indexed(WORDS), ...(inVocabulary && ids) } }),
    [TOKENIZER_CONFIG]: {
      added_tokens_decoder: decoderTable(added),
      ...roles,
      tokenizer_class: 'PreTrainedTokenizerFast',
    },
    ...(!inVocabulary && { [ADDED_TOKENS]: ids }),
    [TOKENS_MAP]: { ...roles },
    [MODEL_CONFIG]: { model_type: 'llama', vocab_size: 280, eos_token_id: 264, pad_token_id: 265 },
    [GENERATION_CONFIG]: { eos_token_id: [264, 262], pad_token_id: 265 },
    [JINJA]: CHATML,
  };
}

/** The usual tokens, with some replaced: by a text, by `[text, id]`, by flags, or by null to leave one out. */
export const tokensWith = (changes) =>
  TOKENS.flatMap((token) => {
    const change = Object.hasOwn(changes, token) ? changes[token] : token;
    return change === null ? [] : [typeof change === 'string' || Array.isArray(change) ? change : [token, change]];
  });

/** `files` after `change` has had its way with them. */
export function changed(change, files = chatFolder()) {
  change(files);
  return files;
}

export const only = (files, ...names) => Object.fromEntries(names.map((name) => [name, files[name]]));

export const without = (files, ...names) => only(files, ...Object.keys(files).filter((name) => !names.includes(name)));

export const textOf = (content) =>
  typeof content === 'string' || content instanceof Uint8Array ? content : `${JSON.stringify(content, null, 2)}\n`;

/** `files` with one file's text changed, for what JSON values cannot say. */
export function retyped(name, from, to, files = chatFolder()) {
  const text = textOf(files[name]);
  if (text.replace(from, to) === text) throw new Error(`${from} is not in ${name}`);
  return { ...files, [name]: text.replace(from, to) };
}

export function bosProcessor(content, id) {
  const turn = (sequence) => [
    { SpecialToken: { id: content, type_id: 0 } },
    { Sequence: { id: sequence, type_id: 0 } },
  ];
  const special_tokens = { [content]: { id: content, ids: [id], tokens: [content] } };
  return { type: 'TemplateProcessing', single: turn('A'), pair: [...turn('A'), ...turn('B')], special_tokens };
}

let scratchRoot;

export function scratchFolder(name = 'model') {
  scratchRoot ??= process.env.TOKENIZER_LENS_SCRATCH ?? fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-'));
  const folder = path.join(fs.realpathSync(fs.mkdtempSync(path.join(scratchRoot, 'case-'))), name);
  fs.mkdirSync(folder);
  return folder;
}

export function writeFolder(files, folder = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), textOf(content));
  }
  return folder;
}

export const readFolder = (folder) =>
  Object.fromEntries(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]));
