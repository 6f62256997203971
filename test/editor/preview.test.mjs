import path from 'node:path';
import { expect, test } from 'vitest';
import { chatFolder, JINJA, readFolder, TOKENIZER } from '../support/fixtures.mjs';
import { eventually, openModel, openProject, useEditor } from './editor.mjs';

let workbench, user;
useEditor((...started) => ([workbench, user] = started));

test('a template of another name is previewed with a chosen model, as it is typed', async () => {
  const root = await openProject(
    workbench,
    user,
    { 'draft.jinja': '{{ messages[-1].role }}{{ eos_token }}' },
    chatFolder(),
  );
  await user.openFile(path.join(root, 'draft.jinja'));
  await user.command('Preview Chat Template');
  await user.pick('my-model');
  const shown = () => user.inspector.locator('pre:visible').innerText();
  await eventually(shown).toBe('user<|im_end|>');
  await user.openFile(path.join(root, 'draft.jinja'));
  await user.keyboard.type('x');
  await eventually(() => user.inspector.locator('pre:visible').first().innerText()).toContain('x');
});

test('Add Token takes a line break', async () => {
  const folder = await openModel(workbench, user, chatFolder(), JINJA);
  await user.command('Add Token');
  await user.answer('\\n\\n', "The new token's text");
  await user.pick('Not special');
  await eventually(() => readFolder(folder)[TOKENIZER]).toContain('"content": "\\n\\n"');
  expect(await user.refusal().count()).toBe(0);
});
