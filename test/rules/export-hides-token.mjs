import { TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { forLlamaCpp, piecesChat } from '../support/gguf.mjs';

const withVisible = (content) => piecesChat({ more: [{ content, special: false }] });

export const faults = forLlamaCpp([
  {
    name: 'a tool marker with bars',
    files: withVisible('<|tool|>'),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '<|tool|>',
    says: 'hides "<|tool|>"',
  },
]);

export const quiet = forLlamaCpp([{ name: 'one without', files: withVisible('<tool>') }]);
