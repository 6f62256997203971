import { changed, GENERATION_CONFIG, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { forLlamaCpp, piecesChat } from '../support/gguf.mjs';

const ownCloser = () => piecesChat({ closer: '<|done|>', eos: '</s>' });
const onEos = {
  level: 'warning',
  file: TOKENIZER_CONFIG,
  underlined: '</s>',
  says: 'does not stop on "<|done|>"',
  fix: /the eos token/,
};

export const faults = forLlamaCpp([
  { ...onEos, name: 'a stop token that only the list has', files: ownCloser() },
  {
    ...onEos,
    name: 'one that nothing has',
    files: changed((files) => (files[GENERATION_CONFIG].eos_token_id = 2), ownCloser()),
    also: ['warning missing-stop-token'],
  },
]);

export const quiet = forLlamaCpp([
  { name: 'a name that llama.cpp knows', files: piecesChat({ eos: '</s>' }) },
  { name: 'the eos token', files: piecesChat({ closer: '<|done|>' }) },
]);
