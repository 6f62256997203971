import { chatFolder, TOKENIZER, TOKENIZER_CONFIG, tokensWith } from '../support/fixtures.mjs';
import { chatGguf, forLlamaCpp, GGUF, piecesChat, withoutTable } from '../support/gguf.mjs';

export const faults = forLlamaCpp([
  {
    name: 'a SentencePiece model that transformers 5 saved',
    files: withoutTable(),
    level: 'error',
    file: TOKENIZER,
    underlined: '<|im_start|>',
    says: 'lacks "<|im_start|>", ID 264',
    fix: /List the added tokens/,
  },
  {
    name: 'a file from before a token was claimed',
    files: { ...chatFolder(tokensWith({ '<|reserved_0|>': '<|tool|>' })), [GGUF]: chatGguf() },
    level: 'error',
    file: TOKENIZER_CONFIG,
    underlined: '<|tool|>',
    says: 'model.gguf has "<|reserved_0|>" at ID 266',
  },
]);

export const quiet = forLlamaCpp([
  { name: 'a sound SentencePiece model', files: piecesChat() },
  { name: 'a sound export', files: { ...chatFolder(), [GGUF]: chatGguf() } },
  {
    name: 'a placeholder of another name',
    files: { ...chatFolder(), [GGUF]: chatGguf({ tokens: tokensWith({ '<|reserved_5|>': '<|reserved_9|>' }) }) },
  },
]);
