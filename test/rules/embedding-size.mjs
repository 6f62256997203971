import { changed, MODEL_CONFIG } from '../support/fixtures.mjs';
import { adapter, EMBEDDING, rows, safetensors, WEIGHTS, withWeights } from '../support/weights.mjs';

const sized = (count) => changed((files) => (files[MODEL_CONFIG].vocab_size = count), withWeights(rows(count)));
const ofAdapter = { level: 'warning', file: 'adapter_config.json', underlined: '"base"' };

export const faults = [
  {
    name: 'a vocab_size that was raised by hand',
    files: withWeights(rows(273)),
    level: 'error',
    file: MODEL_CONFIG,
    underlined: '280',
    says: 'has 273 rows',
    fix: /Write 273/,
    inModel: true,
  },
  {
    name: 'tokens past the real rows',
    files: withWeights(rows(270)),
    level: 'error',
    file: MODEL_CONFIG,
    underlined: '280',
    says: 'resize_token_embeddings(273)',
    inModel: true,
  },
  { name: "an adapter's tokens", files: adapter(sized(271)), ...ofAdapter, says: '"embed_tokens": [271, 272]' },
  {
    name: "an adapter's saved rows",
    files: adapter(sized(280), { modules_to_save: ['embed_tokens'] }, { [`base_model.model.${EMBEDDING}`]: rows(288) }),
    ...ofAdapter,
    says: 'saved with 288 rows',
  },
  {
    name: 'an adapter that shrank its base',
    files: adapter(sized(280), { modules_to_save: ['embed_tokens'] }, { [`base_model.model.${EMBEDDING}`]: rows(273) }),
    ...ofAdapter,
    says: 'resize_token_embeddings(273)',
  },
];

export const quiet = [
  { name: 'rows as many as vocab_size', files: withWeights() },
  {
    name: "a model's own code",
    files: changed((files) => (files[MODEL_CONFIG].auto_map = { AutoModel: 'a.B' }), withWeights(rows(288))),
  },
  {
    name: 'a second table of that name',
    files: { ...withWeights(), [WEIGHTS]: safetensors({ 'a.embed_tokens.weight': rows(9), [EMBEDDING]: rows(280) }) },
  },
];
