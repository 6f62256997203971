// Undo, redo and "Don't Save" lose nothing, whatever kind of edit came before.
import path from 'node:path';
import { expect, test } from 'vitest';
import { runJson } from '../support/cli.mjs';
import {
  ADDED_TOKENS,
  CHATML,
  chatFolder,
  JINJA,
  readFolder,
  retyped,
  textOf,
  TOKENIZER_CONFIG,
  without,
} from '../support/fixtures.mjs';
import { folderWith, withSettings } from '../support/variations.mjs';
import { eventually, openModel, useEditor } from './editor.mjs';

let workbench, page, user;

useEditor((...started) => {
  [workbench, user] = started;
  ({ page } = workbench);
});

const unsavedTabs = () => page.locator('.tab.dirty').count();
const redo = () => user.keyboard.press('Control+y');
const pressUndo = () => page.locator('.notification-toast').getByRole('button', { name: 'Undo' }).click();
const IN_CONFIG = without(withSettings({ chat_template: CHATML }), JINJA);
const config = textOf(chatFolder()[TOKENIZER_CONFIG]);

async function addToken() {
  await user.command('Tokenizer Lens: Add Token');
  await user.answer('<|tool|>', "The new token's text");
  await user.pick('Special');
}

async function closeWithoutSaving() {
  await user.command('View: Close All Editors');
  await page.getByRole('button', { name: "Don't Save" }).click();
  await page.locator('.tab').first().waitFor({ state: 'detached' });
}

/** Each is made in tokenizer_config.json, changes it, and is saved at once. */
const EDITS = {
  rename: async () => {
    await user.goTo(config, '<|im_end|>');
    await user.rename('<|eot|>');
  },
  add: addToken,
  reserve: async () => {
    await user.command('Reserve Placeholders');
    await user.pick('spare');
    await user.answer('<|reserved_6|>', 'name');
  },
  remove: async () => {
    await user.goTo(config, '<|note|>');
    await user.quickFix('into a placeholder');
  },
  'set a role': async () => {
    await user.goTo(config, '<|note|>');
    await user.quickFix('Set role');
    await user.pick('pad');
  },
  'set a flag': async () => {
    await user.goTo(config, '"lstrip"');
    await user.quickFix('lstrip');
  },
  'move the template': async () => {
    await user.goTo(textOf(IN_CONFIG[TOKENIZER_CONFIG]), '"chat_template"');
    await user.quickFix('Move the template');
    await page.locator('.tab.active', { hasText: JINJA }).waitFor();
  },
};

test.each(Object.keys(EDITS))('%s outlasts undo and redo, and an undo that is not saved', async (name) => {
  const folder = await openModel(workbench, user, IN_CONFIG, TOKENIZER_CONFIG);
  const before = readFolder(folder);
  await EDITS[name]();
  await eventually(() => readFolder(folder)[TOKENIZER_CONFIG]).not.toBe(before[TOKENIZER_CONFIG]);
  await eventually(unsavedTabs).toBe(0);
  const edited = readFolder(folder);
  const changed = Object.keys(before).filter((file) => before[file] !== edited[file]).length;
  await user.openFile(path.join(folder, TOKENIZER_CONFIG));

  await user.undo();
  await eventually(unsavedTabs).toBe(changed);
  await redo();
  await eventually(unsavedTabs).toBe(0);
  expect(readFolder(folder)).toEqual(edited);

  await user.undo();
  await eventually(unsavedTabs).toBe(changed);
  await closeWithoutSaving();
  expect(readFolder(folder)).toEqual(edited);
  expect(runJson(['encode', folder, '--messages', '-'], { input: '[{"role":"user","content":"Hi"}]' }).text).toContain(
    'Hi',
  );
});

test('the message about an edit goes with its undo', async () => {
  await openModel(workbench, user, chatFolder(), TOKENIZER_CONFIG);
  await addToken();
  // A message under the mouse never times out.
  await user.notification('<|tool|>').hover();
  await eventually(unsavedTabs).toBe(0);
  await user.undo();
  await user.notification('<|tool|>').waitFor({ state: 'detached' });
});

test('Undo takes back a fix of other files than the one in front, and leaves the typing there', async () => {
  const folder = await openModel(
    workbench,
    user,
    retyped(ADDED_TOKENS, '272', '272,\n  "<|tool|>": 273'),
    ADDED_TOKENS,
  );
  const before = readFolder(folder);
  await user.goTo(before[ADDED_TOKENS], '273');
  await user.quickFix('missing token');
  await eventually(() => readFolder(folder)[TOKENIZER_CONFIG]).toContain('<|tool|>');
  await eventually(unsavedTabs).toBe(0);
  await pressUndo();
  await eventually(() => readFolder(folder)).toEqual(before);
});

test.each([
  ['a closed file', chatFolder()],
  ['a new file', without(chatFolder(), JINJA)],
])('Undo takes back a template that was set in %s', async (_, files) => {
  const folder = await openModel(workbench, user, { ...files, 'other.txt': `A${CHATML}` }, TOKENIZER_CONFIG);
  const before = readFolder(folder);
  await user.command('Tokenizer Lens: Set Chat Template');
  await user.pick('other.txt');
  await eventually(() => readFolder(folder)[JINJA]).toBe(`A${CHATML}`);
  await pressUndo();
  await eventually(() => readFolder(folder)).toEqual(before);
});

test('neither an edit nor saving together saves a broken draft', async () => {
  const folder = await openModel(workbench, user, chatFolder(), JINJA);
  await user.keyboard.insertText('{% if ');
  await page.locator('.squiggly-error').first().waitFor();
  await user.openFile(path.join(folder, TOKENIZER_CONFIG));
  await addToken();
  await eventually(() => readFolder(folder)[TOKENIZER_CONFIG]).toContain('<|tool|>');
  await eventually(unsavedTabs).toBe(1);
  await user.keyboard.type(' ');
  await user.save();
  await user.notification('was not saved').waitFor();
  expect(readFolder(folder)[JINJA]).toBe(CHATML);
});

test('F2 keeps the line break in a name', async () => {
  const files = folderWith({ '<|note|>': '<a>\n' });
  const folder = await openModel(workbench, user, files, ADDED_TOKENS);
  await user.goTo(textOf(files[ADDED_TOKENS]), '<a>');
  await user.keyboard.press('F2');
  await eventually(() => page.locator('.rename-box input').inputValue()).toBe('<a>\\n');
  await page.locator('.rename-box input').fill('<b>\\n');
  await user.keyboard.press('Enter');
  await eventually(() => readFolder(folder)[ADDED_TOKENS]).toContain('"<b>\\n"');
});

test('a template alone is checked as it is typed', async () => {
  const folder = await openModel(
    workbench,
    user,
    { ...chatFolder(), 'drafts/mine.jinja': CHATML.replace('endfor', 'endfro') },
    ADDED_TOKENS,
  );
  await user.openFile(path.join(folder, 'drafts/mine.jinja'));
  await page.locator('.squiggly-error').waitFor();
  await user.keyboard.press('Control+a');
  await user.keyboard.insertText(CHATML);
  await page.locator('.squiggly-error').waitFor({ state: 'detached' });
});
