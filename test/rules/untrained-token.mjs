import { TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { adapter, DECAYED, EMBEDDING, MEAN, rows, safetensors, WEIGHTS, withWeights } from '../support/weights.mjs';

const BASE = withWeights(rows(280, { 263: DECAYED, 264: DECAYED }));
const onStart = { level: 'warning', file: TOKENIZER_CONFIG, underlined: '<|im_start|>' };

export const faults = [
  {
    name: 'markers without length',
    files: BASE,
    ...onStart,
    says: '{"embed_tokens": [263, 264], "lm_head": [263, 264]}',
  },
  {
    name: "a merged model's output row for the end of a reply",
    files: {
      ...withWeights(),
      [WEIGHTS]: safetensors({ [EMBEDDING]: rows(), 'lm_head.weight': rows(280, { 264: DECAYED }) }),
    },
    level: 'warning',
    file: 'config.json',
    underlined: '"llama"',
    says: 'never stops',
  },
  {
    name: 'a marker that is the twin of a spare row',
    files: withWeights(rows(280, { 263: MEAN, 279: MEAN })),
    ...onStart,
    says: 'almost identical',
  },
  {
    name: 'a copy, and not its original',
    files: withWeights(rows(280, { 263: MEAN, 272: MEAN })),
    level: 'info',
    file: TOKENIZER_CONFIG,
    underlined: '<|note|>',
  },
  { name: 'an adapter that leaves them frozen', files: adapter(BASE), ...onStart, says: 'In the next run' },
  {
    name: 'an adapter of single tokens',
    files: adapter(BASE, { target_modules: ['embed_tokens', 'lm_head'], token_indices: [264] }),
    ...onStart,
    says: '[263]',
  },
  {
    name: 'an embedding that was targeted and then excluded',
    files: adapter(BASE, { target_modules: ['embed_tokens'] }, { 'q_proj.lora_A.weight': rows(2) }),
    ...onStart,
  },
  {
    name: 'an adapter that trains only one',
    files: adapter(BASE, { trainable_token_indices: { embed_tokens: [264], lm_head: [264] } }),
    ...onStart,
    says: '[263]',
  },
  {
    name: 'rows that an adapter saved only because they were resized',
    files: adapter(withWeights(), {}, { [`base_model.model.${EMBEDDING}`]: rows(280, { 263: MEAN, 264: MEAN }) }),
    ...onStart,
  },
  {
    name: 'an adapter that leaves the output layer frozen',
    files: adapter(
      { ...BASE, [WEIGHTS]: safetensors({ [EMBEDDING]: rows(), 'lm_head.weight': rows(280, { 264: DECAYED }) }) },
      { modules_to_save: ['embed_tokens'] },
    ),
    level: 'warning',
    file: 'adapter_config.json',
    underlined: '"base"',
    says: 'has not learnt to write it',
  },
];

export const quiet = [
  {
    name: 'free placeholders and the pad token',
    files: withWeights(rows(280, { 265: DECAYED, 266: DECAYED, 267: DECAYED })),
  },
  { name: 'a short row', files: withWeights(rows(280, { 263: MEAN.map((value) => value / 50) })) },
  { name: 'an embedding whose rows are all alike', files: withWeights(Array(280).fill(MEAN)) },
  ...[
    { modules_to_save: ['embed_tokens', 'lm_head'] },
    { target_modules: '.*(q_proj|embed_tokens|lm_head)' },
    { trainable_token_indices: { embed_tokens: [263, 264], lm_head: [263, 264] } },
  ].map((settings) => ({ name: `an adapter with ${Object.keys(settings)}`, files: adapter(BASE, settings) })),
];
