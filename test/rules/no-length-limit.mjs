import { MODEL_CONFIG, TOKENIZER_CONFIG } from '../support/fixtures.mjs';

const folder = (model_type, settings) => ({
  [MODEL_CONFIG]: { model_type, max_position_embeddings: 514, pad_token_id: 1 },
  [TOKENIZER_CONFIG]: settings,
});

export const faults = [
  { name: 'no limit', files: folder('bert', {}), level: 'info', file: MODEL_CONFIG, underlined: '514', fix: /514/ },
  {
    name: "RoBERTa's positions, which start at 2",
    files: folder('roberta', { model_max_length: 514 }),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '514',
    fix: /512/,
  },
];

export const quiet = [{ name: 'rotary positions', files: folder('llama', {}) }];
