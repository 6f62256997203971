// A server that is gone must not look like a workspace without faults.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { AT, retyped, writeFolder } from '../support/fixtures.mjs';
import { program } from '../support/programs.mjs';
import { User } from './user.mjs';
import { packedExtension, startWorkbench } from './workbench.mjs';

let workbench, page, user;

beforeAll(async () => {
  workbench = await startWorkbench({ vsix: packedExtension() });
  page = workbench.page;
  user = new User(page);
});
afterAll(() => workbench?.stop());

const underline = () => page.locator('.squiggly-error').first();
const stoppedItem = () => page.locator('.statusbar-item', { hasText: 'Tokenizer Lens stopped' });

async function openFault() {
  const folder = writeFolder(retyped(AT, '272', '272,'));
  await workbench.open({ folder });
  await user.openFile(path.join(folder, AT));
}

async function expectOneMessage() {
  await stoppedItem().waitFor();
  await user.command('Notifications: Show Notifications');
  const messages = page.locator('.notifications-center .notification-list-item-message');
  await messages.first().waitFor();
  expect(await messages.allInnerTexts()).toEqual([expect.stringContaining('nothing is checked')]);
}

test('the server runs on Electron; when it is killed, one message says so and restarts it', async () => {
  await openFault();
  await underline().waitFor();
  const [server] = workbench.servers();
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
  await page
    .locator('.output-view .view-line', { hasText: /Cannot.find.module/ })
    .first()
    .waitFor();

  fs.renameSync(`${bundle}.away`, bundle);
  await stoppedItem().click();
  await underline().waitFor();
});
