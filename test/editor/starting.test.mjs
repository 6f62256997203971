// Faults are found without being looked for, and a server that is gone does not look like a workspace without faults.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  ADDED_TOKENS,
  chatFolder,
  JINJA,
  MODEL_CONFIG,
  retyped,
  scratchFolder,
  writeFolder,
} from '../support/fixtures.mjs';
import { program } from '../support/programs.mjs';
import { useEditor } from './editor.mjs';

let workbench, page, user;

// Under a test's clock, VS Code draws neither the Explorer's marks nor a log.
useEditor(
  (...started) => {
    [workbench, user] = started;
    ({ page } = workbench);
  },
  { realClock: true },
);

const underline = () => page.locator('.squiggly-error').first();
const stoppedItem = () => page.locator('.statusbar-item', { hasText: 'Tokenizer Lens stopped' });

async function openFault() {
  const folder = writeFolder(retyped(ADDED_TOKENS, '272', '272,'));
  await workbench.open({ folder });
  await user.openFile(path.join(folder, ADDED_TOKENS));
}

async function expectOneMessage() {
  await stoppedItem().waitFor();
  await user.command('Notifications: Show Notifications');
  const messages = page.locator('.notifications-center .notification-list-item-message');
  await messages.first().waitFor();
  expect(await messages.allInnerTexts()).toEqual([expect.stringContaining('nothing is checked')]);
}

test('a workspace with no file open shows its faults', async () => {
  const root = scratchFolder();
  writeFolder(retyped(ADDED_TOKENS, '272', '272,'), path.join(root, 'run', 'checkpoint-1'));
  await workbench.open({ folder: root });
  await page.locator('.explorer-item.monaco-icon-label[aria-label*="Contains emphasized items"]').waitFor();
  await user.command('Tokenizer Lens: Check Workspace');
  await user.notification('1 error in 1 folder.').getByRole('button', { name: 'Show Problems' }).click();
  await page.locator('.markers-panel').getByText('json-syntax').waitFor();
});

test.each([
  [MODEL_CONFIG, retyped(MODEL_CONFIG, '280', '270'), 'warning'],
  [JINJA, { ...chatFolder(), [JINJA]: '{% if %}' }, 'error'],
])('a faulty %s outside the workspace starts the extension', async (name, files, level) => {
  await workbench.open({ folder: writeFolder({ 'notes.txt': '' }) });
  await user.openFile(path.join(writeFolder(files), name));
  await page.locator(`.squiggly-${level}`).first().waitFor();
});

test('the server runs on Electron; when it is killed, one message says so and restarts it', async () => {
  await openFault();
  await underline().waitFor();
  // The servers of earlier windows linger.
  const server = workbench.servers().at(-1);
  expect(server.line).toContain(program('ELECTRON'));

  process.kill(server.pid, 'SIGKILL');
  await expectOneMessage();
  await page.getByRole('button', { name: 'Restart', exact: true }).click();
  await user.statusItem().waitFor();
  await underline().waitFor();
  expect(await stoppedItem().count()).toBe(0);
});

test('a server that cannot start is told of once, and its log has the reason', async () => {
  const extensions = path.join(workbench.home, 'extensions');
  const installed = fs.readdirSync(extensions).find((name) => name.startsWith('tokenizer-lens'));
  const bundle = path.join(extensions, installed, 'dist', 'server.js');
  fs.renameSync(bundle, `${bundle}.away`);
  await openFault();
  await expectOneMessage();
  await page.getByRole('button', { name: 'Show Log' }).click();
  await page.locator('.output-view .view-line').first().waitFor();
  const logs = fs
    .readdirSync(workbench.home, { recursive: true })
    .filter((name) => name.endsWith('Tokenizer Lens.log'));
  expect(logs.map((name) => fs.readFileSync(path.join(workbench.home, name), 'utf8')).join()).toContain(
    'Cannot find module',
  );

  fs.renameSync(`${bundle}.away`, bundle);
  await stoppedItem().click();
  await underline().waitFor();
});
