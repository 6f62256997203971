import { changed, MC, TC } from '../support/fixtures.mjs';
import { withSettings } from '../support/variations.mjs';

const llamaClass = () =>
  withSettings({ tokenizer_class: 'LlamaTokenizerFast', add_bos_token: false, bos_token: null, unk_token: null });

export const faults = [
  {
    name: "Llama's class over byte-level",
    files: llamaClass(),
    level: 'error',
    file: TC,
    underlined: '"LlamaTokenizerFast"',
    fix: /PreTrainedTokenizerFast/,
  },
  {
    name: 'another splitting',
    files: withSettings({ tokenizer_class: 'Qwen2Tokenizer' }),
    level: 'info',
    file: TC,
    underlined: '"Qwen2Tokenizer"',
    fix: /PreTrainedTokenizerFast/,
  },
];

export const quiet = [
  {
    name: 'a model type that forces the generic class',
    files: changed((files) => (files[MC].model_type = 'mistral'), llamaClass()),
  },
];
