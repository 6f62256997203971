// Tiny safetensors files, and folders with weights.

import { chatFolder, GENERATION_CONFIG, MODEL_CONFIG, without } from './fixtures.mjs';
import { randomSource } from './random.mjs';

export const WEIGHTS = 'model.safetensors';
export const INDEX = 'model.safetensors.index.json';
export const EMBEDDING = 'model.embed_tokens.weight';
export const WIDTH = 16;

export function withHeader(header, data = Buffer.of()) {
  const [json, length] = [Buffer.from(JSON.stringify(header)), Buffer.alloc(8)];
  length.writeBigUInt64LE(BigInt(json.length));
  return Buffer.concat([length, json, data]);
}

/** Each table is a list of rows, and is stored as F32. */
export function safetensors(tables) {
  const data = Object.values(tables).map((rows) => Buffer.from(Float32Array.from(rows.flat()).buffer));
  let end = 0;
  const entries = Object.entries(tables).map(([name, rows], index) => [
    name,
    { dtype: 'F32', shape: [rows.length, rows[0].length], data_offsets: [end, (end += data[index].length)] },
  ]);
  return withHeader({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) }, Buffer.concat(data));
}

export const DECAYED = Array(WIDTH).fill(1e-20);
export const MEAN = Array.from({ length: WIDTH }, (_, index) => index / 100);

/** Rows that look trained, but for those given by ID. */
export function rows(count = 280, special = {}) {
  const { below } = randomSource(count);
  return Array.from(
    { length: count },
    (_, id) => special[id] ?? Array.from({ length: WIDTH }, () => (below(201) - 100) / 1000),
  );
}

const SHAPE = { hidden_size: WIDTH, intermediate_size: 4, num_attention_heads: 2, num_hidden_layers: 1 };

export function withWeights(embedding = rows(), files = chatFolder()) {
  const weights = safetensors({ [EMBEDDING]: embedding, 'lm_head.weight': rows(embedding.length) });
  return { ...files, [MODEL_CONFIG]: { ...files[MODEL_CONFIG], ...SHAPE }, [WEIGHTS]: weights };
}

export const sharded = (files = withWeights(), shard = 'part-1.safetensors') => ({
  ...without(files, WEIGHTS),
  'part-1.safetensors': files[WEIGHTS],
  [INDEX]: { metadata: {}, weight_map: { [EMBEDDING]: shard, 'lm_head.weight': shard } },
});

/** A LoRA adapter with the chat folder's tokenizer, and its base in `base/`. */
export function adapter(base, settings = {}, saved = {}) {
  const config = { peft_type: 'LORA', base_model_name_or_path: 'base', target_modules: ['q_proj'], ...settings };
  return {
    ...without(chatFolder(), MODEL_CONFIG, GENERATION_CONFIG),
    'adapter_config.json': config,
    'adapter_model.safetensors': safetensors(saved),
    [`base/${MODEL_CONFIG}`]: base[MODEL_CONFIG],
    [`base/${WEIGHTS}`]: base[WEIGHTS],
  };
}
