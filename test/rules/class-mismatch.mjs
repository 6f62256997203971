import { changed, indexed, MODEL_CONFIG, TOKENIZER_CONFIG, TOKENIZER, without } from '../support/fixtures.mjs';
import { bertFolder } from '../support/other-models.mjs';
import { withSettings, withTokenizer } from '../support/variations.mjs';

const BERT_ROLES = {
  unk_token: '[UNK]',
  pad_token: '[PAD]',
  mask_token: '[MASK]',
  cls_token: '[CLS]',
  bos_token: '[CLS]',
  sep_token: '[SEP]',
  eos_token: '[SEP]',
};

const llamaClass = () =>
  withSettings({ tokenizer_class: 'LlamaTokenizerFast', add_bos_token: false, bos_token: null, unk_token: null });

const overWordPiece = (name) =>
  withSettings(
    { tokenizer_class: name, ...BERT_ROLES },
    withTokenizer(
      (json) => Object.assign(json.model.vocab, indexed(['hello', 'world', ...'Helowrd'], 14)),
      without(bertFolder(), 'vocab.txt'),
    ),
  );

export const faults = [
  {
    name: "Llama's class over byte-level",
    files: llamaClass(),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '"LlamaTokenizerFast"',
    fix: /PreTrainedTokenizerFast/,
  },
  ...[
    ['RobertaTokenizer', 'single characters'],
    ['XLMRobertaTokenizer', 'raises'],
  ].map(([name, says]) => ({
    name: `${name} over WordPiece`,
    files: overWordPiece(name),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: `"${name}"`,
    says,
    fix: /PreTrainedTokenizerFast/,
  })),
  {
    name: "BERT's class over BPE",
    files: changed(
      (files) => (files[TOKENIZER].normalizer = { ...bertFolder()[TOKENIZER].normalizer, lowercase: false }),
      withSettings({
        tokenizer_class: 'BertTokenizer',
        do_lower_case: false,
        unk_token: '!',
        cls_token: '<|im_start|>',
        sep_token: '<|im_end|>',
        mask_token: null,
      }),
    ),
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '"BertTokenizer"',
    says: 'unknown token',
    fix: /PreTrainedTokenizerFast/,
  },
  {
    name: 'another splitting',
    files: withSettings({ tokenizer_class: 'Qwen2Tokenizer' }),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '"Qwen2Tokenizer"',
    fix: /PreTrainedTokenizerFast/,
  },
];

export const quiet = [
  {
    name: "BERT's class over whole words",
    files: changed((files) => (files[TOKENIZER].model.type = 'WordLevel'), overWordPiece('BertTokenizer')),
  },
  {
    name: 'a model type that forces the generic class',
    files: changed((files) => (files[MODEL_CONFIG].model_type = 'mistral'), llamaClass()),
  },
];
