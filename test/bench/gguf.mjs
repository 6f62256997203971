// Usage: npm run bench:gguf -- FOLDER FILE.gguf. Prints what a 16 GB export beside a folder adds to `check`.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import useScratch from '../support/scratch-setup.mjs';

const ROUNDS = 7;

function measure(folder) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'check', folder]);
  if (status > 1) throw new Error(String(stderr));
  return performance.now() - start;
}

const [model, exported] = process.argv.slice(2);
if (!exported) throw new Error('Give a folder, and its export with --vocab-only.');
const removeScratch = useScratch();
try {
  const folders = [scratchFolder(), scratchFolder()];
  for (const folder of folders) fs.cpSync(model, folder, { recursive: true });
  const file = path.join(folders[1], 'model.gguf');
  fs.copyFileSync(exported, file);
  fs.truncateSync(file, 16e9);
  const runs = Array.from({ length: ROUNDS }, () => folders.map(measure));
  const [bare, whole] = [0, 1].map((side) => runs.map((run) => run[side]).sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(
    `check takes ${Math.round(bare)} ms, and ${Math.round(whole)} ms beside the export (${(whole / bare).toFixed(2)}x).`,
  );
} finally {
  removeScratch();
}
