// An edit is whole on disk, or the user is told. And faults are found without being looked for.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import {
  AT,
  CHATML,
  chatFolder,
  GC,
  JINJA,
  MC,
  readFolder,
  retyped,
  scratchFolder,
  SM,
  TC,
  textOf,
  TJ,
  without,
  writeFolder,
} from '../support/fixtures.mjs';
import { User } from './user.mjs';
import { packedExtension, startWorkbench } from './workbench.mjs';

const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const holding = (folder, text) =>
  Object.entries(readFolder(folder)).flatMap(([name, content]) => (content.includes(text) ? [name] : []));
let workbench, page, user;

beforeAll(async () => {
  workbench = await startWorkbench({ vsix: packedExtension() });
  page = workbench.page;
  user = new User(page);
});
afterAll(() => workbench?.stop());
afterEach(async ({ task }) => {
  if (task.result.state === 'fail')
    await page.screenshot({ path: `test-results/${task.name.replace(/\W+/g, '-')}.png` });
});

/** A workspace of its own, with one file open. */
async function open(files, file) {
  const folder = writeFolder(files);
  await workbench.open({ folder });
  await user.openFile(path.join(folder, file));
  await user.statusItem().waitFor();
  return folder;
}

async function addToken() {
  await user.command('Tokenizer Lens: Add Token');
  await user.answer('<|tool|>', "The new token's text");
  await user.pick('Special');
  await user.pendingItem('3 files').waitFor();
}

async function reload() {
  // VS Code keeps unsaved text for a reload a second after the last change.
  await page.waitForTimeout(2500);
  await Promise.all([page.waitForEvent('load'), user.command('Developer: Reload Window')]);
}

test('a workspace with no file open shows its faults', async () => {
  const root = scratchFolder();
  writeFolder(retyped(AT, '272', '272,'), path.join(root, 'run', 'checkpoint-1'));
  await workbench.open({ folder: root });
  await page.locator('.explorer-item.monaco-icon-label[aria-label*="Contains emphasized items"]').waitFor();
  await user.command('Tokenizer Lens: Check Workspace');
  await user.notification('1 error in 1 folder.').getByRole('button', { name: 'Show Problems' }).click();
  await page.locator('.markers-panel').getByText('json-syntax').waitFor();
});

test.each([
  [MC, retyped(MC, '280', '270'), 'warning'],
  [JINJA, { ...chatFolder(), [JINJA]: '{% if %}' }, 'error'],
])('a faulty %s outside the workspace starts the extension', async (name, files, level) => {
  await workbench.open({ folder: writeFolder({ 'notes.txt': '' }) });
  await user.openFile(path.join(writeFolder(files), name));
  await page.locator(`.squiggly-${level}`).first().waitFor();
});

test('after a reload, saving one file saves the whole edit', async () => {
  const folder = await open(chatFolder(), TC);
  await addToken();
  await reload();
  await user.pendingItem('3 files').waitFor();
  await user.save();
  await eventually(() => holding(folder, '<|tool|>')).toEqual([AT, TJ, TC]);
  await user.pendingItem().waitFor({ state: 'hidden' });
});

test('Revert takes an unsaved edit out of every file', async () => {
  const folder = await open(chatFolder(), TC);
  const before = readFolder(folder);
  await addToken();
  await page.locator('.statusbar-item', { hasText: 'Revert' }).click();
  await user.pendingItem().waitFor({ state: 'hidden' });
  await eventually(() => page.locator('.tab.dirty').count()).toBe(0);
  expect(readFolder(folder)).toEqual(before);
});

test('Revert leaves unsaved what was typed before the edit', async () => {
  const folder = await open(chatFolder(), TC);
  const before = readFolder(folder);
  await user.goTo(before[TC], '{');
  await user.keyboard.insertText('"typed": 1,');
  await addToken();
  await page.locator('.statusbar-item', { hasText: 'Revert' }).click();
  await user.pendingItem().waitFor({ state: 'hidden' });
  await eventually(() => page.locator('.tab.dirty').allInnerTexts()).toEqual([TC]);
  await page.locator('.view-line', { hasText: 'typed' }).waitFor();
  expect(readFolder(folder)).toEqual(before);
  await user.closeWithoutSaving(TC);
});

