import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { changesBetween } from '../../server/src/host/write';
import { Journal } from '../../server/src/workspace/journal';
import { PendingEdits } from '../../server/src/workspace/pending-edits';
import { AT, chatFolder, readFolder, scratchFolder, TC, TJ, writeFolder } from '../support/fixtures.mjs';
import { edited, folderOf } from '../support/harness.mjs';
import { pieceFolder } from '../support/other-models.mjs';

/** An editor in which a token has just been added. */
function afterAdding(files = chatFolder()) {
  const [directory, storage, before] = [writeFolder(files), scratchFolder(), folderOf(files)];
  const after = edited(before, { kind: 'add', tokens: ['<|tool|>'] });
  let pending = new PendingEdits(new Journal(storage));
  pending.journal.record('Add', directory, changesBetween(before, after));
  const textsOf = (folder, names) => new Map(names.map((name) => [path.join(directory, name), folder.textOf(name)]));
  return {
    directory,
    held: () => [...pending.binaryFiles(false).keys()].map((file) => path.basename(file)),
    reload: () => (pending = new PendingEdits(new Journal(storage))),
    save: (...names) => names.forEach((name) => fs.writeFileSync(path.join(directory, name), after.textOf(name).bytes)),
    cutOff: (name, length) =>
      fs.writeFileSync(path.join(directory, name), after.textOf(name).bytes.subarray(0, length)),
    states: (unsaved, undone = false) =>
      pending
        .review(textsOf(undone ? before : after, unsaved), undone)
        .flatMap(({ files }) => files.map((file) => Object.values(file).join(' ')).sort()),
    contents: (side) =>
      Object.fromEntries(
        pending.contentsFor(directory, side, new Map()).map(({ name, bytes }) => [name, String(bytes)]),
      ),
  };
}

test('an edit outlasts a reload, and ends when all its files are saved', () => {
  const { states, reload, save } = afterAdding();
  expect(states([AT, TC, TJ])).toHaveLength(3);
  reload();
  save(AT);
  expect(states([TC, TJ])).toEqual([`${AT} saved`, `${TJ} unsaved`, `${TC} unsaved`]);
  save(TC, TJ);
  expect([states([]), states([AT])]).toEqual([[], []]);
});

test('an edit that is undone, or never applied, shows nothing', () => {
  const { states } = afterAdding();
  expect([states([]), states([AT, TC, TJ]).length, states([])]).toEqual([[], 3, []]);
});

test('an undo after saving is an edit of its own', () => {
  const { states, save } = afterAdding();
  save(AT, TC, TJ);
  states([]);
  expect(states([AT], true)).toEqual([`${AT} unsaved`, `${TJ} absent`, `${TC} absent`]);
});

test.each([0, 500])('a file that was cut off after %i bytes can be finished or given back', (length) => {
  const { directory, states, save, cutOff, contents, reload } = afterAdding();
  const original = readFolder(directory);
  save(AT);
  cutOff(TJ, length);
  reload();
  expect(states([])).toEqual([`${AT} saved`, `${TJ} cut-off`, `${TC} absent`]);
  expect(contents('old')).toEqual({ [AT]: original[AT], [TJ]: original[TJ] });
  expect(contents('new')).toEqual({
    [TJ]: expect.stringContaining('<|tool|>'),
    [TC]: expect.stringContaining('<|tool|>'),
  });
});

test('a file that is saved with another change, and without the edit, is finished with that change kept', () => {
  const { directory, states, save, contents } = afterAdding();
  const file = path.join(directory, TC);
  const changed = () => fs.readFileSync(file, 'utf8').replace('{', '{ "legacy": true,');
  states([AT, TC, TJ]);
  save(AT, TJ);
  fs.writeFileSync(file, changed());
  expect(states([])).toEqual([`${AT} saved`, `${TJ} saved`, `${TC} absent`]);
  const finished = contents('new');

  save(TC);
  expect(finished).toEqual({ [TC]: changed() });
  fs.writeFileSync(file, finished[TC]);
  expect(states([])).toEqual([]);
});

test('a SentencePiece model waits with the texts of its edit, goes with an undo, and is saved with them', () => {
  const { directory, states, save, held, reload } = afterAdding(pieceFolder());
  const isOnDisk = () => readFolder(directory)['tokenizer.model'].includes('<|tool|>');
  expect([states([TC]), held(), isOnDisk()]).toEqual([
    ['tokenizer.model unsaved', `${TC} unsaved`],
    ['tokenizer.model'],
    false,
  ]);
  expect([states([]), held(), isOnDisk()]).toEqual([[], [], false]);

  states([TC]);
  reload();
  save(TC);
  expect([states([]), held(), isOnDisk()]).toEqual([[], [], true]);
});

test('a read-only SentencePiece model is named with the cause, and saved once it can be', () => {
  const { directory, states, save } = afterAdding(pieceFolder());
  const model = path.join(directory, 'tokenizer.model');
  fs.chmodSync(model, 0o444);
  save(TC);
  expect(states([])).toEqual(['tokenizer.model absent it is read-only', `${TC} saved`]);
  fs.chmodSync(model, 0o644);
  expect([states([]), fs.readFileSync(model).includes('<|tool|>')]).toEqual([[], true]);
});
