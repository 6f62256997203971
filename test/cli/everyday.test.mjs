// Edits as people make them: at once, interrupted, from lists and through pipes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/command.mjs';
import {
  ADDED_TOKENS,
  CHATML,
  chatFolder,
  JINJA,
  readFolder,
  retyped,
  TOKENIZER_CONFIG,
  TOKENIZER,
  writeFolder,
} from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';

const start = (args, nodeFlags = []) => spawn(process.execPath, [...nodeFlags, CLI, ...args]);
const statusOf = async (child) => (await once(child, 'close'))[0];

test('edits that run at once all land, each in its own slot', async () => {
  const [folder, names] = [writeFolder(chatFolder()), ['<|a|>', '<|b|>', '<|c|>']];
  expect(await Promise.all(names.map((name) => statusOf(start(['add', folder, name]))))).toEqual([0, 0, 0]);
  const files = readFolder(folder);
  expect(names.map((name) => JSON.parse(files[ADDED_TOKENS])[name]).sort()).toEqual([266, 267, 268]);
  expect([Object.keys(files), (await cli(['check', folder])).status]).toEqual([Object.keys(chatFolder()).sort(), 0]);
});

test.each(['writeFileSync', 'renameSync'])('Ctrl-C during %s leaves the whole edit and nothing else', async (step) => {
  const folder = writeFolder(chatFolder());
  const before = JSON.stringify(readFolder(folder));
  const interrupt = `import fs from 'node:fs'; const real = fs.${step}; fs.${step} = (...args) => (real(...args), process.kill(process.pid, 'SIGINT'));`;
  // On a busy machine the signal overtakes whatever is removed in the background.
  const slowDisk = 'const { rmdir } = fs; fs.rmdir = (...args) => setTimeout(rmdir, 200, ...args);';
  await statusOf(
    start(['rename', folder, '<|im_end|>', '<|eot|>'], ['--import', `data:text/javascript,${interrupt}${slowDisk}`]),
  );
  expect(JSON.stringify(readFolder(folder))).toBe(before.replaceAll('<|im_end|>', '<|eot|>'));
});

test('what a killed command left is cleared by the next', async () => {
  const folder = writeFolder({
    ...chatFolder(),
    [`.${TOKENIZER}.7.new`]: 'x',
    [`.${TOKENIZER}.7.old`]: 'x',
    '.notes.7.new': 'mine',
  });
  fs.mkdirSync(path.join(folder, '.tokenizer-lens.lock'));
  for (const name of fs.readdirSync(folder)) fs.utimesSync(path.join(folder, name), 0, 0);
  expect((await cli(['add', folder, '<|a|>'])).status).toBe(0);
  expect(fs.readdirSync(folder).filter((name) => name.startsWith('.'))).toEqual(['.notes.7.new']);
});

test.runIf(process.getuid?.() === 0)('root leaves the files to their owner', async () => {
  const folder = writeFolder(chatFolder());
  fs.chownSync(path.join(folder, ADDED_TOKENS), 1234, 1235);
  await cli(['add', folder, '<|a|>']);
  expect(fs.statSync(path.join(folder, ADDED_TOKENS))).toMatchObject({ uid: 1234, gid: 1235 });
});

test('encode waits for a pipe that is slow to fill', async () => {
  const tellOfReading = "process.stdin.once('newListener', () => console.error('reading'))";
  const child = start(['encode', writeFolder(chatFolder())], ['--import', `data:text/javascript,${tellOfReading}`]);
  await once(child.stderr, 'data');
  child.stdin.end('user');
  expect(String((await once(child.stdout, 'data'))[0])).toMatch(/^261/);
});

test('encode answers each line of a file, also one that fails', async () => {
  const cwd = writeFolder(chatFolder());
  await cli(['mark-replies', '.'], { cwd });
  const input = '{"text": "user"}\r\n\r\n{"messages": [{"role": "assistant", "content": "😀"}]}\r\n{"messages": 1}\r\n';
  const { status, stdout } = await cli(['encode', '.', '--jsonl', '-', '--format', 'json'], { cwd, input });
  const [text, chat, broken] = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([status, text.ids, chat.trained, chat.mask.join(''), broken]).toEqual([
    1,
    [261],
    [[22, 34]],
    '00000000000111111',
    { error: expect.any(String) },
  ]);
});

test('repeats at the end of a vocabulary are removed', async () => {
  const folder = writeFolder(retyped(TOKENIZER, '"user": 261', '"user": 261,\n      "user": 261,\n      "user": 261'));
  expect((await cli(['fix', folder, '--unsafe'])).status).toBe(0);
  expect(readFolder(folder)).toEqual(readFolder(writeFolder(chatFolder())));
});

test('a list of tokens is added, summed up, and skipped the second time', async () => {
  const folder = writeFolder(chatFolder());
  const input = `${[...'abcdefghijkl'].map((letter) => `<|${letter}|>\r\n`).join('')}\r\n<|im_end|>\r\n`;
  const args = ['add', folder, '--from', '-', '--skip-existing', '--append'];
  expect((await cli(args, { input })).stdout).toMatch(
    /7 more tokens get the next IDs, up to 284[^]*has "<\|im_end\|>" already/,
  );
  expect((await cli(args, { input })).stdout).toContain('Nothing changed.');
});

test('an edit tells in JSON what changed', async () => {
  const { written, files, tokens } = await cliJson(['add', writeFolder(chatFolder()), '<|tool|>']);
  expect([written, files.sort()]).toEqual([true, [ADDED_TOKENS, TOKENIZER, TOKENIZER_CONFIG]]);
  expect(tokens).toMatchObject([
    { id: 266, content: '<|tool|>', previous: '<|reserved_0|>', flags: { special: true } },
  ]);
});

test('add warns of a special word and of white space at an edge', async () => {
  const { stdout } = await cli(['add', writeFolder(chatFolder()), 'hello', '<|a|> ']);
  expect(stdout).toMatch(/^Decoding will drop "hello"[^]*edge of "<\|a\|> "/);
});

test('removing the last appended token takes it out', async () => {
  const folder = writeFolder(chatFolder());
  const before = readFolder(folder);
  await cli(['add', folder, '<|a|>', '<|b|>', '--append']);
  await cli(['remove', folder, '<|a|>', '<|b|>']);
  expect(readFolder(folder)).toEqual(before);
});

test('set-template takes the template out of a JSON file', async () => {
  const folder = writeFolder(chatFolder());
  const source = CHATML.replace('message.content', 'message.content | trim');
  await cli(['set-template', folder, '-'], { input: JSON.stringify({ chat_template: source }) });
  expect(readFolder(folder)[JINJA]).toBe(source);
  expect((await cli(['set-template', folder, '-'], { input: '{"a": 1}' })).stderr).toContain(
    'without a default chat_template',
  );
});
