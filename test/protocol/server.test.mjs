import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, expect, test } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver/node';
import {
  ADDED_TOKENS,
  chatFolder,
  GENERATION_CONFIG,
  MODEL_CONFIG,
  only,
  readFolder,
  retyped,
  scratchFolder,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  tokensWith,
  writeFolder,
} from '../support/fixtures.mjs';
import { applyTextEdits, LspClient, uriOf } from '../support/lsp-client.mjs';
import { adapter, DECAYED, rows, WEIGHTS, withWeights } from '../support/weights.mjs';

const codeActionLiteralSupport = { codeActionKind: { valueSet: [] } };
const LITERALS = { capabilities: { textDocument: { codeAction: { codeActionLiteralSupport } } } };
const RESOLVING = {
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create'] } },
  textDocument: { codeAction: { codeActionLiteralSupport, resolveSupport: { properties: ['edit'] } } },
};
const MISNUMBERED = chatFolder(tokensWith({ '<|reserved_2|>': '<|reserved_20|>' }));

let client;
afterEach(() => client.stop());

async function start(files, name, options, folder = writeFolder(files)) {
  client = await LspClient.start(options);
  const file = path.join(folder, name);
  await client.open(file);
  return { folder, file, sibling: (other) => path.join(folder, other) };
}

const reports =
  (...rules) =>
  (all) =>
    all.map(({ code }) => code).join() === rules.join();
const actionsAt = (file, needle, only) =>
  client.request('textDocument/codeAction', file, {
    range: client.rangeOf(file, needle),
    context: { diagnostics: [], only },
  });

function applyOnDisk({ changes, documentChanges }) {
  const byUri = changes
    ? Object.entries(changes)
    : documentChanges.filter(({ edits }) => edits).map(({ textDocument, edits }) => [textDocument.uri, edits]);
  for (const [uri, edits] of byUri) {
    const file = fileURLToPath(uri);
    fs.writeFileSync(file, applyTextEdits(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '', edits));
  }
}

test('findings follow typing, with the version that they are for', async () => {
  const { file } = await start(only(chatFolder(), ADDED_TOKENS), ADDED_TOKENS);
  expect(await client.diagnostics(file)).toEqual([]);
  await client.replace(file, 'reserved_3', 'reserved_2');
  await client.diagnostics(file, reports('duplicate-token'));
  expect(client.published.get(file).version).toBe(2);
  await client.change(file, [{ text: textOf(chatFolder()[ADDED_TOKENS]) }]);
  expect(await client.diagnostics(file)).toEqual([]);
});

test.each([
  ['LF', '\n'],
  ['CRLF', '\r\n'],
  ['CR', '\r'],
  ['no', ' '],
])('positions count UTF-16 units, with %s line ends', async (_, lineBreak) => {
  const { file } = await start(
    { [ADDED_TOKENS]: ['{', '"😀é": 1,', '"\\ud83d\\ude00": 2, "b": 2', '}'].join(lineBreak) },
    ADDED_TOKENS,
  );
  const [{ range }] = await client.diagnostics(file);
  expect(applyTextEdits(client.texts.get(file), [{ range, newText: 'X' }])).toContain('"b": X');
});

test("an unsaved edit updates a sibling's findings, and closing takes it back", async () => {
  const { file, sibling } = await start(chatFolder(), TOKENIZER_CONFIG);
  await client.open(sibling(TOKENS_MAP));
  await client.replace(file, '"eos_token": "<|im_end|>"', '"eos_token": "<|note|>"');
  const [{ relatedInformation }] = await client.diagnostics(sibling(TOKENS_MAP), reports('role-conflict'));
  expect(relatedInformation.map(({ location }) => location.uri)).toContain(uriOf(file));
  await client.close(file);
  await client.diagnostics(sibling(TOKENS_MAP), reports());
});

test('a change on disk is seen by a client without watchers: a save, a new configuration, a deleted folder', async () => {
  const { folder, file } = await start(chatFolder(), ADDED_TOKENS);
  await client.diagnostics(file);
  writeFolder(only(retyped(GENERATION_CONFIG, /26[24]/g, '5'), GENERATION_CONFIG), folder);
  await client.diagnostics(path.join(folder, GENERATION_CONFIG), (all) => all.length > 0);
  writeFolder({ '.tokenizer-lens.json': { ignore: [{ file: GENERATION_CONFIG }] } }, folder);
  await client.diagnostics(path.join(folder, GENERATION_CONFIG), reports());
  fs.rmSync(path.dirname(folder), { recursive: true });
  expect((await client.diagnostics(file, reports('unreadable-file')))[0].message).toContain('no longer exists');
  writeFolder(chatFolder(), folder);
  await client.diagnostics(file, reports());
});

