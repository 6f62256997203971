// Usage: npm run generate:llama-cpp -- CHECKOUT BUILD. Regenerates the data on llama.cpp from a checkout of that build.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { format } from 'prettier';
import { pythonFor } from './pythons.mjs';

const FILES = {
  converter: 'server/src/loaders/llama-cpp/converter.json',
  blocks: 'server/src/syntax/gguf/blocks.json',
};

const [checkout, build] = process.argv.slice(2);
if (!build) throw new Error('Give the checkout of llama.cpp, and the name of its build.');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-'));
const output = path.join(scratch, 'facts.json');
execFileSync(pythonFor('torch'), ['-B', 'scripts/probe_llama_cpp.py', output, checkout, build], { stdio: 'inherit' });
const facts = JSON.parse(fs.readFileSync(output, 'utf8'));
for (const [name, file] of Object.entries(FILES))
  fs.writeFileSync(file, await format(JSON.stringify(facts[name], null, 2), { parser: 'json', printWidth: 120 }));
fs.rmSync(scratch, { recursive: true });
