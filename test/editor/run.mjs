// Runs the extension-host suite: in code-server where that is installed, else in desktop VS Code.
// With code-server it goes on to the tests that drive the packed extension through its interface.
import { runTests } from '@vscode/test-electron';
import { execSync } from 'node:child_process';
import path from 'node:path';
import { AT, changed, chatFolder, only, TC, textOf, TJ, tokensWith, writeFolder } from '../support/fixtures.mjs';
import useScratch from '../support/scratch-setup.mjs';
import { findCodeServer } from './workbench.mjs';

const FOLDERS = {
  typing: only(chatFolder(), AT),
  hover: chatFolder(),
  renumber: chatFolder(tokensWith({ '<|reserved_2|>': '<|reserved_20|>' })),
  claim: chatFolder(),
  rename: chatFolder(),
  siblings: chatFolder(),
  structure: { [TC]: JSON.stringify(chatFolder()[TC]) },
  ignore: changed((files) => (files[TC].pad_token = '<|im_end|>'), only(chatFolder(), TJ, TC)),
  mark: { [AT]: `\uFEFF${textOf(chatFolder()[AT])}` },
  unrelated: { 'config.json': '{ "eos_token_id": "none" }' },
};

const removeScratch = useScratch();
try {
  const files = Object.entries(FOLDERS).flatMap(([folder, inside]) =>
    Object.entries(inside).map(([name, content]) => [`${folder}/${name}`, content]),
  );
  await runTests({
    vscodeExecutablePath: findCodeServer() && path.resolve('test/editor/launcher.mjs'),
    extensionDevelopmentPath: path.resolve(),
    extensionTestsPath: path.resolve('test/editor/host-suite.cjs'),
    launchArgs: [writeFolder(Object.fromEntries(files)), '--disable-extensions'],
  });
} finally {
  removeScratch();
}
if (findCodeServer()) execSync('npx vitest run --project editor', { stdio: 'inherit' });
else console.log('The interface tests did not run: they need code-server. See docs/development.md.');
