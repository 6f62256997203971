#!/usr/bin/env node
// Stands in for VS Code's executable under @vscode/test-electron, and runs the suite in code-server.
import { startWorkbench } from './workbench.mjs';

const TIME_LIMIT_MS = 5 * 60_000;

const args = process.argv.slice(2);
const option = (name) => args.find((arg) => arg.startsWith(`--${name}=`)).slice(name.length + 3);

const { page, host, open, stop } = await startWorkbench();
try {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  setTimeout(() => finish(1), TIME_LIMIT_MS).unref();
  await page.exposeFunction(
    'codeAutomationLog',
    (_, parts) => /^(Ignoring fetching|Creating a socket)/.test(parts) || console.log(...[parts].flat()),
  );
  await page.exposeFunction('codeAutomationExit', finish);
  const payload = ['extensionDevelopmentPath', 'extensionTestsPath'].map((name) => [
    name,
    `vscode-remote://${host}${option(name)}`,
  ]);
  await open({ folder: args[0], payload: JSON.stringify(payload) });
  process.exitCode = await finished;
} finally {
  await stop();
}
