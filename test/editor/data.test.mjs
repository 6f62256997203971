import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { JINJA } from '../support/fixtures.mjs';
import { arrowOf, EOS, idsOf, PAD, promptOf, repeated, supervised } from '../support/token-rows.mjs';
import { chat, jsonl, markedFolder } from '../support/rows.mjs';
import { eventually, openProject, useEditor } from './editor.mjs';

let workbench, user;
useEditor((...started) => ([workbench, user] = started));

test('a faulty set is mended by its underlines, and its settings are kept', async () => {
  const text = jsonl([chat('Hi', ''), chat('Hi', '<b>Hello</b>'), chat('Hi', 'Hello<|im_end|>')]);
  const root = await openProject(workbench, user, { 'train [1].jsonl': text }, markedFolder());
  const file = path.join(root, 'train [1].jsonl');
  await user.openFile(file);

  await user.command('Check Training Data');
  await user.pick('my-model');
  await user.answer('64', 'max_length');
  await user.pick('Only the replies');
  await user.pick('Keep these settings');
  await user.notification('1 has an empty reply').waitFor();
  await eventually(() => user.problemCount()).toBe(2);
  const kept = () => JSON.parse(fs.readFileSync(path.join(root, '.tokenizer-lens.json'), 'utf8') || 'null');
  await eventually(kept).toEqual({
    datasets: [{ files: 'train [1].jsonl', model: 'my-model', maxLength: 64, assistantOnly: true }],
  });

  await workbench.open({ folder: root });
  await user.openFile(file);
  await eventually(() => user.problemCount()).toBe(2);
  await user.goTo(text, '<|im_end|>', 0);
  for (let left = '<|im_end|>'.length; left > 0; left--) await user.keyboard.press('Delete');
  await eventually(() => user.problemCount()).toBe(1);
  await user.goTo(text, '""');
  await user.keyboard.type('Hey');
  await eventually(() => user.problemCount()).toBe(0);

  await user.goTo(text, '<b>');
  await user.hover('Row 2');
  await workbench.page.locator('.monaco-hover a', { hasText: 'as the model sees it' }).click();
  expect(await user.inspector.locator('pre .trained:visible').innerText()).toBe('<b>Hello</b><|im_end|>');

  await workbench.page.getByRole('tab', { name: 'train [1]' }).click();
  await user.openFile(path.join(root, 'my-model', JINJA));
  await user.keyboard.type('Hark');
  await user.inspector
    .locator('pre:visible', { hasText: 'Hark' })
    .locator('.trained', { hasText: '<b>Hello' })
    .waitFor();
});

async function answerOnce() {
  await workbench.page.getByText('Another folder').waitFor();
  await user.pick('my-model');
  await user.answer('', 'max_length');
  await user.pick('All that TRL');
  await user.pick('this once');
}

test("a saved folder is checked from the Explorer, and a finding leads to its row's preview", async () => {
  const prompt = await promptOf('Hi');
  const sound = supervised(prompt, [...(await idsOf('Hello')), EOS]);
  const faulty = supervised(prompt, [...(await idsOf('Good day')), EOS, ...repeated(PAD, 9)]);
  const saved = {
    'prepared/train/0.arrow': arrowOf([sound, faulty]),
    'prepared/train/state.json': { _data_files: [{ filename: '0.arrow' }] },
  };
  await openProject(workbench, user, saved, markedFolder());
  const { page } = workbench;
  await page.locator('.explorer-item', { hasText: 'prepared' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Check Training Data' }).click({ delay: 150 });
  await answerOnce();
  await user.notification('1 trains its padding').getByRole('button', { name: 'Show Problems' }).click();
  await page.locator('.markers-panel .marker-message-line', { hasText: 'of padding' }).click();
  await user.inspector.locator('pre .trained:visible', { hasText: 'Good day' }).waitFor();
});

test('a long check shows Cancel, and stays cancelled while the model is edited', async () => {
  const rows = jsonl([chat('Hi', 'the user '.repeat(100))]).repeat(100_000);
  const root = await openProject(workbench, user, { 'big.jsonl': rows }, markedFolder());
  const { page } = workbench;
  await page.locator('.explorer-item', { hasText: 'big.jsonl' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Check Training Data' }).click({ delay: 150 });
  await answerOnce();
  await user.notification('Checking big.jsonl').getByRole('button', { name: 'Cancel' }).click();
  await user.notification('was cancelled').waitFor();
  await user.openFile(path.join(root, 'my-model', JINJA));
  await user.keyboard.type('{% if %}');
  await eventually(() => user.problemCount()).toBe(2);
  expect(await user.notification('Checking big.jsonl').count()).toBe(0);
});
