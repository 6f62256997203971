// Rows of token IDs for the folder of fixtures.mjs, as a user's script would make them.
import fs from 'node:fs';
import path from 'node:path';
import { Field, Int32, Int64, List, Table, tableToIPC, vectorFromArray } from 'apache-arrow';
import { Tokenizer } from 'tokenizers';
import { chatFolder, scratchFolder, TOKENIZER } from './fixtures.mjs';

export const [EOS, PAD] = [264, 265];
const tokenizer = Tokenizer.fromString(JSON.stringify(chatFolder()[TOKENIZER]));
export const idsOf = async (text) => (await tokenizer.encode(text)).getIds();
export const repeated = (value, times) => Array(times).fill(value);

export const supervised = (prompt, reply) => ({
  input_ids: [...prompt, ...reply],
  labels: [...repeated(-100, prompt.length), ...reply],
});

export const promptOf = (question) => idsOf(`<|im_start|>user\n${question}<|im_end|>\n<|im_start|>assistant\n`);

/** Each column is a list of whole numbers. */
export function arrowOf(rows) {
  const columnOf = (name) => {
    const isWide = name === 'labels';
    const lists = rows.map((row) => row[name].map(isWide ? BigInt : Number));
    return vectorFromArray(lists, new List(new Field('item', isWide ? new Int64() : new Int32())));
  };
  return tableToIPC(new Table(Object.fromEntries(Object.keys(rows[0]).map((name) => [name, columnOf(name)]))));
}

/** As `save_to_disk` lays a data set out. */
export function writeSaved(shards, folder = scratchFolder('saved')) {
  fs.mkdirSync(folder, { recursive: true });
  const files = shards.map((shard, index) => {
    const filename = `data-0000${index}-of-0000${shards.length}.arrow`;
    fs.writeFileSync(path.join(folder, filename), Array.isArray(shard) ? arrowOf(shard) : shard);
    return { filename };
  });
  fs.writeFileSync(path.join(folder, 'state.json'), JSON.stringify({ _data_files: files }));
  return folder;
}
