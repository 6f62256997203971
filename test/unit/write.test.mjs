import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { changesBetween, writeChanges } from '../../server/src/host/write';
import { readFolderNow } from '../../server/src/workspace/model-folder';
import { siteOf } from '../../server/src/workspace/sites';
import { Workspace } from '../../server/src/workspace/workspace';
import {
  ADDED_TOKENS,
  chatFolder,
  readFolder,
  scratchFolder,
  TOKENS_MAP,
  TOKENIZER,
  writeFolder,
} from '../support/fixtures.mjs';
import { edited } from '../support/harness.mjs';

const FILES_CHANGED = 5;

function renameIn(directory) {
  const folder = readFolderNow(new Workspace(), siteOf(directory));
  const changes = changesBetween(folder, edited(folder, { kind: 'rename', token: '<|im_end|>', name: '<|eot|>' }));
  expect(changes).toHaveLength(FILES_CHANGED);
  return () => writeChanges(directory, changes);
}

function linked(names) {
  const [blobs, directory] = [writeFolder(chatFolder()), writeFolder(chatFolder())];
  for (const name of names) {
    fs.rmSync(path.join(directory, name));
    fs.symlinkSync(path.join(blobs, name), path.join(directory, name));
  }
  return { blobs, directory };
}

afterEach(() => vi.restoreAllMocks());

const FAILURES = ['writeFileSync', 'chmodSync', 'renameSync'].flatMap((step) =>
  Array.from({ length: FILES_CHANGED }, (_, index) => [step, index + 1]),
);

test.each(FAILURES)('when %s fails on file %i, the folder is as it was', (step, failing) => {
  const { directory } = linked([ADDED_TOKENS]);
  const before = readFolder(directory);
  const write = renameIn(directory);
  const real = fs[step];
  let calls = 0;
  vi.spyOn(fs, step).mockImplementation((...args) => {
    if (++calls === failing) throw Object.assign(new Error('full'), { code: 'ENOSPC' });
    return real(...args);
  });
  expect(write).toThrow(/the disk is full. Nothing was changed/);
  expect(readFolder(directory)).toEqual(before);
  expect(fs.lstatSync(path.join(directory, ADDED_TOKENS)).isSymbolicLink()).toBe(true);
});

test('a link is replaced and its target left alone; modes and a byte-order mark stay', () => {
  const { blobs, directory } = linked([TOKENIZER]);
  fs.chmodSync(path.join(directory, ADDED_TOKENS), 0o640);
  writeFolder({ [TOKENS_MAP]: `\uFEFF${readFolder(directory)[TOKENS_MAP]}` }, directory);
  const before = readFolder(directory);
  renameIn(directory)();
  expect(JSON.stringify(readFolder(directory))).toBe(JSON.stringify(before).replaceAll('<|im_end|>', '<|eot|>'));
  expect(readFolder(blobs)[TOKENIZER]).toBe(before[TOKENIZER]);
  expect(fs.statSync(path.join(directory, ADDED_TOKENS)).mode & 0o777).toBe(0o640);
});

test('a file that changed since it was read is not overwritten', () => {
  const directory = writeFolder(chatFolder());
  const write = renameIn(directory);
  writeFolder({ [TOKENS_MAP]: '{}' }, directory);
  expect(write).toThrow(/has changed/);
  expect(readFolder(directory)[TOKENS_MAP]).toBe('{}');
});

test('identical files of several checkpoints are parsed once, and weights are never opened', () => {
  const root = scratchFolder();
  const opened = vi.spyOn(fs, 'readFileSync');
  const workspace = new Workspace();
  const [first, second] = ['a', 'b'].map((name) =>
    readFolderNow(workspace, siteOf(writeFolder({ ...chatFolder(), 'model.safetensors': 'x' }, path.join(root, name)))),
  );
  expect(second.documents.map((file) => file === first.file(file.name))).toEqual(Array(7).fill(true));
  expect(opened.mock.calls.filter(([file]) => String(file).includes('safetensors'))).toEqual([]);
});
