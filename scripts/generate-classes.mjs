// Regenerates server/src/loaders/transformers/classes.json from the two installed versions of transformers.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pythonFor } from './pythons.mjs';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-'));
const data = {};
for (const version of ['v4', 'v5']) {
  const output = path.join(scratch, version);
  const olderNames = Object.keys(data.v4?.classes ?? {});
  execFileSync(pythonFor(version), ['scripts/probe_classes.py', output, ...olderNames], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  data[version] = JSON.parse(fs.readFileSync(output, 'utf8'));
}
fs.rmSync(scratch, { recursive: true });

/** One class or model type a line, so that a regeneration reads well as a diff. */
function format(value, depth) {
  if (depth === 3 || typeof value !== 'object' || Array.isArray(value)) return JSON.stringify(value);
  const lines = Object.entries(value).map(
    ([key, item]) => `${'  '.repeat(depth + 1)}"${key}": ${format(item, depth + 1)}`,
  );
  return `{\n${lines.join(',\n')}\n${'  '.repeat(depth)}}`;
}

fs.writeFileSync('server/src/loaders/transformers/classes.json', `${format(data, 0)}\n`);
