// The command and the server on Windows' own Node.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { run, runJson } from '../support/cli.mjs';
import {
  ADDED_TOKENS,
  chatFolder,
  readFolder,
  retyped,
  scratchFolder,
  TOKENIZER_CONFIG,
  textOf,
  tokensWith,
  writeFolder,
} from '../support/fixtures.mjs';
import { applyTextEdits, CLI, LspClient } from '../support/lsp-client.mjs';

const RENAME = ['<|im_end|>', '<|eot|>'];
const SLIP = retyped(ADDED_TOKENS, '268', '2688');

const withCrlf = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [name, textOf(content).replaceAll('\n', '\r\n')]));
const modelOf = (files) => writeFolder(withCrlf(files), scratchFolder('my modèl'));
const renamed = (files) => JSON.parse(JSON.stringify(files).replaceAll(...RENAME));

test('this is Windows, and its folders are on a drive', () => assert.match(scratchFolder(), /^[A-Z]:\\/));

test('check finds a folder by a path with backslashes, and gives code hosts forward slashes', () => {
  const cwd = scratchFolder();
  writeFolder(withCrlf(SLIP), path.join(cwd, 'runs', 'a'));
  const [{ rule, file, line }] = runJson(['check', '.\\runs\\'], { cwd }).findings;
  assert.deepEqual([rule, file, line], ['id-conflict', `runs\\a\\${ADDED_TOKENS}`, 8]);
  assert.match(run(['check', '--format', 'github'], { cwd, env: { GITHUB_WORKSPACE: cwd } }).stdout, /file=runs\/a\//);
});

test('an edit and a fix keep CRLF, and leave no other file', () => {
  const folder = modelOf(SLIP);
  assert.equal(run(['fix', folder, '--unsafe']).status, 0);
  assert.equal(run(['rename', folder, ...RENAME]).status, 0);
  assert.deepEqual(readFolder(folder), renamed(withCrlf(chatFolder())));
});

test('a file that another program holds is replaced once it lets go', async () => {
  const folder = modelOf(chatFolder());
  const held = fs.openSync(path.join(folder, TOKENIZER_CONFIG), 'r');
  const tellFailure = `import fs from 'node:fs'; const real = fs.renameSync;
    fs.renameSync = (...args) => { try { real(...args); } catch (error) { fs.writeSync(2, error.code); throw error; } };`;
  const child = spawn(process.execPath, [
    '--import',
    `data:text/javascript,${tellFailure}`,
    CLI,
    'rename',
    folder,
    ...RENAME,
  ]);
  const closed = once(child, 'close');
  const [failure] = await Promise.race([once(child.stderr, 'data'), closed]);
  fs.closeSync(held);
  assert.match(String(failure), /^E(PERM|BUSY|ACCES)/);
  assert.equal((await closed)[0], 0);
  assert.deepEqual(readFolder(folder), renamed(withCrlf(chatFolder())));
});

test('a file that stays held is named, and nothing is changed', () => {
  const folder = modelOf(chatFolder());
  const held = fs.openSync(path.join(folder, TOKENIZER_CONFIG), 'r');
  const { status, stderr } = run(['rename', folder, ...RENAME]);
  fs.closeSync(held);
  assert.deepEqual([status, readFolder(folder)], [2, withCrlf(chatFolder())]);
  assert.match(stderr, /tokenizer_config.json: another program holds it/);
});

test('the server takes C: and c%3A for one drive, and its fix keeps CRLF', async (context) => {
  const folder = modelOf(chatFolder(tokensWith({ '<|reserved_2|>': '<|reserved_20|>' })));
  const file = path.join(folder, TOKENIZER_CONFIG);
  const capabilities = {
    textDocument: { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } } },
  };
  const client = await LspClient.start({ root: folder, capabilities });
  context.after(() => client.stop());

  // The check of the workspace says c%3A, and this client says C:.
  const lowerCase = (await client.until(() => [...client.published.keys()][0])).slice(0, 2);
  assert.match(lowerCase, /^[a-z]:$/);
  await client.open(file);
  const [{ code, range }] = await client.diagnostics(file);
  assert.equal(code, 'placeholder-numbering');
  assert.match((await client.at('hover', file, 'reserved_20')).contents.value, /ID 268/);

  const [{ edit }] = await client.request('textDocument/codeAction', file, { range, context: { diagnostics: [] } });
  const texts = Object.entries(edit.changes).map(([uri, edits]) => {
    const name = path.posix.basename(uri);
    return [name, applyTextEdits(readFolder(folder)[name], edits)];
  });
  assert.deepEqual({ ...readFolder(folder), ...Object.fromEntries(texts) }, withCrlf(chatFolder()));
  const lastOfFile = client.history.findLast(({ uri }) => uri.endsWith(TOKENIZER_CONFIG));
  assert.equal(lastOfFile.diagnostics.length, 1);
});
