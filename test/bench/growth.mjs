// Usage: npm run bench:growth. Prints how the time and memory of `check` grow with ten times the input.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import useScratch from '../support/scratch-setup.mjs';
import { generateFolder } from './generate.mjs';

const SMALL = 0.35;
const REPORT_MEMORY = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

function spoilEverything({ added_tokens: added, model }) {
  for (const token of added) token.lstrip = 'no';
  for (const merge of model.merges) merge[1] += '?';
  for (const content of Object.keys(model.vocab)) model.vocab[content] = 7;
}

function measure(folder) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, CLI, 'check', folder]);
  if (status !== 0 && status !== 1) throw new Error(String(stderr));
  return { ms: performance.now() - start, mb: Number(stderr) / 1024 };
}

function row(small, large) {
  const [few, many] = [measure(small), measure(large)];
  const figures = (unit) =>
    `${Math.round(few[unit])} to ${Math.round(many[unit])} (${(many[unit] / few[unit]).toFixed(1)}x)`;
  return { 'time (ms)': figures('ms'), 'peak memory (MB)': figures('mb') };
}

function checkpoints(source, count) {
  const root = scratchFolder();
  for (let step = 0; step < count; step++)
    fs.cpSync(source, path.join(root, `checkpoint-${step}`), { recursive: true });
  return root;
}

const removeScratch = useScratch();
try {
  const [sound, faulty] = [undefined, spoilEverything].map((spoil) =>
    [SMALL, 10 * SMALL].map((scale) => generateFolder(scratchFolder(), scale, spoil)),
  );
  const [from, to] = sound.map((folder) => Math.round(fs.statSync(path.join(folder, 'tokenizer.json')).size / 1e6));
  console.table({
    [`sound, ${from} to ${to} MB`]: row(...sound),
    'every entry faulty': row(...faulty),
    '1 to 50 checkpoints': row(sound[0], checkpoints(sound[0], 50)),
  });
} finally {
  removeScratch();
}
