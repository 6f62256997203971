// The edits that people make to a table by hand, mended by the first quick fix and from the Command Palette.
import { describe, expect, test } from 'vitest';
import { ADDED_TOKENS, chatFolder, readFolder, reserved, textOf, TOKENS, TOKENS_MAP } from '../support/fixtures.mjs';
import { folderWith } from '../support/variations.mjs';
import { eventually, openModel, useEditor } from './editor.mjs';

let workbench, user;

useEditor((...started) => ([workbench, user] = started));

const numbered = (first, last) => reserved(...Array.from({ length: last - first + 1 }, (_, index) => first + index));
const table = (names) => ({ [ADDED_TOKENS]: Object.fromEntries(names.map((name, index) => [name, 100 + index])) });
const listing = (names) => ({ [TOKENS_MAP]: { additional_special_tokens: names } });
const NAMED = ['<|start|>', '<|end|>'];
const SOUND = table([...NAMED, ...numbered(0, 19)]);

const command = (title) => () => user.command(title);
const deleteLines = async (lines) => {
  for (let line = 0; line < lines; line++) await user.keyboard.press('Control+Shift+K');
};
const typeLineBelow = async (text) => {
  await user.keyboard.press('Control+Enter');
  await user.keyboard.insertText(text);
};
const copyLines = async (lines) => {
  for (let line = 1; line < lines; line++) await user.keyboard.press('Shift+ArrowDown');
  await user.command('Copy Line Down');
};
const typeOver = async (text) => {
  await user.keyboard.press('Control+d');
  await user.keyboard.type(text);
};

/** The files, the file and place of the edit, the edit, the files that were meant, and those after renumbering. */
const EDITS = {
  'a name typed beside the placeholder with its ID': [
    SOUND,
    ADDED_TOKENS,
    'reserved_5|',
    () => typeLineBelow('"<|tool|>": 107,'),
    table([...NAMED, ...numbered(0, 4), '<|tool|>', ...numbered(6, 19)]),
  ],
  'the same in a whole model': [
    chatFolder(),
    ADDED_TOKENS,
    'reserved_1|',
    () => typeLineBelow('"<|tool|>": 267,'),
    folderWith({ '<|reserved_1|>': '<|tool|>' }),
  ],
  'five deleted placeholders': [
    SOUND,
    ADDED_TOKENS,
    'reserved_5|',
    () => deleteLines(5),
    SOUND,
    table([...NAMED, ...numbered(0, 14)]),
  ],
  'ten pasted placeholders': [
    SOUND,
    ADDED_TOKENS,
    'reserved_5|',
    () => copyLines(10),
    table([...NAMED, ...numbered(0, 29)]),
  ],
  "a placeholder's ID on the first entry": [SOUND, ADDED_TOKENS, '100', () => typeOver('109'), SOUND],
  'five lines deleted from a list': [
    listing(numbered(5, 24)),
    TOKENS_MAP,
    'reserved_10|',
    () => deleteLines(5),
    listing(numbered(5, 24)),
    listing(numbered(5, 19)),
  ],
};

async function firstFix() {
  await user.keyboard.press('F8');
  await user.keyboard.press('Escape');
  await user.quickFix('');
}

describe.each([
  ['the first quick fix', firstFix],
  ['Renumber Placeholders', command('Renumber Placeholders')],
])('%s', (_, mend) => {
  test.each(Object.keys(EDITS))('mends %s', async (name) => {
    const [files, file, needle, edit, meant, renumbered = meant] = EDITS[name];
    const folder = await openModel(workbench, user, files, file);
    await user.goTo(textOf(files[file]), needle);
    await edit();
    await workbench.page.locator('.squiggly-error, .squiggly-warning, .squiggly-info').first().waitFor();
    await mend();
    await workbench.page
      .locator('.squiggly-error, .squiggly-warning, .squiggly-info')
      .first()
      .waitFor({ state: 'detached' });
    await user.save();
    await workbench.page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
    expect(readFolder(folder)[file]).toBe(textOf((mend === firstFix ? meant : renumbered)[file]));
    expect(await user.problemCount()).toBe(0);
  });
});

test("Reserve Placeholders fills the embedding's spare rows", async () => {
  const folder = await openModel(workbench, user, chatFolder(), ADDED_TOKENS);
  await user.command('Reserve Placeholders');
  await user.pick('spare');
  await user.answer('<|reserved_6|>', 'name');
  await eventually(() => readFolder(folder)[ADDED_TOKENS]).toBe(
    textOf(chatFolder([...TOKENS, ...numbered(6, 12)])[ADDED_TOKENS]),
  );
});
