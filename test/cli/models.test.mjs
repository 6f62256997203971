import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run, runJson } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import { chatFolder, MODEL_CONFIG, only, scratchFolder, without, writeFolder } from '../support/fixtures.mjs';
import { pieceFolder } from '../support/other-models.mjs';
import { chat, writeData } from '../support/rows.mjs';
import { adapter, DECAYED, rows, WEIGHTS, withWeights } from '../support/weights.mjs';

const BASE = only(withWeights(rows(280, { 263: DECAYED })), MODEL_CONFIG, WEIGHTS);
const adapterOf = (name) =>
  without(adapter(BASE, { base_model_name_or_path: name }), `base/${MODEL_CONFIG}`, `base/${WEIGHTS}`);
const rulesIn = (folder, env) => runJson(['check', folder], { env }).findings.map(({ rule }) => rule);

test("an adapter's base is found from a folder above it", () => {
  const root = scratchFolder();
  writeFolder(BASE, path.join(root, 'models/base'));
  expect(rulesIn(writeFolder(adapterOf('./models/base'), path.join(root, 'runs/a/checkpoint-1')))).toEqual([
    'untrained-token',
  ]);
});

test("an adapter's base is found in the Hugging Face cache, or said to be missing", () => {
  const [home, folder] = [scratchFolder(), writeFolder(adapterOf('org/base'))];
  const env = { HF_HOME: home, HF_HUB_CACHE: '', HUGGINGFACE_HUB_CACHE: '' };
  expect(run(['check', folder], { env }).stdout).toContain('"org/base", is not on this disk');

  const repository = writeFolder({ 'refs/main': 'abc123' }, path.join(home, 'hub/models--org--base'));
  writeFolder(BASE, path.join(repository, 'snapshots/abc123'));
  expect(rulesIn(folder, env)).toEqual(['untrained-token']);

  const ofPullRequest = adapterOf('org/base');
  ofPullRequest['adapter_config.json'].revision = 'refs/pr/1';
  writeFolder({ 'refs/refs/pr/1': 'abc123' }, repository);
  expect(rulesIn(writeFolder(ofPullRequest), env)).toEqual(['untrained-token']);
});

test('a SentencePiece model is written with the text files, and a patch says that it cannot hold it', async () => {
  const folder = writeFolder(pieceFolder());
  const holdsName = () => fs.readFileSync(path.join(folder, 'tokenizer.model')).includes('<think>');
  expect((await cli(['add', folder, '<think>', '--diff'])).stderr).toContain('tokenizer.model would change too');
  expect(holdsName()).toBe(false);
  expect((await cliJson(['add', folder, '<think>'])).files).toContain('tokenizer.model');
  expect(holdsName()).toBe(true);
});

test.each([
  [{ HF_HOME: '~/hf' }, 'hf/hub'],
  [{ HF_HUB_CACHE: '${HOME}/models' }, 'models'],
  [{ TRANSFORMERS_CACHE: '~/old' }, 'old'],
])('the cache is found by %o', (settings, cache) => {
  const HOME = scratchFolder();
  writeFolder(BASE, path.join(HOME, cache, 'models--org--base/snapshots/main'));
  const env = { HOME, HF_HOME: '', HF_HUB_CACHE: '', HUGGINGFACE_HUB_CACHE: '', ...settings };
  expect(rulesIn(writeFolder(adapterOf('org/base')), env)).toEqual(['untrained-token']);
});

test('an edit in the cache needs --force, and a link to a read-only blob can be edited twice', async () => {
  const repository = path.join(scratchFolder(), 'models--org--name');
  const blobs = writeFolder(chatFolder(), path.join(repository, 'blobs'));
  const snapshot = path.join(repository, 'snapshots', 'abc');
  fs.mkdirSync(snapshot, { recursive: true });
  for (const name of fs.readdirSync(blobs)) {
    fs.chmodSync(path.join(blobs, name), 0o444);
    fs.symlinkSync(path.join('../../blobs', name), path.join(snapshot, name));
  }
  expect((await cli(['add', snapshot, '<|a|>'])).stderr).toContain('from_pretrained("org/name")');
  for (const token of ['<|a|>', '<|b|>']) expect((await cli(['add', snapshot, token, '--force'])).status).toBe(0);
});

test('a finding on two tokens underlines both, and every advice lists all untrained rows', async () => {
  const folder = writeFolder(withWeights(rows(280, { 263: DECAYED, 264: DECAYED, 272: DECAYED })));
  const [markers] = (await cliJson(['check', folder])).findings;
  expect(markers.related.at(-1)).toMatchObject({ file: markers.file, message: '"<|im_end|>" too.' });
  const [ofRows] = runJson(['check-data', folder, writeData([chat('Hi', 'Ho')])]).findings;
  for (const { message } of [markers, ofRows]) expect(message).toContain('"embed_tokens": [263, 264, 272]');
});
