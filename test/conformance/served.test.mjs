// Our findings on a GGUF file against a real llama-server, and its prompt against that of transformers.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { pythonFor } from '../../scripts/pythons.mjs';
import { run, runJson } from '../support/cli.mjs';
import { chatFolder, CHATML, JINJA, tokensWith, writeFolder } from '../support/fixtures.mjs';
import { GGUF, piecesChat, runnableGguf } from '../support/gguf.mjs';
import { servedPrompt, withServer } from '../support/llama-server.mjs';
import { turn } from '../support/rows.mjs';
import { before, REFUSED, RESPELT, SERVED, ZEPHYR_LIKE } from '../support/unserved.mjs';
import { judge } from './judge.mjs';

const CHAT = [turn('user', 'Hi, user'), turn('assistant', 'Ho'), turn('user', 'And there?')];
const saved = (fields) => path.join(writeFolder({ [GGUF]: runnableGguf(fields) }), GGUF);
const withTemplate = (source) => saved({ 'tokenizer.chat_template': source });
const seriousIn = (file) =>
  runJson(['check', file]).findings.flatMap(({ rule, severity }) => (severity === 'info' ? [] : `${severity} ${rule}`));
const folderWith = (source) => writeFolder({ ...chatFolder(), [JINJA]: source });
const trainedIds = async (source) => (await judge('v5', [{ prompted: folderWith(source), messages: CHAT }]))[0].ids;

test.each([...RESPELT, ...REFUSED])('it does not start with %j, and we say so', async (piece) => {
  const file = withTemplate(before(piece));
  expect(await withServer(file)).toHaveProperty('refused');
  expect(new Set(seriousIn(file))).toEqual(new Set(['error export-template']));
});

test.each(['', ...SERVED])("with %j the served prompt has transformers' IDs, and we are quiet", async (piece) => {
  const file = withTemplate(before(piece));
  expect((await servedPrompt(file, CHAT)).ids).toEqual(await trainedIds(before(piece)));
  expect(seriousIn(file)).toEqual([]);
});

test.each([
  ...RESPELT.map((piece) => [before(piece), ['fix', '--unsafe', '--rule', 'export-template', '--target', 'llama.cpp']]),
  [ZEPHYR_LIKE, ['mark-replies']],
])(
  'after our edit of %j, the served prompt has the IDs that transformers gave before it',
  async (source, [command, ...flags]) => {
    const folder = writeFolder({ ...piecesChat(), [JINJA]: source });
    run([command, folder, ...flags]);
    const edited = fs.readFileSync(path.join(folder, JINJA), 'utf8');
    expect(edited).not.toBe(source);
    expect((await servedPrompt(withTemplate(edited), CHAT)).ids).toEqual(await trainedIds(source));
  },
);

test.each([
  ['bos', { 'tokenizer.ggml.add_bos_token': true }],
  ['bos', { 'tokenizer.ggml.pre': 'llama-bpe' }],
  ['eos', { 'tokenizer.ggml.add_eos_token': true }],
])('one more %s, by %j, is a warning, and the flag that it names takes it away', async (role, fields) => {
  const file = saved({ 'tokenizer.ggml.bos_token_id': 262, ...fields });
  const [flags] = /--override-kv \S+false/.exec(runJson(['check', file]).findings[0].message);
  const [{ ids }, mended] = [await servedPrompt(file, CHAT), await servedPrompt(file, CHAT, flags.split(' '))];
  expect(ids).toEqual(role === 'bos' ? [262, ...mended.ids] : [...mended.ids, 264]);
  expect(seriousIn(file)).toEqual(['warning export-retokenized']);
});

test('a BOS that the template prints is not doubled', async () => {
  const file = saved({
    'tokenizer.ggml.bos_token_id': 262,
    'tokenizer.ggml.add_bos_token': true,
    'tokenizer.chat_template': before('{{ bos_token }}'),
  });
  expect((await servedPrompt(file, CHAT)).ids).toEqual([262, ...(await trainedIds(CHATML))]);
  expect(seriousIn(file)).toEqual([]);
});

test.each([
  { tokens: tokensWith({ '<|note|>': '<|pad|>' }) },
  { 'tokenizer.ggml.pre': 'mine' },
  { 'tokenizer.ggml.model': 'mine' },
  { 'tokenizer.ggml.merges': undefined },
  { rows: 272 },
  { rows: 280 },
])('it refuses a header with %j, and we say so', async (fields) => {
  const file = saved(fields);
  expect(await withServer(file)).toHaveProperty('refused');
  expect(seriousIn(file)).toEqual(['error broken-weights']);
});

test('a split model is whole, until its last part is cut off or gone', async () => {
  const whole = saved({});
  const partOf = (number) => path.join(path.dirname(whole), `m-0000${number}-of-00003.gguf`);
  const program = path.join(path.dirname(pythonFor('gguf')), 'llama-gguf-split');
  execFileSync(program, ['--split-max-tensors', '4', whole, path.join(path.dirname(whole), 'm')], { stdio: 'ignore' });
  expect([await withServer(partOf(1)), seriousIn(partOf(1))]).toEqual([{}, []]);
  for (const harm of [(file) => fs.truncateSync(file, 2000), fs.rmSync]) {
    harm(partOf(3));
    expect(await withServer(partOf(1))).toHaveProperty('refused');
    expect(runJson(['check', partOf(1)]).findings).toMatchObject([
      { rule: 'broken-weights', message: expect.stringContaining('m-00003') },
    ]);
  }
});
