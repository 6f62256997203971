// Usage: run.mjs desktop|code-server. Runs the extension-host suite on the files that are packed.
import { runTests } from '@vscode/test-electron';
import path from 'node:path';
import { stageExtension } from '../../scripts/extension-files.mjs';
import {
  AT,
  changed,
  chatFolder,
  only,
  scratchFolder,
  TC,
  textOf,
  TJ,
  tokensWith,
  writeFolder,
} from '../support/fixtures.mjs';
import useScratch from '../support/scratch-setup.mjs';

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
    vscodeExecutablePath: process.argv[2] === 'desktop' ? undefined : path.resolve('test/editor/launcher.mjs'),
    extensionDevelopmentPath: stageExtension(scratchFolder('extension')),
    extensionTestsPath: path.resolve('test/editor/host-suite.cjs'),
    launchArgs: [writeFolder(Object.fromEntries(files)), '--disable-extensions'],
  });
} finally {
  removeScratch();
}
