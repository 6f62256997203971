import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/command.mjs';
import {
  chatFolder,
  CHATML,
  JINJA,
  MERGES,
  readFolder,
  TOKENIZER_CONFIG,
  tokensWith,
  writeFolder,
} from '../support/fixtures.mjs';
import {
  chatGguf,
  GGUF,
  ggufHeader,
  large,
  LLAMA_PIECES,
  LLAMA_TYPES,
  piecesChat,
  withoutTable,
} from '../support/gguf.mjs';
import { randomSource, seeds } from '../support/random.mjs';
import { ZEPHYR_LIKE } from '../support/unserved.mjs';
import { check } from '../../server/src/engine/check';
import { folderOf } from '../support/harness.mjs';

const saved = (bytes = chatGguf()) => path.join(writeFolder({ [GGUF]: bytes }), GGUF);
const rulesIn = async (...args) => (await cliJson(['check', ...args])).findings.map(({ rule }) => rule);

test('check and tokens read a file, also by its folder', async () => {
  const file = saved();
  expect(await cli(['check', path.dirname(file)])).toMatchObject({ status: 0, stdout: 'No findings in 1 file.\n' });
  expect((await cliJson(['tokens', file])).tokens).toContainEqual(
    expect.objectContaining({ content: '<|im_end|>', id: 264, special: true, roles: ['eos'] }),
  );
  expect((await cliJson(['tokens', file, 'user'])).tokens[0]).toMatchObject({ id: 261, added: false });
});

test('the template and stop rules run on what it holds', async () => {
  const withTemplate = (source) => saved(chatGguf({ 'tokenizer.chat_template': source }));
  const broken = withTemplate('a\n{% if %}');
  expect((await cliJson(['check', broken])).findings).toMatchObject([
    {
      rule: 'template-syntax',
      file: broken,
      fixes: [],
      message: expect.stringContaining('line 2 of its chat template'),
    },
  ]);
  expect(await rulesIn(withTemplate(CHATML.replace('<|im_end|>', '<|note|>')))).toEqual(['export-never-stops']);
});

const whole = Buffer.concat([chatGguf({}, { weights: [100] }), Buffer.alloc(400)]);
const absurd = Buffer.from(whole).fill(large(2 ** 60), 16, 24);

test.each([
  ['is cut off inside its header', whole.subarray(0, 500)],
  ['is cut off: it has', whole.subarray(0, -1)],
  ['absurd sizes', absurd],
  ['is empty', ''],
  ['is no GGUF file', 'PK\x03\x04 and more'],
])('a file that %s is one finding, alone or in a folder', async (says, bytes) => {
  const finding = { rule: 'broken-weights', message: expect.stringContaining(says) };
  expect((await cliJson(['check', saved(bytes)])).findings).toMatchObject([finding]);
  expect((await cliJson(['check', writeFolder({ ...chatFolder(), [GGUF]: bytes })])).findings).toMatchObject([finding]);
  expect(await cli(['tokens', saved(bytes)])).toMatchObject({ status: 2, stderr: expect.stringContaining(says) });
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

test('a projector or a pointer is not checked, and says so', async () => {
  expect(await rulesIn(saved(whole))).toEqual([]);
  expect((await cli(['check', saved(ggufHeader({ 'general.type': 'mmproj' }))])).stdout).toContain('holds none');
  expect(
    (await cli(['check', saved('version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n')])).stdout,
  ).toContain('only a pointer');
});

test.each([
  ['same', {}],
  ['as-is', { 'tokenizer.chat_template': 'other' }],
  ['as-is', { 'tokenizer.ggml.eos_token_id': 262 }],
  ['retokenized', { 'tokenizer.ggml.merges': MERGES.slice(1).map((merge) => merge.join(' ')) }],
  ['retokenized', { 'tokenizer.ggml.add_eos_token': true }],
  ['retokenized', { 'tokenizer.ggml.add_bos_token': true }],
  ['incompatible', { tokens: tokensWith({ '<|note|>': '<|memo|>' }) }],
])('diff says %s of an export with %j, in either order', async (verdict, changes) => {
  const sides = [writeFolder(chatFolder()), saved(chatGguf(changes))];
  for (const order of [sides, sides.toReversed()]) expect((await cliJson(['diff', ...order])).verdict).toBe(verdict);
  expect((await cli(['diff', ...sides])).status).toBe(verdict === 'same' ? 0 : 1);
});

test('a file is never written, and does not stand in the way of an edit of its folder', async () => {
  const folder = writeFolder({ ...chatFolder(), [GGUF]: chatGguf() });
  const file = path.join(folder, GGUF);
  for (const args of [
    ['add', file, '<|x|>'],
    ['fix', file, '--unsafe'],
  ])
    expect(await cli(args)).toMatchObject({ status: 2, stderr: expect.stringContaining('export again') });
  expect((await cli(['add', folder, '<|x|>'])).status).toBe(0);
  expect(await rulesIn(folder)).toEqual(['export-token']);
  expect(fs.readFileSync(file)).toEqual(chatGguf());
});

test('add also writes what the converter reads, but only for that target', async () => {
  const tableAfterAdding = async (more) => {
    const folder = writeFolder({ ...withoutTable(piecesChat()), ...more });
    expect((await cli(['add', folder, '<|tool|>'])).stderr).toBe('');
    return JSON.parse(readFolder(folder)[TOKENIZER_CONFIG]).added_tokens_decoder;
  };
  expect(await tableAfterAdding({ '.tokenizer-lens.json': { targets: ['llama.cpp'] } })).toMatchObject({
    265: { content: '<|im_end|>' },
    266: { content: '<|tool|>' },
  });
  expect(await tableAfterAdding({})).toBeUndefined();
});

test('an architecture that we do not model is not checked', async () => {
  expect((await cli(['check', writeFolder(chatFolder()), '--target', 'llama.cpp'])).stdout).toContain(
    'the export to llama.cpp, as no config.json names',
  );
});

test('the manual and CI name the build that the data came from', () => {
  const { build } = JSON.parse(fs.readFileSync('server/src/loaders/llama-cpp/converter.json', 'utf8'));
  for (const file of ['docs/exports.md', '.ci/run']) expect(fs.readFileSync(file, 'utf8')).toContain(build.slice(1));
});

test("a header without a BOS is no difference where llama.cpp's default is the folder's", async () => {
  const tokens = [...LLAMA_PIECES, '<|im_start|>', '<|im_end|>'];
  const file = saved(
    ggufHeader({
      'tokenizer.ggml.model': 'llama',
      'tokenizer.ggml.tokens': tokens,
      'tokenizer.ggml.token_type': Int32Array.from(
        tokens,
        (_, id) => LLAMA_TYPES[id] ?? (id < LLAMA_PIECES.length ? 1 : 3),
      ),
      'tokenizer.ggml.eos_token_id': 265,
      'tokenizer.ggml.add_bos_token': false,
      'tokenizer.chat_template': CHATML,
    }),
  );
  expect((await cliJson(['diff', writeFolder(piecesChat()), file])).verdict).toBe('same');
});

test('mark-replies writes no plus, which llama.cpp does not read, and --remove gives the template back', async () => {
  const folder = writeFolder({ ...chatFolder(), [JINJA]: ZEPHYR_LIKE });
  await cli(['mark-replies', folder]);
  expect(readFolder(folder)[JINJA]).toContain('endgeneration');
  expect(readFolder(folder)[JINJA]).not.toMatch(/\{%\+|\+%\}/);
  await cli(['mark-replies', folder, '--remove']);
  expect(readFolder(folder)[JINJA]).toBe(ZEPHYR_LIKE);
});
