import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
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
  await user.notification('3 of 3 rows kept').waitFor();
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
});
