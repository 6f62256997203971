// An edit ends whole on disk, or as one error whose fixes finish it or take it back.
import fs from 'node:fs';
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
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  without,
} from '../support/fixtures.mjs';
import { pieceFolder } from '../support/other-models.mjs';
import { randomSource, seeds } from '../support/random.mjs';
import { eventually, openModel, useEditor } from './editor.mjs';

let workbench, page, user;

useEditor((...started) => {
  [workbench, user] = started;
  ({ page } = workbench);
});

const open = (files, file) => openModel(workbench, user, files, file);
const holding = (folder, text) =>
  Object.entries(readFolder(folder)).flatMap(([name, content]) => (content.includes(text) ? [name] : []));
const unsavedTabs = () => page.locator('.tab.dirty').count();

async function addToken(name, kind = 'Special') {
  await user.command('Tokenizer Lens: Add Token');
  await user.answer(name, "The new token's text");
  await user.pick(kind);
}

async function rename(folder, old, name) {
  await user.goTo(readFolder(folder)[TOKENIZER_CONFIG], old);
  await user.rename(name);
  await user.notification(`to "${name}"`).waitFor();
}

test('two renames, undone and saved in turn, leave every file as it was', async () => {
  const folder = await open(chatFolder(), TOKENIZER_CONFIG);
  const before = readFolder(folder);
  await rename(folder, '<|im_end|>', '<|eot|>');
  await eventually(() => holding(folder, '<|eot|>')).toHaveLength(5);
  await rename(folder, '<|pad|>', '<|fill|>');
  await eventually(() => holding(folder, '<|fill|>')).toHaveLength(4);
  for (const name of ['<|fill|>', '<|eot|>']) {
    await eventually(unsavedTabs).toBe(0);
    await user.undo();
    await page.locator('.view-line', { hasText: name }).first().waitFor({ state: 'detached' });
    await user.save();
    await eventually(() => holding(folder, name)).toEqual([]);
  }
  expect(readFolder(folder)).toEqual(before);
});

test('a rename whose preview is discarded changes nothing, and is not announced', async () => {
  const folder = await open(pieceFolder(), TOKENIZER_CONFIG);
  const before = readFolder(folder);
  await user.goTo(before[TOKENIZER_CONFIG], '<unused0>');
  await user.rename('<think>', 'Control+Enter');
  await page.getByRole('button', { name: 'Discard' }).click();
  await addToken('<tool>');
  await user.notification('"<tool>" takes the place').waitFor();
  expect([holding(folder, '<think>'), await user.notification('Renamed').count()]).toEqual([[], 0]);
});

test('a SentencePiece model is saved with its edit; after an undo, one error takes it back too', async () => {
  const folder = await open(pieceFolder(), TOKENIZER_CONFIG);
  await rename(folder, '<unused0>', '<think>');
  await eventually(() => holding(folder, '<think>')).toEqual(['tokenizer.model', TOKENIZER_CONFIG]);
  await eventually(unsavedTabs).toBe(0);
  await user.undo();
  await page.locator('.squiggly-error').waitFor();
  await user.save();
  await page.locator('.tab.dirty').waitFor({ state: 'detached' });
  await user.quickFix('"<unused0>"');
  await eventually(() => holding(folder, '<think>')).toEqual([]);
  await page.locator('.squiggly-error').waitFor({ state: 'detached' });
});

test('a read-only SentencePiece model is named, and the edit is finished once it can be written', async () => {
  const folder = await open(pieceFolder(), TOKENIZER_CONFIG);
  const model = path.join(folder, 'tokenizer.model');
  fs.chmodSync(model, 0o444);
  await addToken('<think>');
  await user.notification('not in tokenizer.model: it is read-only.').waitFor();
  await eventually(() => holding(folder, '<think>')).toEqual([TOKENIZER_CONFIG]);
  fs.chmodSync(model, 0o644);
  await user.goTo(readFolder(folder)[TOKENIZER_CONFIG], '<think>');
  await user.quickFix('Finish the rename');
  await eventually(() => holding(folder, '<think>')).toEqual(['tokenizer.model', TOKENIZER_CONFIG]);
});

test('a fix within one file is left unsaved, and Revert drops it', async () => {
  const files = retyped(ADDED_TOKENS, '268', '2688');
  const folder = await open(files, ADDED_TOKENS);
  await user.goTo(files[ADDED_TOKENS], '2688');
  await user.quickFix('Write 268');
  await eventually(unsavedTabs).toBe(1);
  await user.command("Tokenizer Lens: Revert the Model's Unsaved Files");
  await eventually(unsavedTabs).toBe(0);
  expect(readFolder(folder)[ADDED_TOKENS]).toBe(files[ADDED_TOKENS]);
});

