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
]);

export const quiet = forLlamaCpp([
  { name: 'chats with no space on either side', files: piecesChat({ legacy: false, add_prefix_space: null }) },
]);
