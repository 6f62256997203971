import { expect, test } from 'vitest';
import { chatFolder, CHATML, writeFolder } from '../support/fixtures.mjs';
import { chatGguf, GGUF } from '../support/gguf.mjs';
import { eventually, openProject, useEditor } from './editor.mjs';

let workbench, user;
useEditor((...started) => ([workbench, user] = started));

test('a GGUF file opens in the inspector, and its findings follow the disk', async () => {
  const endless = chatGguf({ 'tokenizer.chat_template': CHATML.replace('<|im_end|>', '<|note|>') });
  const folder = await openProject(workbench, user, { [GGUF]: endless }, chatFolder());
  await workbench.page.locator('.explorer-item', { hasText: GGUF }).click();
  await eventually(() => user.inspector.locator('.heading').innerText()).toMatch(/model\.gguf\s*273 tokens/);
  await eventually(() => user.problemCount()).toBe(1);

  await user.inspector.getByRole('searchbox').fill(' the');
  await eventually(() => user.inspector.locator('.row .token code').allInnerTexts()).toContain('" the"');
  await user.inspector.getByRole('searchbox').fill('reserved');
  await user.inspector.locator('.row', { hasText: '266' }).waitFor();
  expect(await user.inspector.getByRole('button', { name: 'Claim' }).count()).toBe(0);

  writeFolder({ [GGUF]: chatGguf() }, folder);
  await eventually(() => user.problemCount()).toBe(0);
});