test('a template where there was none is on disk at once, and shown', async () => {
  const folder = await open({ ...without(chatFolder(), JINJA), 'chatml.txt': CHATML }, TOKENIZER_CONFIG);
  await user.command('Tokenizer Lens: Set Chat Template');
  await user.pick('chatml.txt');
  await eventually(() => readFolder(folder)[JINJA]).toBe(CHATML);
  await page.locator('.tab.active', { hasText: JINJA }).waitFor();
});

test('a large file is copied for as long as its save takes', async () => {
  const files = { ...chatFolder(), [TOKENIZER]: textOf(chatFolder()[TOKENIZER]) + '\n'.repeat(300_000) };
  const folder = await open(files, TOKENS_MAP);
  const storage = path.join(workbench.home, 'data/User/globalStorage');
  const copies = () => fs.readdirSync(storage, { recursive: true }).filter((name) => name.endsWith('.copy'));
  const seen = new Set();
  const watcher = fs.watch(storage, { recursive: true }, (_, name) => seen.add(path.extname(name)));
  await addToken('<|tool|>');
  await eventually(() => holding(folder, '<|tool|>')).toEqual([ADDED_TOKENS, TOKENIZER, TOKENIZER_CONFIG]);
  await eventually(copies).toEqual([]);
  watcher.close();
  expect(seen).toContain('.copy');
});

/** After a reload in the middle of a save, VS Code takes its own write for another program's, and asks. */
async function saveAll() {
  const overwrite = page.getByRole('button', { name: 'Overwrite' }).first();
  const overwriteUntilNone = (count) =>
    eventually(async () => {
      if (await overwrite.isVisible()) await overwrite.click();
      return count();
    }).toBe(0);
  await overwriteUntilNone(() => overwrite.count());
  await user.command('Notifications: Clear All Notifications');
  await user.command('File: Save All');
  await overwriteUntilNone(unsavedTabs);
}

test('each file that changed on disk meanwhile is asked about', async () => {
  const folder = await open(chatFolder(), JINJA);
  const names = [JINJA, TOKENS_MAP, ADDED_TOKENS, TOKENIZER, TOKENIZER_CONFIG];
  for (const name of names) {
    await user.openFile(path.join(folder, name));
    await user.keyboard.type(' ');
  }
  await eventually(unsavedTabs).toBe(names.length);
  for (const name of [JINJA, TOKENS_MAP]) fs.appendFileSync(path.join(folder, name), 'theirs');
  await saveAll();
  expect(names.filter((name) => readFolder(folder)[name].startsWith(' '))).toEqual(names);
  expect(holding(folder, 'theirs')).toEqual([]);
});

const STEPS = 14;

/** What a careless user does, with no pause in between. */
const MOVES = {
  async rename(name) {
    await user.goTo(textOf(chatFolder()[TOKENIZER_CONFIG]), '"264"');
    await user.rename(name);
    await page.locator('.view-line', { hasText: name }).or(user.refusal()).first().waitFor();
  },
  async add(name) {
    await addToken(name);
    await user.notification(name).or(user.refusal()).first().waitFor();
  },
  undo: () => user.undo(),
  redo: () => user.keyboard.press('Control+y'),
  save: () => user.save(),
  close: () => user.closeOthersWithoutSaving(),
  reload: () => user.reload(),
};
const WEIGHTED = ['rename', 'rename', 'add', 'undo', 'undo', 'undo', 'redo', 'save', 'save', 'close', 'reload'];

test.each(seeds(2))('random edits, undos, saves, closes and reloads, seed %i', { timeout: 300_000 }, async (seed) => {
  const random = randomSource(seed);
  const folder = await open(chatFolder(), TOKENIZER_CONFIG);
  const moves = Array.from({ length: STEPS }, () => random.pick(WEIGHTED));
  for (const [step, move] of moves.entries()) {
    await user.openFile(path.join(folder, TOKENIZER_CONFIG));
    await MOVES[move](`<|t${'abcdefghijklmnopq'[step].repeat(4)}|>`);
  }
  await saveAll();

  // The editor shows what the disk holds: nothing, or one finding for each edit that it has in part.
  const findings = () => runJson(['check', folder]).findings.filter(({ severity }) => severity !== 'info');
  await eventually(async () => (await user.problemCount()) > 0 === findings().length > 0).toBe(true);
  expect(
    findings().filter(({ fixes }) => fixes.length < 2),
    moves.join(),
  ).toEqual([]);
  expect(await page.locator('.notification-toast').count(), moves.join()).toBe(0);
});
