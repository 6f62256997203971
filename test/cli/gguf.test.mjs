import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run, runJson } from '../support/cli.mjs';
import {
  chatFolder,
  CHATML,
  MERGES,
  readFolder,
  TOKENIZER_CONFIG,
  tokensWith,
  writeFolder,
} from '../support/fixtures.mjs';
import { chatGguf, GGUF, ggufHeader, large, piecesChat, withoutTable } from '../support/gguf.mjs';
import { randomSource, seeds } from '../support/random.mjs';
import { check } from '../../server/src/engine/check';
import { folderOf } from '../support/harness.mjs';

const saved = (bytes = chatGguf()) => path.join(writeFolder({ [GGUF]: bytes }), GGUF);
const rulesIn = (...args) => runJson(['check', ...args]).findings.map(({ rule }) => rule);

test('check and tokens read a file, also by its folder', () => {
  const file = saved();
  expect(run(['check', path.dirname(file)])).toMatchObject({ status: 0, stdout: 'No findings in 1 file.\n' });
  expect(runJson(['tokens', file]).tokens).toContainEqual(
    expect.objectContaining({ content: '<|im_end|>', id: 264, special: true, roles: ['eos'] }),
  );
  expect(runJson(['tokens', file, 'user']).tokens[0]).toMatchObject({ id: 261, added: false });
});

test('the template and stop rules run on what it holds', () => {
  const withTemplate = (source) => saved(chatGguf({ 'tokenizer.chat_template': source }));
  const broken = withTemplate('a\n{% if %}');
  expect(runJson(['check', broken]).findings).toMatchObject([
    {
      rule: 'template-syntax',
      file: broken,
      fixes: [],
      message: expect.stringContaining('line 2 of its chat template'),
    },
  ]);
  expect(rulesIn(withTemplate(CHATML.replace('<|im_end|>', '<|note|>')))).toEqual(['export-never-stops']);
});

const whole = Buffer.concat([chatGguf({}, 100), Buffer.alloc(400)]);
const absurd = Buffer.from(whole).fill(large(2 ** 60), 16, 24);

test.each([
  ['is cut off inside its header', whole.subarray(0, 500)],
  ['is cut off: it has', whole.subarray(0, -1)],
  ['absurd sizes', absurd],
  ['is empty', ''],
  ['is no GGUF file', 'PK\x03\x04 and more'],
])('a file that %s is one finding, alone or in a folder', (says, bytes) => {
  const finding = { rule: 'broken-weights', message: expect.stringContaining(says) };
  expect(runJson(['check', saved(bytes)]).findings).toMatchObject([finding]);
  expect(runJson(['check', writeFolder({ ...chatFolder(), [GGUF]: bytes })]).findings).toMatchObject([finding]);
  expect(run(['tokens', saved(bytes)])).toMatchObject({ status: 2, stderr: expect.stringContaining(says) });
});

test('a damaged byte never crashes a rule', () => {
  for (const seed of seeds(60)) {
    const random = randomSource(seed);
    const bytes = Buffer.from(whole);
    bytes[Math.floor(random.next() ** 3 * bytes.length)] = Math.floor(256 * random.next());
    const folder = folderOf({ ...chatFolder(), [GGUF]: bytes });
    expect([folder.file(GGUF).facts.fileProblem, check(folder).filter(({ stack }) => stack)], `seed ${seed}`).toEqual([
      undefined,
      [],
    ]);
  }
});

test('a projector or a pointer is not checked, and says so', () => {
  expect(rulesIn(saved(whole))).toEqual([]);
  expect(run(['check', saved(ggufHeader({ 'general.type': 'mmproj' }))]).stdout).toContain('holds none');
  expect(run(['check', saved('version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n')]).stdout).toContain(
    'only a pointer',
  );
});

test.each([
  ['same', {}],
  ['as-is', { 'tokenizer.chat_template': 'other' }],
  ['as-is', { 'tokenizer.ggml.eos_token_id': 262 }],
  ['retokenized', { 'tokenizer.ggml.merges': MERGES.slice(1).map((merge) => merge.join(' ')) }],
  ['incompatible', { tokens: tokensWith({ '<|note|>': '<|memo|>' }) }],
])('diff says %s of an export with %j, in either order', (verdict, changes) => {
  const sides = [writeFolder(chatFolder()), saved(chatGguf(changes))];
  for (const order of [sides, sides.toReversed()]) expect(runJson(['diff', ...order]).verdict).toBe(verdict);
  expect(run(['diff', ...sides]).status).toBe(verdict === 'same' ? 0 : 1);
});

test('a file is never written, and does not stand in the way of an edit of its folder', () => {
  const folder = writeFolder({ ...chatFolder(), [GGUF]: chatGguf() });
  const file = path.join(folder, GGUF);
  for (const args of [
    ['add', file, '<|x|>'],
    ['fix', file, '--unsafe'],
  ])
    expect(run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining('export again') });
  expect(run(['add', folder, '<|x|>']).status).toBe(0);
  expect(rulesIn(folder)).toEqual(['export-token']);
  expect(fs.readFileSync(file)).toEqual(chatGguf());
});

test('add also writes what the converter reads, but only for that target', () => {
  const tableAfterAdding = (more) => {
    const folder = writeFolder({ ...withoutTable(piecesChat()), ...more });
    expect(run(['add', folder, '<|tool|>']).stderr).toBe('');
    return JSON.parse(readFolder(folder)[TOKENIZER_CONFIG]).added_tokens_decoder;
  };
  expect(tableAfterAdding({ '.tokenizer-lens.json': { targets: ['llama.cpp'] } })).toMatchObject({
    265: { content: '<|im_end|>' },
    266: { content: '<|tool|>' },
  });
  expect(tableAfterAdding({})).toBeUndefined();
});

test('an architecture that we do not model is not checked', () => {
  expect(run(['check', writeFolder(chatFolder()), '--target', 'llama.cpp']).stdout).toContain(
    'the export to llama.cpp, as no config.json names',
  );
});

test('the manual and CI name the build that the data came from', () => {
  const { build } = JSON.parse(fs.readFileSync('server/src/loaders/llama-cpp/converter.json', 'utf8'));
  for (const file of ['docs/exports.md', '.ci/run']) expect(fs.readFileSync(file, 'utf8')).toContain(build.slice(1));
});
