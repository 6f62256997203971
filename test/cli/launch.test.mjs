// Bytecode that V8 refuses shows in nothing but the time.
import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli.mjs';
import { writeFolder } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';

const WATCHER = `
const vm = require('node:vm');
vm.Script.prototype.runInThisContext = function () {
  console.log(this.cachedDataRejected === false ? 'taken' : 'refused');
  process.exit();
};`;

test.each(['cli', 'server', 'child', 'library'])('%s.js starts from the bytecode of the build', (program) => {
  const watcher = path.join(writeFolder({ 'watcher.cjs': WATCHER }), 'watcher.cjs');
  const cli = path.join(path.dirname(CLI), `${program}.js`);
  expect(run([], { cli, nodeFlags: ['--require', watcher] }).stdout).toBe('taken\n');
});
