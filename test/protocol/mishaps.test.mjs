import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { run } from '../support/cli.mjs';
import {
  ADDED_TOKENS,
  chatFolder,
  readFolder,
  retyped,
  scratchFolder,
  TOKENIZER_CONFIG,
  writeFolder,
} from '../support/fixtures.mjs';
import { CLI, LspClient } from '../support/lsp-client.mjs';
import { beforeFs, killingChildren } from '../support/mishaps.mjs';
import { BAD_PATTERN } from '../support/variations.mjs';

const FAULTY = retyped(ADDED_TOKENS, '272', '272,');
const some = (diagnostics) => diagnostics.length > 0;
let client;

afterEach(() => client.stop());

const startWith = async (nodeFlags, options) =>
  (client = await LspClient.start({ args: [...nodeFlags, CLI, 'lsp', '--stdio'], ...options }));

test('a failure of the library is said, and the next keystroke asks again', async () => {
  const folder = writeFolder(BAD_PATTERN);
  const file = path.join(folder, TOKENIZER_CONFIG);
  await startWith(killingChildren('trial', 'calls <= 2'));
  await client.open(file);
  const summary = await client.connection.sendRequest('tokenizerLens/summary', { uri: `file://${file}` });
  expect(summary.unchecked[0]).toContain('SIGKILL');
  await client.replace(file, '{', '{ ');
  expect(await client.diagnostics(path.join(folder, 'tokenizer.json'), some)).toMatchObject([
    { code: 'invalid-value' },
  ]);
});

test('a check of the workspace that is killed is run again', async () => {
  const root = writeFolder(FAULTY);
  await startWith(killingChildren('survey', 'calls === 1'), { root });
  expect(await client.diagnostics(path.join(root, ADDED_TOKENS), some)).toHaveLength(1);
});

test('one that is killed twice says so', async () => {
  await startWith(killingChildren('survey', 'true'), { root: writeFolder(FAULTY) });
  const { params } = await client.until(() => client.messages.find(({ method }) => method === 'window/showMessage'));
  expect(params.message).toMatch(/check of the workspace stopped.*SIGKILL/);
});

test("a file's findings are published under one URI, however the editor spells it", async () => {
  const root = writeFolder(FAULTY, scratchFolder('lr=1e-4'));
  const file = path.join(root, ADDED_TOKENS);
  await startWith([], { root });
  await client.diagnostics(file, some);
  await client.open(file);
  await client.diagnostics(file);
  await client.at('hover', file, '272');
  expect(client.history.at(-1)).toMatchObject({ uri: expect.stringContaining('lr=1e-4'), diagnostics: [{}] });
});

test('half an edit is underlined, and its second fix takes it back', async () => {
  const folder = writeFolder(chatFolder());
  const before = readFolder(folder);
  const nodeFlags = beforeFs(['renameSync'], "if (calls === 3) process.kill(process.pid, 'SIGKILL')");
  run(['rename', folder, '<|im_end|>', '<|eot|>'], { nodeFlags });

  const file = path.join(folder, 'config.json');
  await startWith([]);
  await client.open(file);
  const [faulty, { diagnostics }] = await client.until(() =>
    [...client.published].find(([, list]) => some(list.diagnostics)),
  );
  const actions = await client.request('textDocument/codeAction', faulty, {
    range: diagnostics[0].range,
    context: { diagnostics },
  });
  expect(actions.map(({ title }) => title)).toEqual(['Finish the edit', 'Take the edit back']);
  await client.connection.sendRequest('workspace/executeCommand', actions[1]);
  expect(readFolder(folder)).toEqual(before);
  await client.diagnostics(faulty, (list) => list.length === 0);
});
