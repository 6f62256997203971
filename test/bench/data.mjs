// Usage: npm run bench:data [-- FOLDER [MEGABYTES]]. Rows beside the library that reads them alone, and beside a tenth of the rows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { tableFromIPC, tableToIPC } from 'apache-arrow';
import { textOf } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import { watchPeak } from '../support/memory.mjs';
import { randomSource } from '../support/random.mjs';
import { chat, jsonl, markedFolder } from '../support/rows.mjs';
import { arrowOf, EOS, idsOf, promptOf, supervised, writeSaved } from '../support/token-rows.mjs';

const WORDS = 'a model learns from the rows that it is given, über 你好 2048 times.\n'.split(' ');
const ALONE = `const [folder, file] = process.argv.slice(1);
  const tokenizer = require('tokenizers').Tokenizer.fromFile(folder + '/tokenizer.json');
  const texts = fs.readFileSync(file, 'utf8').trim().split('\\n').map((line) =>
    JSON.parse(line).messages.map(({ role, content }) => '<|im_start|>' + role + '\\n' + content + '<|im_end|>\\n').join(''));
  (async () => { while (texts.length) for (const one of await tokenizer.encodeBatch(texts.splice(0, 1000))) one.getIds(); })();`;

const ARROW_ALONE = `const folder = process.argv[1];
  (async () => { for (const { filename } of require(folder + '/state.json')._data_files)
    for await (const batch of await require('apache-arrow').RecordBatchReader.from(await fs.promises.open(folder + '/' + filename))) batch.numRows; })();`;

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

/** One shard of 5 million tokens, in batches of 1,000 rows, is listed as often as it takes. */
async function writeTokens(...millions) {
  const prompt = await promptOf(WORDS.join(' '));
  const reply = await idsOf(WORDS.join(' ').repeat(12));
  const rows = Array.from({ length: 1000 }, (_, index) =>
    supervised(prompt, [...reply.slice(0, -1 - (index % 50)), EOS]),
  );
  const batch = tableFromIPC(arrowOf(rows.map((row) => ({ ...row, attention_mask: row.labels.map(() => 1) }))));
  const batches = Math.round(5e6 / rows.reduce((sum, { labels }) => sum + labels.length, 0));
  const shard = tableToIPC(batch.concat(...Array(batches - 1).fill(batch)));
  return millions.map((size) => {
    const saved = writeSaved([shard], path.join(scratch, `tokens-${size}`));
    const _data_files = Array(size / 5).fill({ filename: 'data-00000-of-00001.arrow' });
    fs.writeFileSync(path.join(saved, 'state.json'), JSON.stringify({ _data_files }));
    return saved;
  });
}

async function measure(...args) {
  const start = performance.now();
  const command = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  const peak = watchPeak(command.pid);
  const [status] = await once(command, 'close');
  const memory = peak();
  if (status !== 0 && status !== 1) throw new Error(`It ended with ${status}.`);
  return { seconds: (performance.now() - start) / 1000, memory };
}

try {
  const [small, large] = [writeRows(megabytes / 10), writeRows(megabytes)];
  const checking = (file) => measure(CLI, 'check-data', folder, file, '--max-length', '1024', '--assistant-only');
  const [alone, few, many] = [await measure('-e', ALONE, folder, small), await checking(small), await checking(large)];
  const encoding = await measure(CLI, 'encode', folder, '--jsonl', small, '--format', 'json');
  const [tokens, moreTokens] = await writeTokens(50, 500);
  const reading = await measure('-e', ARROW_ALONE, tokens);
  const [judging, judgingMore] = [
    await measure(CLI, 'check-data', scratch, tokens),
    await measure(CLI, 'check-data', scratch, moreTokens),
  ];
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
    '50 million tokens, beside reading them (s)': line(judging.seconds, reading.seconds),
    'ten times the tokens (MB)': line(judgingMore.memory, judging.memory),
  });
} finally {
  fs.rmSync(scratch, { recursive: true });
}
