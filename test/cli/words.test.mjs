// Adding words, and naming models as users do.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run, runJson } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import { chatFolder, JINJA, readFolder, scratchFolder, tokensWith, writeFolder } from '../support/fixtures.mjs';
import { DECAYED, rows, withWeights } from '../support/weights.mjs';

test('add says first that words are dropped in decoding, and the command that it names mends that', async () => {
  const cwd = writeFolder({ ...chatFolder(), 'words.txt': 'th\nwren\n' });
  const lines = (await cli(['add', '.', '--from', 'words.txt'], { cwd })).stdout.split('\n');
  expect(lines[0]).toContain('Decoding will drop "th" and "wren"');
  const command = lines.find((line) => line.includes('run: ')).split('tokenizer-lens ')[1];
  expect((await cli(command.split(' '), { cwd })).status).toBe(0);
  expect(
    (await cliJson(['tokens', cwd])).tokens.filter(({ special }) => !special).map(({ content }) => content),
  ).toEqual(['th', 'wren']);
});

test('--diff tells what a word does to texts, and --leading-space saves the lone space', async () => {
  const lengthAfter = async (...flags) => {
    const folder = writeFolder(chatFolder());
    await cli(['add', folder, 'wren', '--no-special', ...flags]);
    return (await cliJson(['encode', folder, 'a wren'])).ids.length;
  };
  const { stderr } = await cli(['add', writeFolder(chatFolder()), 'th', '--no-special', '--diff']);
  expect(stderr).toMatch(/" th" becomes " " and "th".*"the" into "th" and "e"[^]*--leading-space/);
  expect([await lengthAfter(), await lengthAfter('--leading-space')]).toEqual([3, 2]);
});

test('a refusal says how many fit, and names the first that does not', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `<w${String.fromCharCode(97 + index)}>`);
  expect((await cli(['add', writeFolder(chatFolder()), ...names])).stderr).toMatch(
    /Only 13 of the 20 tokens fit.*"<wn>"/,
  );
});

test("each add's advice covers the tokens of the one before, and no pad token", async () => {
  const folder = writeFolder(withWeights(rows(280, { 265: DECAYED, 266: DECAYED, 267: DECAYED, 268: DECAYED })));
  await cli(['add', folder, '<|one|>']);
  expect((await cli(['add', folder, '<|two|>', '[PAD]'])).stdout).toMatch(/trainable_token_indices=\D*\[266, 267\]/);
});

test('a model that is only read may be named as in the Hugging Face cache', () => {
  const HF_HUB_CACHE = writeFolder({ 'models--acme--tiny/refs/main': 'abc' }, scratchFolder('hub'));
  writeFolder(
    { ...chatFolder(), [JINJA]: '{{ messages[0].content }}' },
    path.join(HF_HUB_CACHE, 'models--acme--tiny/snapshots/abc'),
  );
  const options = { env: { HF_HUB_CACHE } };
  const folder = writeFolder(chatFolder());
  expect(runJson(['encode', 'acme/tiny', 'user'], options).ids).toEqual([261]);
  expect(run(['add', 'acme/tiny', '<|x|>'], options).status).toBe(2);
  expect(run(['set-template', folder, 'acme/tiny'], options).status).toBe(0);
  expect(readFolder(folder)[JINJA]).toBe('{{ messages[0].content }}');
  expect(runJson(['diff', 'acme/tiny', folder], options).verdict).toBe('same');
});

test("diff takes git's REV:PATH", async () => {
  const root = scratchFolder('repository');
  const cwd = writeFolder(chatFolder(), path.join(root, 'model'));
  for (const args of ['init -q', 'add .', '-c user.name=a -c user.email=a@example.com commit -qm first'])
    execFileSync('git', args.split(' '), { cwd: root });
  writeFolder(chatFolder(tokensWith({ '<|note|>': '<|memo|>' })), cwd);
  for (const old of ['HEAD:model', 'HEAD:./', 'HEAD:model/tokenizer.json'])
    expect((await cliJson(['diff', old, '.'], { cwd })).renamed).toEqual([
      { id: 272, old: '<|note|>', new: '<|memo|>' },
    ]);
  expect(await cli(['diff', 'HEAD:gone', '.'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('git says'),
  });
  expect(fs.readdirSync(cwd).sort()).toEqual(Object.keys(chatFolder()).sort());
});

test('encode shows the text that a token stands for', async () => {
  expect((await cli(['encode', writeFolder(chatFolder()), ' theК'])).stdout).toMatch(
    /" the" +spelt "Ġthe"\n\d+ +part of "К"/,
  );
});