test("a change to an adapter's base is seen, and so are weights that are still being written", async () => {
  const base = withWeights(rows(280, { 263: DECAYED }));
  const { folder, file } = await start(adapter(base), TOKENIZER_CONFIG);
  await client.diagnostics(file, reports('untrained-token'));
  writeFolder({ [`base/${WEIGHTS}`]: base[WEIGHTS].subarray(0, 999) }, folder);
  await client.diagnostics(file, reports());
  writeFolder({ [`base/${WEIGHTS}`]: base[WEIGHTS] }, folder);
  await client.diagnostics(file, reports('untrained-token'));
});

test("a change to a symbolic link's target is seen", async () => {
  const [blobs, folder] = [writeFolder(chatFolder()), scratchFolder()];
  for (const name of [TOKENIZER, TOKENIZER_CONFIG]) fs.symlinkSync(path.join(blobs, name), path.join(folder, name));
  const { file, sibling } = await start(undefined, TOKENIZER_CONFIG, {}, folder);
  await client.diagnostics(file);
  writeFolder({ [TOKENIZER]: '{' }, blobs);
  await client.diagnostics(sibling(TOKENIZER), reports('json-syntax'));
});

test('closing the last file clears the findings of the whole folder', async () => {
  const { file, sibling } = await start(retyped(TOKENS_MAP, 'im_end', 'note'), ADDED_TOKENS);
  await client.diagnostics(sibling(TOKENS_MAP), reports('role-conflict'));
  await client.close(file);
  await client.diagnostics(sibling(TOKENS_MAP), reports());
});

test('an unrelated config.json is left alone, and a file of another name counts only in our language', async () => {
  const { file, sibling } = await start(
    { [MODEL_CONFIG]: '{"eos_token_id": "2",}', 'a.json': { a: 1, b: 1 }, 'b.txt': { a: 1, b: 1 } },
    MODEL_CONFIG,
  );
  await client.open(sibling('a.json'));
  await client.open(sibling('b.txt'), { languageId: 'tokenizer-json' });
  await client.diagnostics(sibling('b.txt'), reports('duplicate-id', 'duplicate-id'));
  expect(await client.at('hover', file, '"eos')).toBeNull();
  expect([...client.published.keys()]).toEqual([sibling('b.txt')]);
});

test('a client that resolves no actions gets the edits of a quick fix at once', async () => {
  const { folder, file } = await start(MISNUMBERED, TOKENIZER_CONFIG, LITERALS);
  applyOnDisk(
    (await actionsAt(file, 'reserved_20')).find(({ title }) => title.startsWith('Renumber placeholders')).edit,
  );
  expect(readFolder(folder)).toEqual(readFolder(writeFolder(chatFolder())));
});

test('a resolved edit carries versions, and is refused once a file has changed', async () => {
  const { file, sibling } = await start(MISNUMBERED, TOKENIZER_CONFIG, { capabilities: RESOLVING });
  const [action] = await actionsAt(file, 'reserved_20', ['quickfix']);
  const { edit } = await client.connection.sendRequest('codeAction/resolve', action);
  expect(
    Object.fromEntries(
      edit.documentChanges.map(({ textDocument }) => [path.basename(textDocument.uri), textDocument.version]),
    ),
  ).toEqual({ [TOKENIZER]: null, [TOKENIZER_CONFIG]: 1, [ADDED_TOKENS]: null });
  fs.appendFileSync(sibling(ADDED_TOKENS), '\n');
  await expect(client.connection.sendRequest('codeAction/resolve', action)).rejects.toMatchObject({
    code: LSPErrorCodes.ContentModified,
  });
});

test('a quick fix ignores a finding', async () => {
  const { file } = await start(MISNUMBERED, TOKENIZER_CONFIG, { capabilities: RESOLVING });
  await client.diagnostics(file, reports('placeholder-numbering'));
  const action = (await actionsAt(file, 'reserved_20')).find(({ title }) => title.startsWith('Ignore'));
  const { command } = await client.connection.sendRequest('codeAction/resolve', action);
  await client.connection.sendRequest('workspace/executeCommand', command);
  await client.diagnostics(file, reports());
});

test('source.fixAll takes the safe fixes alone, and only when asked for', async () => {
  const files = retyped(
    TOKENS_MAP,
    '"<|pad|>"',
    '"<|pad|>", // mine\n"legacy": True,',
    retyped(ADDED_TOKENS, '272', '290'),
  );
  const { folder, file } = await start(files, TOKENS_MAP, LITERALS);
  expect((await actionsAt(file, '{')).filter(({ kind }) => kind.startsWith('source'))).toEqual([]);
  applyOnDisk((await actionsAt(file, '{', ['source.fixAll']))[0].edit);
  expect(readFolder(folder)).toMatchObject({
    [ADDED_TOKENS]: textOf(chatFolder()[ADDED_TOKENS]),
    [TOKENS_MAP]: expect.stringContaining('// mine\n"legacy": true\n'),
  });
});

