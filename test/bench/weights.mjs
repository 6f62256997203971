// Usage: npm run bench:weights. Prints what 16 GB of weights in the shape of Llama 3 8B add to `check`. Linux only.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { MODEL_CONFIG, scratchFolder, writeFolder } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import useScratch from '../support/scratch-setup.mjs';
import { EMBEDDING, INDEX, withHeader } from '../support/weights.mjs';
import { generateFolder } from './generate.mjs';

const [ROWS, WIDTH, LAYERS, SHARDS, ROUNDS] = [128_256, 4096, 32, 4, 7];
const LAYER = {
  q: [WIDTH, WIDTH],
  k: [1024, WIDTH],
  v: [1024, WIDTH],
  o: [WIDTH, WIDTH],
  gate: [14_336, WIDTH],
  up: [14_336, WIDTH],
  down: [WIDTH, 14_336],
};
const REPORT_READS = `data:text/javascript,import fs from 'fs'; process.on('exit', () => console.error(/rchar: (.*)/.exec(fs.readFileSync('/proc/self/io', 'utf8'))[1]))`;

/** A sparse file. Only the embedding, which comes first, has values. */
function writeShard(file, tensors) {
  let end = 0;
  const header = withHeader(
    Object.fromEntries(
      tensors.map(([name, shape]) => [
        name,
        { dtype: 'BF16', shape, data_offsets: [end, (end += 2 * shape[0] * shape[1])] },
      ]),
    ),
  );
  fs.writeFileSync(file, header);
  for (let row = 0; tensors[0][0] === EMBEDDING && row < ROWS; row += 256)
    fs.appendFileSync(
      file,
      new Uint16Array(256 * WIDTH).map(() => (Math.random() < 0.5 ? 0x3c00 : 0xbc00) + 256 * Math.random()),
    );
  fs.truncateSync(file, header.length + end);
  return end;
}

function addWeights(folder) {
  const layers = Array.from({ length: LAYERS }, (_, layer) =>
    Object.entries(LAYER).map(([name, shape]) => [`model.layers.${layer}.${name}_proj.weight`, shape]),
  );
  const tensors = [[EMBEDDING, [ROWS, WIDTH]], ...layers.flat(), ['lm_head.weight', [ROWS, WIDTH]]];
  const shardOf = (index) => `model-${Math.floor((index * SHARDS) / tensors.length)}.safetensors`;
  writeFolder(
    { [INDEX]: { weight_map: Object.fromEntries(tensors.map(([name], index) => [name, shardOf(index)])) } },
    folder,
  );
  const shards = [...new Set(tensors.map((_, index) => shardOf(index)))];
  return shards.reduce(
    (bytes, shard) =>
      bytes +
      writeShard(
        path.join(folder, shard),
        tensors.filter((_, index) => shardOf(index) === shard),
      ),
    0,
  );
}

function measure(folder) {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_READS, CLI, 'check', folder], {
    encoding: 'utf8',
  });
  return {
    ms: performance.now() - start,
    bytes: Number(stderr),
    sawRows: !stdout.includes('whether the embedding rows were trained'),
  };
}

const removeScratch = useScratch();
try {
  const folders = [0, 1].map(() =>
    writeFolder({ [MODEL_CONFIG]: { model_type: 'llama', vocab_size: ROWS } }, generateFolder(scratchFolder(), 0.48)),
  );
  const size = addWeights(folders[1]);
  const runs = Array.from({ length: ROUNDS }, () => folders.map(measure));
  const [bare, whole] = [0, 1].map((side) => runs.map((run) => run[side]).sort((a, b) => a.ms - b.ms)[ROUNDS >> 1]);
  if (!whole.sawRows) throw new Error('The rows were not checked.');

  console.log(
    `check takes ${Math.round(bare.ms)} ms, and ${Math.round(whole.ms)} ms with ${(size / 1e9).toFixed(1)} GB of weights (${(whole.ms / bare.ms).toFixed(2)}x).`,
  );
  console.log(`It reads ${((whole.bytes - bare.bytes) / 1e6).toFixed(2)} MB from them.`);
} finally {
  removeScratch();
}
