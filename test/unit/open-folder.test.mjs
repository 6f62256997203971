import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { check } from '../../server/src/engine/check';
import { OpenFolders } from '../../server/src/lsp/open-folders';
import { chatFolder, TOKENS_MAP, textOf, TOKENIZER, writeFolder } from '../support/fixtures.mjs';
import { uriOf } from '../support/lsp-client.mjs';

test('typing in a small file never reads its sibling again, and closing it lets go of the folder', () => {
  const uri = uriOf(path.join(writeFolder(chatFolder()), TOKENS_MAP));
  const closed = vi.fn();
  const workspace = new OpenFolders({ changed() {}, closed });
  workspace.open({ uri, languageId: 'json', version: 1, text: textOf(chatFolder()[TOKENS_MAP]) });
  const before = workspace.fileAt(uri).folder;
  workspace.fileAt(uri).openFolder.model.remember(before, check(before));

  const reads = vi.spyOn(fs, 'readFileSync');
  workspace.change(uri, 2, [{ text: '{"eos_token": "<|note|>"}' }]);
  const after = workspace.fileAt(uri).folder;
  expect(check(after).map(({ rule }) => rule)).toEqual(['role-conflict']);
  expect(after.file(TOKENIZER).facts).toBe(before.file(TOKENIZER).facts);
  expect(reads).not.toHaveBeenCalled();

  workspace.close(uri);
  expect([workspace.byKey.size, closed.mock.calls.length]).toEqual([0, 1]);
});
