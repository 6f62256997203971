// Hostile sizes under a cap on the process's memory. The test's own time limit only ends a hang; speed is the benchmark's matter.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli.mjs';
import { ADDED_TOKENS, TOKENS_MAP, TOKENIZER_CONFIG, TOKENIZER, writeFolder } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join(',');
const TELL_PEAK =
  "data:text/javascript,process.on('exit', () => console.error(String(process.resourceUsage().maxRSS)))";
/** Node itself, and a file's bytes, which lie outside the heap. */
const BESIDE_HEAP_MB = 160;
const rulesIn = (folder, heapMb) => {
  const nodeFlags = [`--max-old-space-size=${heapMb}`, '--import', TELL_PEAK];
  const { stdout, stderr } = run(['check', folder, '--format', 'json'], { nodeFlags, timeout: 100_000 });
  const { findings } = JSON.parse(stdout);
  expect(Number(stderr) / 1024).toBeLessThan(heapMb + BESIDE_HEAP_MB);
  expect(findings.length).toBeLessThanOrEqual(30);
  return [...new Set(findings.map(({ rule }) => rule))].sort();
};

test('a file past 256 MB is refused unread', () => {
  const folder = writeFolder({ [TOKENIZER]: '' });
  fs.truncateSync(path.join(folder, TOKENIZER), 2 ** 28 + 1);
  expect(rulesIn(folder, 32)).toEqual(['too-large']);
});

const model = (vocab, merges = '', added = '') => ({
  [TOKENIZER]: `{"added_tokens":[${added}],"model":{"type":"BPE","vocab":{${vocab}},"merges":[${merges}]}}`,
});
const entry = (id, content) =>
  `{"id":${id},"content":"${content}","single_word":false,"lstrip":false,"rstrip":false,"normalized":false,"special":true}`;

const TELL_ADDRESSES = `data:text/javascript,import fs from 'node:fs';
  process.on('exit', () => console.error(fs.readFileSync('/proc/self/status', 'utf8')))`;

test.each([
  ['under a tight `ulimit -v`', 'ulimit -v 4000000 && exec "$@"'],
  ['under a wide `ulimit -v`', 'ulimit -v 32000000 && exec "$@"'],
  ['without a JIT', 'NODE_OPTIONS=--jitless exec "$@"'],
])('%s, a large file is checked as usual, but reserves no memory for WebAssembly', (_, script) => {
  const folder = writeFolder(model(`${many(100_000, (id) => `"a${id}":${id}`)},"a7":100000`));
  const [usual, limited] = ['exec "$@"', script].map((shell) => {
    const command = [process.execPath, '--import', TELL_ADDRESSES, CLI, 'check', folder];
    const { stdout, stderr } = spawnSync('sh', ['-c', shell, 'sh', ...command], { encoding: 'utf8' });
    return { stdout, gigabytes: Number(/VmPeak:\s+(\d+)/.exec(stderr)[1]) / 2 ** 20 };
  });
  expect(limited.stdout).toContain('duplicate-token');
  expect(limited.stdout).toBe(usual.stdout);
  expect(usual.gigabytes).toBeGreaterThan(8);
  expect(limited.gigabytes).toBeLessThan(8);
});

test.each([
  ['endless nesting', { [TOKENIZER]: '['.repeat(20e6) }, ['too-large'], 64],
  ['text that is no JSON', { [TOKENIZER]: 'so what '.repeat(2e6) }, ['json-syntax'], 64],
  ['one text for every entry', model(many(300_000, (id) => `"a":${id}`)), ['duplicate-token'], 64],
  ['one ID for every entry', model(many(300_000, (id) => `"a${id}":0`)), ['duplicate-id'], 64],
  ['every ID a string', model(many(200_000, (id) => `"a${id}":"${id}"`)), ['invalid-value'], 64],
  [
    'every merge broken',
    model(
      '"a":0',
      many(300_000, (id) => `["a","${id}"]`),
    ),
    ['broken-merge'],
    64,
  ],
  [
    'every added token shifted',
    model(
      '"a":0',
      '',
      many(50_000, (id) => entry(2 * id + 2, `<reserved_${id}>`)),
    ),
    ['id-shift'],
    256,
  ],
  [
    'every added token the same',
    model(
      '"a":0',
      '',
      many(50_000, (id) => entry(id + 1, '<reserved_1>')),
    ),
    ['duplicate-token'],
    256,
  ],
  [
    'every name unrelated, with one ID',
    {
      [ADDED_TOKENS]: `{${many(50_000, (id) => `"<${id.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}>":1`)}}`,
    },
    ['duplicate-id'],
    256,
  ],
  [
    'every listed token undefined',
    { ...model('"a":0'), [TOKENS_MAP]: `{"additional_special_tokens":[${many(50_000, (id) => `"<${id}_x>"`)}]}` },
    ['undefined-token'],
    256,
  ],
  [
    'one text in added_tokens.json',
    { [ADDED_TOKENS]: `{${many(150_000, (id) => `"<a>":${id}`)}}` },
    ['duplicate-token'],
    256,
  ],
  [
    'every named token shifted, and many a marker astray',
    {
      ...model(
        '"a":0',
        '',
        many(20_000, (id) => entry(id + 2, `<${id}_${id}x${id}>`)),
      ),
      'chat_template.jinja': many(20_000, (id) => `<|${id}y|>`),
    },
    ['id-shift', 'message-lost', 'template-token'],
    256,
  ],
  [
    'an endless pair in the post-processor',
    {
      [TOKENIZER]: model('"a":0')[TOKENIZER].replace('{', `{"post_processor":{"cls":["a",${many(200_000, () => 0)}]},`),
    },
    ['invalid-value'],
    256,
  ],
  [
    'every flag a string',
    {
      [TOKENIZER_CONFIG]: `{"added_tokens_decoder":{${many(150_000, (id) => `"${id}":{"content":"a${id}","special":"yes"}`)}}}`,
    },
    ['invalid-value'],
    512,
  ],
])('%s gives a few findings', (_, files, rules, heapMb) => expect(rulesIn(writeFolder(files), heapMb)).toEqual(rules));
