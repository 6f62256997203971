// Usage: npm run bench:data [-- FOLDER [MEGABYTES]]. Rows beside the Rust library alone, and beside a tenth of the rows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { textOf } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import { randomSource } from '../support/random.mjs';
import { chat, jsonl, markedFolder } from '../support/rows.mjs';

const WORDS = 'a model learns from the rows that it is given, über 你好 2048 times.\n'.split(' ');
const ALONE = `const [folder, file] = process.argv.slice(1);
  const tokenizer = require('tokenizers').Tokenizer.fromFile(folder + '/tokenizer.json');
  const texts = fs.readFileSync(file, 'utf8').trim().split('\\n').map((line) =>
    JSON.parse(line).messages.map(({ role, content }) => '<|im_start|>' + role + '\\n' + content + '<|im_end|>\\n').join(''));
  (async () => { while (texts.length) for (const one of await tokenizer.encodeBatch(texts.splice(0, 1000))) one.getIds(); })();`;

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-bench-'));
const [folder = scratch, megabytes = 100] = process.argv.slice(2);
for (const [name, content] of Object.entries(markedFolder()))
  fs.writeFileSync(path.join(scratch, name), textOf(content));

function writeRows(size) {
  const random = randomSource(1);
  const say = () => Array.from({ length: random.pick([10, 60, 200]) }, () => random.pick(WORDS)).join(' ');
  const file = path.join(scratch, `${size}.jsonl`);
  for (let written = 0; written < size * 1e6; written = fs.statSync(file).size)
    fs.appendFileSync(file, jsonl(Array.from({ length: 100 }, () => chat(say(), say()))));
  return file;
}

/** The peaks of a process and its children, on Linux. */
function peakOf(pid) {
  const read = (name) => (fs.existsSync(`/proc/${pid}/cwd`) ? fs.readFileSync(`/proc/${pid}/${name}`, 'utf8') : '');
  const children = read(`task/${pid}/children`).match(/\d+/g) ?? [];
  return children.reduce(
    (sum, child) => sum + peakOf(child),
    Number(/VmHWM:\s+(\d+)/.exec(read('status'))?.[1] ?? 0) / 1024,
  );
}

async function measure(...args) {
  const start = performance.now();
  const command = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  let memory = 0;
  const sampling = setInterval(() => (memory = Math.max(memory, peakOf(command.pid))), 200);
  const [status] = await once(command, 'close');
  clearInterval(sampling);
  if (status !== 0 && status !== 1) throw new Error(`It ended with ${status}.`);
  return { seconds: (performance.now() - start) / 1000, memory };
}

try {
  const [small, large] = [writeRows(megabytes / 10), writeRows(megabytes)];
  const checking = (file) => measure(CLI, 'check-data', folder, file, '--max-length', '1024', '--assistant-only');
  const [alone, few, many] = [await measure('-e', ALONE, folder, small), await checking(small), await checking(large)];
  const encoding = await measure(CLI, 'encode', folder, '--jsonl', small, '--format', 'json');
  const line = (ours, baseline) => ({
    ours: Number(ours.toFixed(1)),
    baseline: Number(baseline.toFixed(1)),
    ratio: Number((ours / baseline).toFixed(2)),
  });
  console.table({
    'check-data, beside the library (s)': line(few.seconds, alone.seconds),
    'encode --jsonl, beside the library (s)': line(encoding.seconds, alone.seconds),
    'ten times the rows (s)': line(many.seconds, few.seconds),
    'ten times the rows (MB)': line(many.memory, few.memory),
  });
} finally {
  fs.rmSync(scratch, { recursive: true });
}
