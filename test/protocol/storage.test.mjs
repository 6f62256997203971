// What the extension's storage holds is offered when a folder needs it.
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { copyDuringSave } from '../../server/src/host/editor-storage';
import {
  ADDED_TOKENS,
  chatFolder,
  readFolder,
  scratchFolder,
  TOKENIZER_CONFIG,
  TOKENIZER,
  writeFolder,
} from '../support/fixtures.mjs';
import { LspClient } from '../support/lsp-client.mjs';

const BEFORE = readFolder(writeFolder(chatFolder()));
const AFTER = JSON.parse(JSON.stringify(BEFORE).replaceAll('<|note|>', '<|memo|>'));
let client;

afterEach(() => client.stop());

/** Opens a file, and gives the actions at its top. */
async function actionsIn(file, storage) {
  client = await LspClient.start({ initializationOptions: { ownClient: true, storage } });
  await client.open(file);
  const diagnostics = await client.diagnostics(file);
  const start = { line: 0, character: 0 };
  const context = { diagnostics, only: ['quickfix'] };
  return client.request('textDocument/codeAction', file, { range: { start, end: start }, context });
}

const take = ({ command }) => client.connection.sendRequest('workspace/executeCommand', command);

/** A pending rename, in format 1 of the journal. */
function journalFor(directory) {
  const parts = [TOKENIZER, TOKENIZER_CONFIG, ADDED_TOKENS].map((name, index) => ({
    name,
    stamp: '',
    old: `${index}.before`,
    new: `${index}.after`,
  }));
  const copies = parts.flatMap((part) => [
    [`edit/${part.old}`, BEFORE[part.name]],
    [`edit/${part.new}`, AFTER[part.name]],
  ]);
  const entry = { id: 'edit', time: 1, label: 'Rename "<|note|>"', directory, parts, phase: 'pending' };
  return writeFolder({ 'edit/entry.json': entry, ...Object.fromEntries(copies) }, scratchFolder('storage'));
}

test.each([
  ['Finish the edit', { ...BEFORE, [TOKENIZER_CONFIG]: AFTER[TOKENIZER_CONFIG] }, AFTER],
  ['Take the edit back', { ...BEFORE, [TOKENIZER_CONFIG]: AFTER[TOKENIZER_CONFIG] }, BEFORE],
  ['Finish the edit', BEFORE, AFTER],
  ['Keep the files as they are', BEFORE, BEFORE],
])('an edit that version 0.1 left in its journal is offered: %s', async (title, files, result) => {
  const folder = writeFolder(files);
  const storage = journalFor(folder);
  const actions = await actionsIn(path.join(folder, TOKENIZER_CONFIG), storage);
  await take(actions.find((action) => action.title === title));
  expect([readFolder(folder), fs.readdirSync(storage)]).toEqual([result, []]);
});

test('one that is whole on disk is dropped', async () => {
  const folder = writeFolder(AFTER);
  const storage = journalFor(folder);
  expect([await actionsIn(path.join(folder, TOKENIZER_CONFIG), storage), fs.readdirSync(storage)]).toEqual([[], []]);
});

test('a file whose save was cut off is restored from its copy, and a whole one is left alone', async () => {
  const folder = writeFolder({ ...BEFORE, [TOKENIZER]: BEFORE[TOKENIZER].slice(0, 900) });
  const storage = scratchFolder('storage');
  fs.writeFileSync(copyDuringSave(storage, path.join(folder, TOKENIZER)), BEFORE[TOKENIZER]);
  fs.writeFileSync(copyDuringSave(storage, path.join(folder, ADDED_TOKENS)), `${BEFORE[ADDED_TOKENS]}  `);
  const actions = await actionsIn(path.join(folder, TOKENIZER), storage);
  expect(actions.map(({ title }) => title)).toEqual(['Restore the file as it was before the save']);
  await take(actions[0]);
  expect(readFolder(folder)).toEqual(BEFORE);
});
