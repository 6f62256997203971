// Drives the packed extension, installed into an empty profile, in Restricted Mode.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import {
  ADDED_TOKENS,
  chatFolder,
  MODEL_CONFIG,
  readFolder,
  scratchFolder,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  tokensWith,
  writeFolder,
} from '../support/fixtures.mjs';
import { User } from './user.mjs';
import { packedExtension, startWorkbench } from './workbench.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';
/** VS Code stores its editors a moment after they change. */
const STATE_SAVED_MS = 6000;
const root = scratchFolder('models');
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
let workbench, page, user;

beforeAll(async () => {
  writeFolder({ 'notes.json': {} }, root);
  workbench = await startWorkbench({ vsix: packedExtension(), restricted: true });
  page = workbench.page;
  user = new User(page);
  await workbench.open({ folder: root });
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
});
afterAll(() => workbench?.stop());
afterEach(async ({ task }) => {
  if (task.result.state === 'fail')
    await page.screenshot({ path: `test-results/${task.name.replace(/\W+/g, '-')}.png` });
  await user.keyboard.press('Escape');
  await user.command('Notifications: Clear All Notifications');
  await user.command('File: Save All');
  await eventually(() => page.locator('.tab.dirty').count()).toBe(0);
  await user.command('View: Close All Editors');
});

async function open(name, files, file) {
  const folder = writeFolder(files, path.join(root, name));
  await user.openFile(path.join(folder, file));
  await user.statusItem().waitFor();
  return folder;
}

async function inspect(tab) {
  await user.statusItem().click();
  await user.inspector.getByRole('heading', { level: 1 }).waitFor();
  await user.inspector.getByRole('tab', { name: tab }).click();
}

test('no server starts for other JSON', async () => {
  await user.openFile(path.join(root, 'notes.json'));
  await user.command('Developer: Show Running Extensions');
  await page.locator('.runtime-extensions-editor').getByText('Tokenizer Lens').waitFor();
  expect(workbench.servers()).toEqual([]);
});

test('a fault is underlined, explained on hover, and mended in every file', async () => {
  const files = chatFolder(tokensWith({ '<|reserved_5|>': ['<|reserved_5|>', 272] }));
  const folder = await open('gap', files, ADDED_TOKENS);
  await page.locator('.squiggly-error').first().waitFor();
  await user.goTo(textOf(files[ADDED_TOKENS]), '272');
  await user.hover('written 272, loads as 271');
  await user.keyboard.press('Escape');
  await user.quickFix('Fill the gap with 1 placeholder');
  await page.locator('.squiggly-error').first().waitFor({ state: 'detached' });
  await user.keyboard.press('Control+s');
  await eventually(() =>
    [TOKENIZER, TOKENIZER_CONFIG, ADDED_TOKENS].filter((name) => readFolder(folder)[name].includes('<|reserved_271|>')),
  ).toHaveLength(3);
});

test('a wrong ID is typed, and the first fix gives the file back', async () => {
  const files = chatFolder();
  const folder = await open('slip', files, ADDED_TOKENS);
  await user.goTo(textOf(files[ADDED_TOKENS]), '268', 3);
  await user.keyboard.type('8');
  await page.locator('.squiggly-warning').first().waitFor();
  await user.keyboard.press('Control+s');
  await eventually(() => readFolder(folder)[ADDED_TOKENS]).toContain('2688');
  expect(await user.quickFix('Write 268')).toEqual(['Write 268', 'Ignore id-conflict for "<|reserved_2|>"']);
  await page.locator('.squiggly-warning').first().waitFor({ state: 'detached' });
  await user.keyboard.press('Control+s');
  await eventually(() => readFolder(folder)[ADDED_TOKENS]).toBe(textOf(files[ADDED_TOKENS]));
});

test('a role is completed, and set from the Command Palette', async () => {
  const files = chatFolder();
  const folder = await open('role', files, TOKENS_MAP);
  await user.goTo(textOf(files[TOKENS_MAP]), '<|pad|>', 2);
  await user.keyboard.type('no', { delay: 200 });
  await page.locator('.suggest-widget .monaco-list-row', { hasText: 'ID 272' }).click();
  await user.keyboard.press('Control+s');
  await eventually(() => JSON.parse(readFolder(folder)[TOKENS_MAP]).pad_token).toBe('<|note|>');

  await user.command('Tokenizer Lens: Set Role');
  await user.pick('pad');
  await user.pick('<|note|>');
  await page.locator('.notification-toast', { hasText: 'The pad token is' }).waitFor();
  await eventually(() => JSON.parse(readFolder(folder)[MODEL_CONFIG]).pad_token_id).toBe(272);
});

