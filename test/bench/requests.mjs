// Usage: npm run bench:requests [-- FOLDER]. Prints how long each request keeps the server from answering another.

import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder, TOKENIZER } from '../support/fixtures.mjs';
import { LspClient, uriOf } from '../support/lsp-client.mjs';
import useScratch from '../support/scratch-setup.mjs';
import { generateFolder } from './generate.mjs';

function copy() {
  const folder = scratchFolder();
  if (process.argv[2]) fs.cpSync(process.argv[2], folder, { recursive: true });
  else generateFolder(folder);
  return folder;
}

/** While the request is under way, one that the server does not know is sent again and again. */
async function measure({ connection }, method, params) {
  const start = performance.now();
  let [isDone, longest] = [false, 0];
  const answer = connection.sendRequest(method, params).finally(() => (isDone = true));
  while (!isDone) {
    const asked = performance.now();
    await connection.sendRequest('unknown').catch(() => undefined);
    longest = Math.max(longest, performance.now() - asked);
    await sleep(2);
  }
  await answer;
  return { 'takes (ms)': Math.round(performance.now() - start), 'blocks (ms)': Math.round(longest) };
}

const removeScratch = useScratch();
const client = await LspClient.start({
  initializationOptions: { ownClient: true, storage: scratchFolder() },
  requests: { 'workspace/applyEdit': () => ({ applied: true }) },
});
try {
  const [file, old] = [path.join(copy(), TOKENIZER), copy()];
  await client.open(file);
  await client.diagnostics(file);

  const [uri, range] = [uriOf(file), client.rangeOf(file, '<unused100>')];
  const page = { filter: 'all', start: 0, count: 100 };
  const requests = [
    ['tokenizerLens/overview'],
    ['tokenizerLens/tokens', { ...page, query: 'a' }],
    ['tokenizerLens/play', { input: { text: 'Hello', addSpecialTokens: true, target: 'v5' } }],
    ['tokenizerLens/compare', { old: uriOf(old) }],
    ['tokenizerLens/edit', { request: { kind: 'add', tokens: ['<x>'] } }],
    ['textDocument/rename', { position: range.start, newName: '<y>' }],
    ['textDocument/codeAction', { range, context: { diagnostics: [] } }],
    ['textDocument/documentSymbol'],
    ['textDocument/foldingRange'],
    ['textDocument/formatting', { options: { tabSize: 2, insertSpaces: true } }],
  ];
  const rows = {};
  for (const [method, params] of requests)
    rows[method] = await measure(client, method, { uri, textDocument: { uri }, ...params });
  console.table(rows);
} finally {
  client.stop();
  removeScratch();
}
