import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { ADDED_TOKENS, chatFolder, retyped, scratchFolder, textOf, writeFolder } from '../support/fixtures.mjs';
import { LspClient, uriOf } from '../support/lsp-client.mjs';

const FAULTY = retyped(ADDED_TOKENS, '272', '272,');
const WATCHING = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
const some = (diagnostics) => diagnostics.length > 0;
const none = (diagnostics) => diagnostics.length === 0;
let client;

afterEach(() => client.stop());

async function workspaceWithFault(options) {
  const root = scratchFolder();
  writeFolder(chatFolder(), path.join(root, 'sound'));
  const file = path.join(writeFolder(FAULTY, path.join(root, 'runs', 'faulty')), ADDED_TOKENS);
  client = await LspClient.start({ root, ...options });
  return { root, file };
}

const tellChange = (file, type) =>
  client.connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri: uriOf(file), type }] });

test('a fault is found with no file open, and comes back when an unsaved mend is dropped', async () => {
  const { file } = await workspaceWithFault();
  expect(await client.diagnostics(file, some)).toMatchObject([{ code: 'json-syntax' }]);
  await client.open(file, { text: textOf(chatFolder()[ADDED_TOKENS]) });
  await client.diagnostics(file, none);
  await client.close(file);
  expect(await client.diagnostics(file, some)).toHaveLength(1);
});

test("the client's watchers tell of a folder that goes, and of one that comes", async () => {
  const { root, file } = await workspaceWithFault({ capabilities: WATCHING });
  await client.diagnostics(file, some);
  fs.renameSync(path.join(root, 'runs'), path.join(root, 'moved'));
  await tellChange(path.join(root, 'runs'), 3);
  await tellChange(path.join(root, 'moved'), 1);
  await client.diagnostics(file, none);
  expect(await client.diagnostics(path.join(root, 'moved', 'faulty', ADDED_TOKENS), some)).toHaveLength(1);
});

test('with the setting off, only the command checks the workspace', async () => {
  const requests = { 'workspace/configuration': () => [{ checkWorkspace: false }] };
  const { root, file } = await workspaceWithFault({ capabilities: { workspace: { configuration: true } }, requests });
  const sound = path.join(root, 'sound', ADDED_TOKENS);
  await client.open(sound);
  await client.diagnostics(sound);
  expect(client.published.has(file)).toBe(false);
  await client.connection.sendRequest('workspace/executeCommand', { command: 'tokenizerLens.checkFolders' });
  expect([client.published.get(file).diagnostics.length, client.messages.at(-1).params.message]).toEqual([
    1,
    '1 error in 2 folders.',
  ]);
});

test('without watchers, a folder that is deleted and made again at once is still followed', async () => {
  client = await LspClient.start();
  const folder = writeFolder(chatFolder());
  const [open, other] = [path.join(folder, 'special_tokens_map.json'), path.join(folder, ADDED_TOKENS)];
  await client.open(open);
  await client.diagnostics(open);
  fs.rmSync(folder, { recursive: true });
  writeFolder(FAULTY, folder);
  await client.diagnostics(other, some);
  writeFolder(chatFolder(), folder);
  expect(await client.diagnostics(other, none)).toEqual([]);
});
