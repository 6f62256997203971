// The fixes that an editor is offered after an edit by hand.
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { ADDED_TOKENS, retyped, writeFolder } from '../support/fixtures.mjs';
import { LspClient } from '../support/lsp-client.mjs';

const capabilities = {
  textDocument: { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } } },
};
const TABLE = { [ADDED_TOKENS]: { '<|start|>': 100, '<|end|>': 101, '<|reserved_0|>': 102, '<|reserved_1|>': 103 } };

let client;
afterEach(() => client.stop());

async function open(files) {
  client = await LspClient.start({ capabilities });
  const file = path.join(writeFolder(files), ADDED_TOKENS);
  await client.open(file);
  await client.diagnostics(file);
  return file;
}

const actionsAt = (file, needle) =>
  client.request('textDocument/codeAction', file, {
    range: client.rangeOf(file, needle),
    context: { diagnostics: [] },
  });

test('what was last sound on disk tells a typo from a claim', async () => {
  const file = await open(TABLE);
  await client.replace(file, '100', '102');
  const diagnostics = await client.diagnostics(file, (all) => all.length > 0);
  expect(diagnostics.map(({ range }) => range.start.line)).toEqual([1]);
  expect((await actionsAt(file, '102'))[0]).toMatchObject({ title: 'Write 100', isPreferred: true });
});

test("with nothing earlier, no fix is preferred, and that for the cursor's line comes first", async () => {
  const file = await open({ [ADDED_TOKENS]: { '<|a|>': 100, '<|b|>': 101, '<|tool|>': 101 } });
  for (const name of ['<|b|>', '<|tool|>']) {
    const actions = await actionsAt(file, `"${name}": 101`);
    expect(actions[0].title).toContain(name);
    expect(actions.filter(({ isPreferred }) => isPreferred)).toEqual([]);
  }
});

test('a lost quote is put back, and a syntax error cannot be ignored', async () => {
  const file = await open(retyped(ADDED_TOKENS, '"<|end|>"', '"<|end|>', TABLE));
  expect((await actionsAt(file, '<|end|>')).map(({ title }) => title)).toEqual(['Put the quote back']);
});

test('a fix that is offered before a change on disk is reported can be taken', async () => {
  const workspace = { applyEdit: true, didChangeWatchedFiles: { dynamicRegistration: true } };
  const folder = writeFolder({ ...TABLE, 'config.json': {} });
  const edits = [];
  const applyEdit = ({ edit }) => ({ applied: edits.push(edit) > 0 });
  client = await LspClient.start({
    root: folder,
    capabilities: { workspace },
    requests: { 'workspace/applyEdit': applyEdit },
  });
  const file = path.join(folder, ADDED_TOKENS);
  await client.open(file);
  await client.diagnostics(file);
  await client.replace(file, '100', '102');
  await client.diagnostics(file, (all) => all.length > 0);

  fs.writeFileSync(path.join(folder, 'config.json'), '{ }');
  const [fix] = await actionsAt(file, '102');
  await client.connection.sendRequest('workspace/executeCommand', fix);
  expect(JSON.stringify(edits)).toContain('"newText":"100"');
});
