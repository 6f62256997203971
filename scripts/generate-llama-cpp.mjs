// Usage: npm run generate:llama-cpp -- CHECKOUT BUILD. Regenerates the data on llama.cpp from a checkout of that build,
// and from its llama-server, which is started once for each use of a built-in of Jinja.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { format } from 'prettier';
import { CHATML } from '../test/support/fixtures.mjs';
import { runnableGguf } from '../test/support/gguf.mjs';
import { withServer } from '../test/support/llama-server.mjs';
import { pythonFor } from './pythons.mjs';

const FILES = {
  converter: 'server/src/loaders/llama-cpp/converter.json',
  lacking: 'server/src/loaders/llama-cpp/lacking.json',
  blocks: 'server/src/syntax/gguf/blocks.json',
};

const [checkout, build] = process.argv.slice(2);
if (!build) throw new Error('Give the checkout of llama.cpp, and the name of its build.');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-'));
const output = path.join(scratch, 'facts.json');
execFileSync(pythonFor('torch'), ['-B', 'scripts/probe_llama_cpp.py', output, checkout, build], { stdio: 'inherit' });
const facts = JSON.parse(fs.readFileSync(output, 'utf8'));
async function startsWithAny(expressions) {
  const file = path.join(scratch, 'model.gguf');
  for (const expression of expressions) {
    fs.writeFileSync(file, runnableGguf({ 'tokenizer.chat_template': `{% set x = ${expression} %}${CHATML}` }));
    if (!('refused' in (await withServer(file)))) return true;
  }
  return false;
}

if (!(await startsWithAny(['1']))) throw new Error('llama-server does not start at all.');
facts.lacking = [];
for (const [use, expressions] of Object.entries(facts.uses))
  if (!(await startsWithAny(expressions))) facts.lacking.push(use);
for (const [name, file] of Object.entries(FILES))
  fs.writeFileSync(file, await format(JSON.stringify(facts[name], null, 2), { parser: 'json', printWidth: 120 }));
fs.rmSync(scratch, { recursive: true });