test('the table is searched, leads to the source, and shows markup as text', async () => {
  await open('table', chatFolder(tokensWith({ '<|note|>': MARKUP })), TOKENIZER_CONFIG);
  await inspect('Map');
  await user.inspector.getByRole('searchbox').fill('onerror');
  const rows = user.inspector.locator('.rows .row');
  await eventually(() => rows.locator('code').allTextContents()).toEqual([MARKUP]);
  expect(await user.inspector.locator('img').count()).toBe(0);
  await user.inspector.getByRole('searchbox').fill('264');
  await eventually(() => rows.first().innerText()).toMatch(/264\s+<\|\s*im_end\|>\s+eos\s+special/);
  await user.keyboard.press('ArrowDown');
  await user.keyboard.press('Enter');
  await page.locator('.statusbar-item', { hasText: 'Ln 20, Col 29 (10 selected)' }).waitFor();
});

test('a free slot is claimed from the table', async () => {
  const folder = await open('claim', chatFolder(), TOKENIZER_CONFIG);
  await inspect('Map');
  await user.inspector.getByRole('combobox', { name: 'Which tokens' }).selectOption('free');
  await user.inspector.locator('.row', { hasText: '<|reserved_3|>' }).getByRole('button', { name: 'Claim' }).click();
  await user.answer('<|tool|>', "The new token's text");
  await user.pick('Special');
  await user.inspector.getByText('273 tokens · 5 free').waitFor();
  await user.inspector.locator('.scroller:focus').waitFor();
  await eventually(() => JSON.parse(readFolder(folder)[ADDED_TOKENS])['<|tool|>']).toBe(269);
});

test('a marker falls apart when single_word is set, and heals when it is cleared', async () => {
  const files = chatFolder();
  const text = textOf(files[TOKENIZER]);
  await open('playground', files, TOKENIZER);
  await inspect('Playground');
  const whole = user.inspector.locator('.piece.special', { hasText: '<|im_start|>' });
  await eventually(() => whole.count()).toBe(4);
  for (const [value, wholeMarkers] of [
    [true, 0],
    [false, 4],
  ]) {
    await user.command('View: Focus First Editor Group');
    await user.goTo(text, '<|im_start|>",\n      "single_word', 26);
    await user.quickFix(`Set single_word to ${value}`);
    await eventually(() => whole.count()).toBe(wholeMarkers);
    expect(await user.inspector.getByText('"<|im_start|>" fell apart into pieces').count()).toBe(Number(value));
  }
});

test('the preview follows the template, and a click selects what printed a piece', async () => {
  await open('preview', chatFolder(), 'chat_template.jinja');
  await user.command('Tokenizer Lens: Preview Chat Template');
  await user.inspector.getByText('the template marks no replies').waitFor();
  await user.inspector.getByRole('combobox', { name: 'Example' }).selectOption('A tool call');
  await user.inspector.getByRole('button', { name: 'Load example' }).click();
  await user.inspector.getByText('ignores the tools').waitFor();
  await user.inspector.locator('pre .traced', { hasText: '22 °C' }).first().click();
  await page.locator('.statusbar-item', { hasText: '(15 selected)' }).waitFor();
  await user.command('Tokenizer Lens: Mark Replies');
  await user.inspector.locator('pre .trained', { hasText: 'Yes, 22 °C.' }).waitFor();
});

test('a template that loops gives a message, and the server goes on', async () => {
  const endless = '{% for a in range(100000) %}{% for b in range(100000) %}{% endfor %}{% endfor %}';
  await open('loop', { ...chatFolder(), 'chat_template.jinja': endless }, TOKENIZER_CONFIG);
  await inspect('Playground');
  await user.inspector.getByText('it takes too many steps').waitFor();
  await user.inspector.getByRole('combobox', { name: 'What to encode' }).selectOption('text');
  await user.inspector.getByRole('textbox', { name: 'Text to encode' }).fill('user the');
  await eventually(() => user.inspector.locator('.piece-id').allInnerTexts()).toEqual(['261', '258']);
});

