// Edits by hand, and the commands of a tokenizer's author.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import {
  ADDED_TOKENS,
  CHATML,
  chatFolder,
  JINJA,
  MODEL_CONFIG,
  readFolder,
  reserved,
  retyped,
  scratchFolder,
  textOf,
  TOKENIZER,
  TOKENIZER_CONFIG,
  TOKENS,
  without,
  writeFolder,
} from '../support/fixtures.mjs';
import { committed, git } from '../support/git.mjs';
import { folderWith, SOUND } from '../support/variations.mjs';

const idsIn = async (folder) =>
  Object.fromEntries((await cliJson(['tokens', folder])).tokens.map(({ content, id }) => [content, id]));
const textIn = (folder, name) => fs.readFileSync(path.join(folder, name), 'utf8');

/** The first entry has a placeholder's ID: a typo for 100, or a claim. */
const TABLE = { [ADDED_TOKENS]: { '<|start|>': 100, '<|end|>': 101, '<|reserved_0|>': 102, '<|reserved_1|>': 103 } };
const MISTYPED = retyped(ADDED_TOKENS, '100', '102', TABLE);
const isMended = (folder) => textIn(folder, ADDED_TOKENS) === textOf(TABLE[ADDED_TOKENS]);

describe('the earlier tokens', () => {
  test("are git's HEAD, also in a shallow clone", async () => {
    const clone = scratchFolder();
    git(clone, 'clone', '--depth', '1', `file://${committed(TABLE)}`, '.');
    expect((await cli(['fix', '--unsafe', writeFolder(MISTYPED, clone)])).status).toBe(0);
    expect(isMended(clone)).toBe(true);
  });

  test('are those of --since, as a revision or a folder', async () => {
    const folder = writeFolder(MISTYPED, committed(TABLE));
    git(folder, 'commit', '-am', 'Typo');
    for (const since of ['HEAD~', writeFolder(TABLE)]) {
      expect((await cli(['fix', '--unsafe', '--since', since, writeFolder(MISTYPED, folder)])).status).toBe(0);
      expect(isMended(folder)).toBe(true);
    }
    for (const since of ['HEAD', 'no-such-branch'])
      expect(await cli(['check', '--since', since, folder])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('--since'),
      });
  });

  test.each([
    ['no repository', () => [writeFolder(MISTYPED)]],
    ['an empty repository', (folder = writeFolder(MISTYPED)) => (git(folder, 'init'), [folder])],
    ['no git', () => [writeFolder(MISTYPED, committed(TABLE)), { PATH: scratchFolder() }]],
  ])('are none with %s, and then no fix is taken', (_, make) => {
    const [folder, env] = make();
    expect(run(['fix', '--unsafe', folder], { env })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('[duplicate-id]'),
    });
    expect(textIn(folder, ADDED_TOKENS)).toBe(MISTYPED[ADDED_TOKENS]);
  });
});

test('two branches that claim one placeholder are a conflict, and after "Accept Both" the later takes the next', async () => {
  const folder = committed(SOUND);
  git(folder, 'checkout', '-b', 'think');
  git(writeFolder(folderWith({ '<|reserved_0|>': '<|think|>' }), folder), 'commit', '-am', 'Think');
  git(folder, 'checkout', '-');
  git(writeFolder(folderWith({ '<|reserved_0|>': '<|tool|>' }), folder), 'commit', '-am', 'Tool');
  expect(() => git(folder, 'merge', 'think')).toThrow();
  expect((await cliJson(['check', folder])).findings.map(({ rule }) => rule)).toEqual(Array(3).fill('merge-conflict'));

  for (const name of [TOKENIZER, TOKENIZER_CONFIG, ADDED_TOKENS])
    writeFolder({ [name]: textIn(folder, name).replace(/^(<{7}|={7}|>{7}).*\n/gm, '') }, folder);
  expect((await cli(['fix', '--unsafe', folder])).status).toBe(0);
  expect(await idsIn(folder)).toMatchObject({ '<|tool|>': 266, '<|think|>': 267, '<|note|>': 272 });
});

describe('reserve', () => {
  test.each([
    [['--count', '2'], reserved(6, 7)],
    [['--fill'], reserved(6, 7, 8, 9, 10, 11, 12)],
    [
      ['--multiple-of', '4', '--name', '<unused8>'],
      ['<unused8>', '<unused9>', '<unused10>'],
    ],
  ])('%s', async (flags, names) => {
    const folder = writeFolder(SOUND);
    expect((await cli(['reserve', folder, ...flags])).status).toBe(0);
    expect(readFolder(folder)).toEqual(readFolder(writeFolder(chatFolder([...TOKENS, ...names]))));
  });

  test.each([
    [['--count', '8'], '--append'],
    [['--count', '1', '--name', '<|tool_1|>'], 'would not be known as a placeholder'],
    [['--count', '1', '--name', '<|reserved_3|>'], '<|reserved_3|>'],
    [[], 'Say how many'],
  ])('refuses %s', async (flags, reason) => {
    const folder = writeFolder(SOUND);
    expect(await cli(['reserve', folder, ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
    expect(readFolder(folder)).toEqual(readFolder(writeFolder(SOUND)));
  });

  test('is taken back by remove, from the end', async () => {
    const folder = writeFolder(without(SOUND, MODEL_CONFIG));
    await cli(['reserve', folder, '--count', '2']);
    expect(['6', '7', '6'].map((number) => run(['remove', folder, `<|reserved_${number}|>`]).status)).toEqual([
      2, 0, 0,
    ]);
    expect(readFolder(folder)).toEqual(readFolder(writeFolder(without(SOUND, MODEL_CONFIG))));
  });
});

describe("another model's tokens", () => {
  const donor = () =>
    writeFolder({
      ...chatFolder([...TOKENS, ['<tool_call>', { special: false }], ['<|idle|>', { lstrip: true }]]),
      [JINJA]: `{% if tools %}<tool_call>{% endif %}${CHATML}`,
    });

  test('are added with their flags', async () => {
    const folder = writeFolder(SOUND);
    expect((await cli(['add', folder, '--from', donor()])).status).toBe(0);
    expect((await cliJson(['tokens', folder])).tokens.filter(({ id }) => id === 266 || id === 267)).toMatchObject([
      { content: '<tool_call>', special: false },
      { content: '<|idle|>', special: true, lstrip: true },
    ]);
  });

  test('are offered after its template is set, as far as that prints them', async () => {
    const folder = writeFolder(SOUND);
    const command = /run: tokenizer-lens (.*)/.exec((await cli(['set-template', folder, donor()])).stdout)[1];
    expect((await cli(command.split(' '))).status).toBe(0);
    expect(Object.keys(await idsIn(folder)).filter((content) => !TOKENS.includes(content))).toEqual(['<tool_call>']);
  });
});
