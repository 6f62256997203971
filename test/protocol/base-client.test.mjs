// A client that has announced nothing, and the order of the protocol's stages.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { ADDED_TOKENS, chatFolder, retyped, TOKENIZER_CONFIG, tokensWith, writeFolder } from '../support/fixtures.mjs';
import { CLI, LspClient } from '../support/lsp-client.mjs';
import { runtime } from '../support/programs.mjs';

let client;
afterEach(() => client?.stop());

async function opened(files, name, options) {
  const file = path.join(writeFolder(files), name);
  client = await LspClient.start(options);
  await client.open(file);
  return file;
}

/** Sends all messages at once and closes the input. A message with a number is a request. */
function exchange(...messages) {
  const input = messages
    .map(([method, id]) =>
      JSON.stringify({
        jsonrpc: '2.0',
        id,
        method,
        params: method === 'initialize' ? { capabilities: {} } : undefined,
      }),
    )
    .map((json) => `Content-Length: ${json.length}\r\n\r\n${json}`)
    .join('');
  const { status, stdout } = spawnSync(runtime().command, [CLI, 'lsp', '--stdio'], {
    input,
    env: runtime().env,
    encoding: 'utf8',
  });
  const answers = stdout
    .split(/Content-Length: \d+\r\n\r\n/)
    .slice(1)
    .map((json) => JSON.parse(json));
  return { status, ...Object.fromEntries(answers.map(({ id, error, result }) => [id, error?.code ?? result])) };
}

test('what came before the end of the input is answered', () => {
  const waiting = Array.from({ length: 50 }, () => ['$/ignored']);
  const whole = exchange(['initialize', 1], ...waiting, ['initialized'], ['shutdown', 2]);
  expect(whole).toMatchObject({ status: 0, 2: null });
});

test('requests out of order are refused, and the exit status tells whether it was shut down', () => {
  const whole = exchange(
    ['workspace/symbol', 1],
    ['initialize', 2],
    ['initialize', 3],
    ['shutdown', 4],
    ['workspace/symbol', 5],
    ['exit'],
  );
  expect(whole).toMatchObject({ status: 0, 1: -32002, 3: -32600, 5: -32600 });
  expect(whole[2].capabilities).toMatchObject({ renameProvider: true, codeActionProvider: true });
  expect([exchange(['initialize', 1], ['exit']).status, exchange(['exit']).status]).toEqual([1, 1]);
});

test('it gets plain text, in which a token keeps its marks, and flat symbols', async () => {
  const file = await opened(chatFolder(tokensWith({ '<|note|>': '<**`[a](b)>' })), TOKENIZER_CONFIG);
  const { contents } = await client.at('hover', file, '<**');
  expect(contents).toEqual({ kind: 'plaintext', value: expect.stringMatching(/^<\*\*`\[a\]\(b\)> · ID 272\n/) });

  const symbols = await client.request('textDocument/documentSymbol', file);
  expect(symbols.filter(({ children, location }) => children || !location)).toEqual([]);
  expect(symbols.map(({ containerName }) => containerName)).toContain('added_tokens_decoder');
});

test('it gets commands for actions, and the edit when it runs one', async () => {
  const edits = [];
  const requests = { 'workspace/applyEdit': ({ edit }) => (edits.push(edit), { applied: true }) };
  const file = await opened(retyped(ADDED_TOKENS, '268', '2688'), ADDED_TOKENS, {
    capabilities: { workspace: { applyEdit: true } },
    requests,
  });
  const [first] = await client.request('textDocument/codeAction', file, {
    range: client.rangeOf(file, '2688'),
    context: { diagnostics: [] },
  });
  expect(first).toEqual({ title: 'Write 268', command: expect.any(String), arguments: expect.any(Array) });

  await client.connection.sendRequest('workspace/executeCommand', first);
  expect(Object.values(edits[0].changes)).toMatchObject([[{ newText: '268' }]]);
});

test("a finding links to its rule's explanation, for a client that shows links", async () => {
  const capabilities = { textDocument: { publishDiagnostics: { codeDescriptionSupport: true } } };
  const file = await opened(retyped(ADDED_TOKENS, '268', '2688'), ADDED_TOKENS, { capabilities });
  const [{ codeDescription }] = await client.diagnostics(file);
  expect(codeDescription.href).toMatch(/^file:.*#id-conflict$/);
  expect(fs.readFileSync(new URL(codeDescription.href), 'utf8')).toContain('### id-conflict');
});

test('a refused progress token costs a large folder nothing', async () => {
  const files = retyped(ADDED_TOKENS, '268', '2688');
  files['tokenizer.json'] = JSON.stringify(files['tokenizer.json']) + ' '.repeat(9 * 2 ** 20);
  const requests = { 'window/workDoneProgress/create': () => Promise.reject(new Error('No.')) };
  const file = await opened(files, ADDED_TOKENS, { capabilities: { window: { workDoneProgress: true } }, requests });
  expect(await client.diagnostics(file)).toHaveLength(1);
});