test('a comparison leads with its verdict, follows the old folder, and outlasts a reload', async () => {
  const base = writeFolder(chatFolder(), path.join(root, 'base'));
  await open('tuned', chatFolder(tokensWith({ '<|reserved_2|>': null })), TOKENIZER_CONFIG);
  await inspect('Compare');
  await user.inspector.getByRole('button', { name: 'Choose the old folder' }).click();
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'base' }).waitFor();
  await user.quickInput.fill(`${base}/`);
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  expect(await user.inspector.locator('.verdict').innerText()).toMatch(
    /^The old weights cannot be used\.\s+1 token moved/,
  );

  writeFolder(chatFolder(tokensWith({ '<|reserved_2|>': null })), base);
  await user.inspector.locator('.verdict.same').waitFor();
  await page.clock.runFor(STATE_SAVED_MS);
  await page.reload();
  await user.inspector.locator('.verdict.same').waitFor();
  fs.renameSync(base, `${base}-moved`);
  await user.inspector.getByText('Cannot read').waitFor();
});

test('the inspector follows the editor unless it is pinned, and keeps its text over a reload', async () => {
  const title = () => user.inspector.getByRole('heading', { level: 1 }).innerText();
  const openBeside = async (name) => {
    await user.command('View: Focus First Editor Group');
    await open(name, chatFolder(), TOKENIZER_CONFIG);
  };
  await open('first', chatFolder(), TOKENIZER_CONFIG);
  await inspect('Playground');
  await user.inspector.getByRole('combobox', { name: 'What to encode' }).selectOption('text');
  await user.inspector.getByRole('textbox', { name: 'Text to encode' }).fill('user the');
  await openBeside('second');
  await eventually(title).toBe('second');

  await user.inspector.getByRole('checkbox', { name: 'Pin' }).check();
  await openBeside('third');
  await page.clock.runFor(STATE_SAVED_MS);
  await page.reload();
  await eventually(() =>
    user.inspector
      .locator('.piece-id')
      .allInnerTexts()
      .catch(() => []),
  ).toEqual(['261', '258']);
  expect(await title()).toBe('second');
  await user.inspector.getByRole('checkbox', { name: 'Pin' }).uncheck();
  await eventually(title).toBe('third');
  await user.command('Tokenizer Lens: Preview Chat Template');
  await user.inspector.getByText('the template marks no replies').waitFor();
});

test('a template completes the variables that it is given', async () => {
  await open('variables', { ...chatFolder(), 'chat_template.jinja': '' }, 'chat_template.jinja');
  await user.keyboard.type('{%- if add_', { delay: 150 });
  await page.locator('.suggest-widget .monaco-list-row', { hasText: 'add_generation_prompt' }).waitFor();
});

test("a new token's name is judged while it is typed", async () => {
  await open('typed-name', chatFolder(), TOKENIZER_CONFIG);
  await user.command('Tokenizer Lens: Add Token');
  const box = (text) => page.locator('.quick-input-widget', { hasText: text }).waitFor();
  await user.answer('<|note|>', "The new token's text");
  await box('"<|note|>" is taken');
  await user.quickInput.fill('<|tool|> ');
  await box('White space at the edge');
  await user.keyboard.press('Enter');
  await box('Not special');
});

test('the walkthrough ticks a step when its fix is taken, and opens the example anew', async () => {
  await user.command('Welcome: Open Walkthrough');
  await user.pick('Get Started with Tokenizer Lens');
  const step = page.locator('.getting-started-step', { hasText: 'Mend a mistyped ID' });
  const openExample = async () => {
    await step.getByText('Open the Example').click();
    await page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
    await page.locator('.statusbar-item', { hasText: 'Ln 51, Col 7' }).waitFor();
  };
  await openExample();
  expect(await step.locator('.complete').count()).toBe(0);
  await user.quickFix('Write 268');
  await step.locator('.complete').waitFor();
  await user.save();
  await eventually(() => page.locator('.tab.dirty').count()).toBe(0);
  await user.keyboard.press('Control+Home');
  await openExample();
});

test("a finding's rule leads to its explanation", async () => {
  await open('explained', chatFolder(tokensWith({ '<|note|>': ['<|note|>', 275] })), TOKENIZER);
  await user.command('View: Focus Problems');
  await page.locator('.markers-panel a', { hasText: 'id-shift' }).first().click();
  await user.inspector.getByRole('heading', { name: 'id-shift' }).waitFor();
});

test('a file past 50 MB, which extensions never receive, is checked from disk', async () => {
  const files = chatFolder();
  files[TOKENIZER].added_tokens[5].id = 266;
  const padded = textOf(files[TOKENIZER]).replace('"model"', `${`${' '.repeat(1023)}\n`.repeat(52 * 1024)}"model"`);
  const folder = await open('huge', { [TOKENIZER]: padded }, TOKENIZER);
  await user.command('View: Focus Problems');
  await page.locator('.markers-panel').getByText('ID 266 is given to both').waitFor();
  expect(fs.statSync(path.join(folder, TOKENIZER)).size).toBeGreaterThan(50 * 2 ** 20);
});