test('a rename starts from an ID too, and a refusal says why', async () => {
  const { folder, file } = await start(chatFolder(), GENERATION_CONFIG);
  expect(await client.at('prepareRename', file, '264')).toMatchObject({ placeholder: '<|im_end|>' });
  await expect(client.at('rename', file, '264', { newName: '<|pad|>' })).rejects.toThrow(/is taken/);
  const before = JSON.stringify(readFolder(folder));
  applyOnDisk(await client.at('rename', file, '264', { newName: '<|eot|>' }));
  expect(JSON.stringify(readFolder(folder))).toBe(before.replaceAll('<|im_end|>', '<|eot|>'));
});

test.each([
  [undefined, false],
  [{ title: 'Edit anyway' }, true],
])('an edit through a symbolic link waits for consent: %j', async (answer, renames) => {
  const folder = writeFolder(only(chatFolder(), TOKENIZER_CONFIG));
  fs.symlinkSync(path.join(writeFolder(chatFolder()), TOKENIZER), path.join(folder, TOKENIZER));
  const asked = [];
  const { file } = await start(
    undefined,
    TOKENIZER_CONFIG,
    { requests: { 'window/showMessageRequest': ({ message }) => asked.push(message) && answer } },
    folder,
  );
  expect(await client.at('rename', file, '<|note|>', { newName: '<a>' }).then(Boolean, () => false)).toBe(renames);
  expect(asked).toEqual([expect.stringContaining('tokenizer.json is a symbolic link')]);
});

test('a request that was cancelled while it waited is not worked on', async () => {
  const { file } = await start(
    { [ADDED_TOKENS]: Object.fromEntries(Array.from({ length: 50_000 }, (_, id) => [`<a${id}>`, id])) },
    ADDED_TOKENS,
  );
  const source = new CancellationTokenSource();
  const requests = Array.from({ length: 20 }, () =>
    client.request('textDocument/documentSymbol', file, {}, source.token).catch(({ code }) => code),
  );
  source.cancel();
  expect(await Promise.all(requests)).toContain(LSPErrorCodes.RequestCancelled);
});

test('a large folder shows progress', async () => {
  const files = { ...chatFolder(), [TOKENIZER]: textOf(chatFolder()[TOKENIZER]) + ' '.repeat(9 * 2 ** 20) };
  const { file } = await start(files, TOKENS_MAP, { capabilities: { window: { workDoneProgress: true } } });
  const kinds = [];
  client.connection.onUnhandledProgress(({ value }) => kinds.push(value.kind));
  await client.diagnostics(file);
  await expect.poll(() => kinds).toEqual(['begin', 'end']);
});

test('a large file is formatted apart, and two folders are compared as the editor has them', async () => {
  const { file } = await start(
    { ...chatFolder(), [TOKENIZER]: textOf(chatFolder()[TOKENIZER]) + ' '.repeat(5 * 2 ** 20) },
    TOKENIZER,
  );
  const edits = await client.request('textDocument/formatting', file, { options: { tabSize: 2, insertSpaces: true } });
  expect(applyTextEdits(client.texts.get(file), edits).trim()).toBe(textOf(chatFolder()[TOKENIZER]).trim());

  const compare = (old) =>
    client.connection.sendRequest('tokenizerLens/compare', { uri: uriOf(file), old: uriOf(old) });
  expect((await compare(writeFolder(chatFolder()))).verdict).toBe('same');
  await client.replace(file, '<|note|>', '<|memo|>');
  expect((await compare(writeFolder(chatFolder()))).verdict).not.toBe('same');
  expect((await compare(scratchFolder())).error).toContain('no tokenizer files');
});

test('the server ends with its client', async () => {
  client = await LspClient.start();
  client.process.stdin.end();
  expect(await once(client.process, 'exit')).toEqual([1, null]);
});

test('workspace symbols find any token by text or ID', async () => {
  const { sibling } = await start(chatFolder(), TOKENS_MAP);
  expect(await client.connection.sendRequest('workspace/symbol', { query: '258' })).toMatchObject([
    { name: 'Ġthe 258', location: { uri: uriOf(sibling(TOKENIZER)) } },
  ]);
});

test('the playground follows unsaved text, and outlives a panic in the library', async () => {
  const { file } = await start(only(chatFolder(), TOKENIZER), TOKENIZER);
  const play = () =>
    client.connection.sendRequest('tokenizerLens/play', {
      uri: uriOf(file),
      input: { text: 'user<|pad|>', addSpecialTokens: true },
    });
  const undeclared =
    '{"type": "TemplateProcessing", "single": [{"SpecialToken": {"id": "x", "type_id": 0}}], "pair": [], "special_tokens": {}}';
  await client.replace(file, '"post_processor": null', `"post_processor": ${undeclared}`);
  expect((await play()).error).toMatch(/panicked|raised/);
  await client.replace(file, undeclared, 'null');
  expect((await play()).pieces).toMatchObject([
    { id: 261, kind: 'plain' },
    { id: 265, kind: 'special' },
  ]);
});
