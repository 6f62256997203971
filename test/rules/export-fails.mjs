import { changed, chatFolder, MODEL_CONFIG, TOKENIZER_CONFIG, without } from '../support/fixtures.mjs';
import { forLlamaCpp, piecesChat, withArchitecture } from '../support/gguf.mjs';

const error = { level: 'error', file: TOKENIZER_CONFIG };

export const faults = forLlamaCpp([
  {
    name: 'a class of your own',
    files: withArchitecture('MyLlama', piecesChat()),
    level: 'error',
    file: 'config.json',
    underlined: '[\n    "MyLlama"\n  ]',
    says: 'does not know the architecture',
  },
  {
    name: 'GLM without a token that the converter looks up',
    files: withArchitecture('Glm4MoeForCausalLM', chatFolder()),
    level: 'error',
    file: 'config.json',
    underlined: '"llama"',
    says: 'looks "[gMASK]" up',
  },
  {
    ...error,
    name: 'Gemma without tokenizer.model',
    files: withArchitecture('Gemma2ForCausalLM', without(piecesChat(), 'tokenizer.model')),
    underlined: '"LlamaTokenizer"',
    says: 'needs tokenizer.model',
  },
  {
    ...error,
    name: 'Gemma 3 without it',
    files: withArchitecture('Gemma3ForCausalLM', without(piecesChat(), 'tokenizer.model')),
    underlined: '"LlamaTokenizer"',
    says: 'needs tokenizer.model',
  },
  {
    ...error,
    name: 'a newly trained tokenizer',
    files: withArchitecture('LlamaForCausalLM', chatFolder()),
    underlined: '"PreTrainedTokenizerFast"',
    says: 'does not recognise',
  },
  {
    ...error,
    name: 'an ID past vocab_size',
    files: withArchitecture(
      'Phi3ForCausalLM',
      changed((files) => (files[MODEL_CONFIG].vocab_size = 266), piecesChat({ more: [{ content: '<|x|>' }] })),
    ),
    file: MODEL_CONFIG,
    underlined: '266',
    says: 'has ID 266',
    also: ['warning beyond-vocab-size', 'info beyond-vocab-size', 'error export-token'],
  },
]);

export const quiet = [
  { name: 'a folder for which nobody asked', files: withArchitecture('LlamaForCausalLM', chatFolder()) },
  ...forLlamaCpp([
    { name: 'an architecture that we do not model', files: withArchitecture('Rwkv7ForCausalLM', chatFolder()) },
  ]),
];