test('a file that is saved with another change, and without the edit, is named and finished', async () => {
  const folder = await open(chatFolder(), TC);
  await addToken();
  await user.closeWithoutSaving(TC);
  await user.openFile(path.join(folder, TC));
  await user.goTo(readFolder(folder)[TC], '{');
  await user.keyboard.insertText('"typed": 1,');
  await user.save();
  await user.notification(`it is not in ${TC}`).getByRole('button', { name: 'Finish the Edit' }).click();
  await eventually(() => holding(folder, '<|tool|>')).toEqual([AT, TJ, TC]);
  expect(JSON.parse(readFolder(folder)[TC]).typed).toBe(1);
  await user.pendingItem().waitFor({ state: 'hidden' });
});

test("a file that is closed with Don't Save is named, and the edit can be finished", async () => {
  const folder = await open(chatFolder(), TC);
  await user.command('Tokenizer Lens: Set Role');
  await user.pick('pad');
  await user.pick('<|note|>');
  await user.pendingItem('4 files').waitFor();
  await user.closeWithoutSaving(MC);
  await user.save();
  await user.notification(`it is not in ${MC}`).getByRole('button', { name: 'Finish the Edit' }).click();
  await eventually(() => [MC, GC].map((name) => JSON.parse(readFolder(folder)[name]).pad_token_id)).toEqual([272, 272]);
  await user.pendingItem().waitFor({ state: 'hidden' });
});

test('once a rename is saved, its files are no longer saved together', async () => {
  const files = chatFolder();
  const folder = await open(files, SM);
  await user.goTo(textOf(files[SM]), '<|im_end|>');
  await user.rename('<|eot|>');
  await user.notification('It keeps ID 264').waitFor();
  await eventually(() => holding(folder, '<|eot|>')).toHaveLength(5);
  await user.pendingItem().waitFor({ state: 'hidden' });
  await user.openFile(path.join(folder, JINJA));
  await user.keyboard.type('unfinished');
  await page.locator('.view-line', { hasText: 'unfinished' }).waitFor();
  await user.openFile(path.join(folder, SM));
  await user.keyboard.type('saved');
  await user.save();
  await eventually(() => holding(folder, 'saved')).toEqual([SM]);
  await page.waitForTimeout(1000);
  expect(holding(folder, 'unfinished')).toEqual([]);
  expect(await page.locator('.tab.dirty').allInnerTexts()).toEqual([JINJA]);
  await user.closeWithoutSaving(JINJA);
});

test('a template where there was none is on disk at once, and shown', async () => {
  const folder = await open({ ...without(chatFolder(), JINJA), 'chatml.txt': CHATML }, TC);
  await user.command('Tokenizer Lens: Set Chat Template');
  await user.pick('chatml.txt');
  await eventually(() => readFolder(folder)[JINJA]).toBe(CHATML);
  await page.locator('.tab.active', { hasText: JINJA }).waitFor();
});

test('a fix that changes only other files is saved from the file in front', async () => {
  const files = retyped(TC, '<|note|>', '<|remark|>');
  const folder = await open(files, TC);
  await user.goTo(files[TC], '<|remark|>');
  await page.locator('.squiggly-error').first().waitFor();
  await user.quickFix('Finish the rename');
  await user.pendingItem('2 files').waitFor();
  await user.save();
  await eventually(() => holding(folder, '<|remark|>')).toEqual([AT, TJ, TC]);
});

test('a file whose saving was cut off by a reload is offered back', async () => {
  const folder = await open(chatFolder(), TC);
  const before = readFolder(folder);
  await addToken();
  await user.closeWithoutSaving(TJ);
  fs.truncateSync(path.join(folder, TJ));
  await reload();
  await user.notification(`Saving ${TJ} was cut off`).getByRole('button', { name: 'Revert' }).click();
  await eventually(() => readFolder(folder)).toEqual(before);
});
