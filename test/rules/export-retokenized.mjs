import { TOKENIZER_CONFIG, without } from '../support/fixtures.mjs';
import { forLlamaCpp, piecesChat } from '../support/gguf.mjs';

const warning = { level: 'warning', file: TOKENIZER_CONFIG };

export const faults = forLlamaCpp([
  {
    ...warning,
    name: 'Llama 2 without tokenizer.model',
    files: without(piecesChat(), 'tokenizer.model'),
    underlined: '"LlamaTokenizer"',
    says: 'has no scores',
  },
  {
    ...warning,
    name: 'a space after each marker',
    files: piecesChat({ legacy: false }),
    underlined: 'false',
    says: 'a space after each special token',
  },
  {
    ...warning,
    name: 'a marker that takes white space',
    files: piecesChat({ flags: { rstrip: true } }),
    underlined: '"rstrip": true',
    says: 'loses rstrip',
    also: ['info marker-eats-space'],
  },
  {
    ...warning,
    name: 'a BOS that the template does not print',
    files: piecesChat({ add_bos_token: true }),
    underlined: 'true',
    says: '--override-kv tokenizer.ggml.add_bos_token',
    also: ['info version-skew'],
  },
  {
    ...warning,
    name: 'an EOS after every prompt',
    files: piecesChat({ add_eos_token: true, tokenizer_class: 'PreTrainedTokenizerFast' }),
    underlined: 'true',
    says: 'ends every prompt with "<|im_end|>"',
    fix: /Set add_eos_token to false/,
  },
]);

export const quiet = forLlamaCpp([
  { name: 'chats with no space on either side', files: piecesChat({ legacy: false, add_prefix_space: null }) },
  {
    name: 'an embedding model with its EOS',
    files: { ...piecesChat({ add_eos_token: true, tokenizer_class: 'PreTrainedTokenizerFast' }), 'modules.json': [] },
  },
]);
