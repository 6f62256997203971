import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, test } from 'vitest';
import { JINJA, scratchFolder, writeFolder } from '../support/fixtures.mjs';
import { LspClient, uriOf } from '../support/lsp-client.mjs';
import { chat, jsonl, markedFolder, writeData } from '../support/rows.mjs';

const ROWS = [chat('Hi', 'Hello'), chat('Hi', ''), chat('Hi', 'x'.repeat(70))];
const CONFIGURATION = '.tokenizer-lens.json';
const codes = (diagnostics) => diagnostics.map(({ code, range }) => `${code} ${range.start.line + 1}`).sort();
let client;
afterEach(() => client.stop());

async function start(options, datasets = [{ files: 'train.*', model: 'model', maxLength: 64, assistantOnly: true }]) {
  const root = writeFolder({ [CONFIGURATION]: { datasets } }, scratchFolder('project'));
  const model = writeFolder(markedFolder(), path.join(root, 'model'));
  client = await LspClient.start({ root, ...options });
  return { root, model, file: writeData(ROWS, 'train.jsonl', root) };
}

test('a configured file is underlined as it is typed, and no other', async () => {
  const { root, file } = await start();
  const other = writeData(ROWS, 'log.jsonl', root);
  await client.open(other);
  await client.open(file);
  expect(codes(await client.diagnostics(file))).toEqual(['empty-reply 2', 'reply-cut 3']);
  await client.replace(file, '""', '"Hey"');
  expect(codes(await client.diagnostics(file))).toEqual(['reply-cut 3']);
  expect((await client.at('hover', file, 'Hey')).contents.value).toMatch(/^Row 2: \d+ tokens, 4 of them trained/);
  expect(client.published.has(other)).toBe(false);
  await client.close(file);
  await client.diagnostics(file, (all) => all.length === 0);
});

test('an unsaved change to the template or the settings checks the rows again', async () => {
  const { root, model, file } = await start();
  const [template, configuration] = [path.join(model, JINJA), path.join(root, CONFIGURATION)];
  for (const opened of [file, template, configuration]) await client.open(opened);
  await client.diagnostics(file, (all) => all.length === 2);
  await client.replace(configuration, '64', '640');
  expect(codes(await client.diagnostics(file, (all) => all.length === 1))).toEqual(['empty-reply 2']);
  await client.replace(template, '{% else %}{{ message.content + ', '{% else %}{{ ');
  expect(codes(await client.diagnostics(file, (all) => all.length > 1))).toContain('row-text-lost 1');
});

test('a model that is not there is said, on the first line', async () => {
  const { file } = await start({}, [{ files: '*.jsonl', model: 'gone' }]);
  await client.open(file);
  expect(await client.diagnostics(file)).toMatchObject([{ message: expect.stringMatching(/not checked.*gone/) }]);
});

test('a file that the editor does not hold is checked from disk, and can be cancelled', async () => {
  // On a busy machine even the small file lasts long enough to show progress.
  let isCancelling = false;
  const cancel = (token) => client.connection.sendNotification('window/workDoneProgress/cancel', { token });
  const { root, model } = await start({
    capabilities: { window: { workDoneProgress: true } },
    requests: { 'window/workDoneProgress/create': ({ token }) => void (isCancelling && setImmediate(cancel, token)) },
  });
  const ask = (file) =>
    client.connection.sendRequest('tokenizerLens/checkData', {
      uri: uriOf(file),
      model: uriOf(model),
      maxLength: 64,
      keep: false,
    });
  const zipped = writeData(gzipSync(jsonl(ROWS)), 'other.jsonl.gz', root);
  await ask(zipped);
  expect(codes(await client.diagnostics(zipped))).toEqual(['empty-reply 2', 'reply-cut 3']);

  const large = writeData(jsonl(ROWS).repeat(20_000), 'large.jsonl', root);
  isCancelling = true;
  await ask(large);
  expect(await client.diagnostics(large)).toMatchObject([{ message: expect.stringContaining('cancelled') }]);
  expect(fs.readFileSync(large, 'utf8')).toBe(jsonl(ROWS).repeat(20_000));
});

test('a folder with no tokenizer is not kept, and a deleted file loses its findings', async () => {
  const { root, model } = await start({ capabilities: { workspace: { applyEdit: true } } }, []);
  const file = writeData(ROWS, 'other.jsonl', root);
  const ask = (folder, keep) =>
    client.connection.sendRequest('tokenizerLens/checkData', { uri: uriOf(file), model: uriOf(folder), keep });
  fs.rmSync(path.join(root, CONFIGURATION));
  await ask(scratchFolder('empty'), true);
  expect(fs.existsSync(path.join(root, CONFIGURATION))).toBe(false);

  await ask(model, false);
  await client.diagnostics(file, (all) => codes(all).includes('empty-reply 2'));
  fs.rmSync(file);
  await client.connection.sendNotification('workspace/didChangeWatchedFiles', {
    changes: [{ uri: uriOf(file), type: 3 }],
  });
  await client.diagnostics(file, (all) => all.length === 0);
});
