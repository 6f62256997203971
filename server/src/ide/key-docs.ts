import type { FileKind } from '../formats/file-kinds';
import { ADDITIONAL_LIST, CONFIG_TABLE, EXTRA_LIST, FLAGS, ROLES, type Flag } from '../formats/mention';
import { SECTIONS } from '../formats/pipeline/sections';
import type { Cursor } from '../syntax/json/nodes';
import { stepKeys } from './pipeline-docs';

export const FLAG_DOCS: Record<Flag, string> = {
  special: 'left out when decoding with `skip_special_tokens`',
  normalized: 'matched after the normalizer has changed both it and the text',
  lstrip: 'swallows all white space before it, line breaks too',
  rstrip: 'swallows all white space after it, line breaks too',
  single_word: 'not matched where a letter, digit or `_` touches it',
};

const ROLE_DOCS: Record<(typeof ROLES)[number], string> = {
  bos: 'The token that begins a sequence.',
  eos: "The token that ends a sequence. `generate()` does not look here: it stops on `eos_token_id` of the model's configs.",
  unk: 'The token for text that the vocabulary cannot spell.',
  sep: 'The token between the two texts of a pair.',
  pad: 'The token that fills a batch to one length.',
  cls: 'The token whose output stands for the whole text.',
  mask: 'The token that hides a word in masked training.',
};

type Docs = Record<string, string>;

const TOKEN_OBJECT: Docs = {
  content: "The token's text.",
  ...Object.fromEntries(FLAGS.map((flag) => [flag, `If true: ${FLAG_DOCS[flag]}.`])),
};

const SPECIALS: Docs = {
  ...Object.fromEntries(ROLES.map((role) => [`${role}_token`, ROLE_DOCS[role]])),
  [ADDITIONAL_LIST]: 'Special tokens without a role. One that is no token yet is appended as a new ID.',
  [EXTRA_LIST]:
    'As an object, special tokens with names of their own. As a list, which only transformers 5 reads, special tokens without a role.',
};

const TOKENIZER_CONFIG: Docs = {
  ...SPECIALS,
  [CONFIG_TABLE]:
    'The added tokens by ID. The IDs only sort them. While this key is present, `added_tokens.json` and `special_tokens_map.json` are never opened.',
  tokenizer_class:
    'The class that loads the folder. In transformers 5 most classes replace the pipeline of `tokenizer.json`; `PreTrainedTokenizerFast` keeps it.',
  chat_template: 'The Jinja template of `apply_chat_template`. Any template file wins over it.',
  add_bos_token: 'Whether BOS is put before every text.',
  add_eos_token: 'Whether EOS is put after every text.',
  add_prefix_space: 'Whether a space is put before the text, so that its first word is split like any other.',
  model_max_length: 'The length at which truncation cuts. Above 1e20 there is no limit.',
  padding_side: 'Where padding goes: `left` or `right`.',
  truncation_side: 'Which end truncation cuts: `left` or `right`.',
  clean_up_tokenization_spaces: 'Whether decoding removes spaces before punctuation.',
  split_special_tokens: 'Whether special tokens in the input are split like ordinary text.',
  model_input_names: 'The fields that a call returns, such as `attention_mask`.',
  legacy: "In Llama's and T5's classes: whether `▁` is put before the text that follows a special token.",
  auto_map:
    "Names the folder's own Python code. We never run it, so with `AutoTokenizer` here, loaded IDs are unknown.",
};

const TOKENIZER: Docs = Object.fromEntries(Object.entries(SECTIONS).map(([key, { doc }]) => [key, doc]));

const MODEL_CONFIG: Docs = {
  eos_token_id: 'The ID, or list of IDs, on which `generate()` stops.',
  bos_token_id: 'The ID that generation starts from when there is no prompt.',
  pad_token_id: 'The ID that the model takes for padding. If null, generation pads with the first stop ID.',
};

/** The keys that may stand in the object around a cursor, with what each does. */
export function keysAt(kind: FileKind | undefined, cursor: Cursor): Docs {
  const at = cursor.path.slice(0, -1).join('/');
  if (kind === 'tokenizer') {
    const entry = {
      id: "The ID that this token is meant to have. Loaders ignore it: they take the vocabulary's, or the next free one.",
      ...TOKEN_OBJECT,
    };
    return at === '' ? TOKENIZER : at === 'added_tokens/*' ? entry : (stepKeys(cursor) ?? {});
  }
  if (kind === 'tokenizerConfig' || kind === 'specialTokensMap') {
    if (at === '') return kind === 'tokenizerConfig' ? TOKENIZER_CONFIG : SPECIALS;
    return /^(\w+_token|added_tokens_decoder\/[^/]*|\w+_special_tokens\/[^/]*)$/.test(at) ? TOKEN_OBJECT : {};
  }
  if (at !== '' && (at !== 'text_config' || kind !== 'modelConfig')) return {};
  if (kind === 'modelConfig')
    return {
      ...MODEL_CONFIG,
      vocab_size: 'The rows of the embedding. It must exceed the highest ID; more is harmless.',
    };
  return kind === 'generationConfig' ? MODEL_CONFIG : {};
}
