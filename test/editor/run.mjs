// Usage: run.mjs desktop|code-server. Runs the extension-host suite on the files that are packed.
import { runTests } from '@vscode/test-electron';
import path from 'node:path';
import { stageExtension } from '../../scripts/extension-files.mjs';
import {
  ADDED_TOKENS,
  changed,
  chatFolder,
  only,
  scratchFolder,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  tokensWith,
  writeFolder,
} from '../support/fixtures.mjs';
import useScratch from '../support/scratch-setup.mjs';

const FOLDERS = {
  typing: only(chatFolder(), ADDED_TOKENS),
  hover: chatFolder(),
  renumber: chatFolder(tokensWith({ '<|reserved_2|>': '<|reserved_20|>' })),
  claim: chatFolder(),
  rename: chatFolder(),
  siblings: chatFolder(),
  structure: { [TOKENIZER_CONFIG]: JSON.stringify(chatFolder()[TOKENIZER_CONFIG]) },
  ignore: changed(
    (files) => (files[TOKENIZER_CONFIG].pad_token = '<|im_end|>'),
    only(chatFolder(), TOKENIZER, TOKENIZER_CONFIG),
  ),
  mark: { [ADDED_TOKENS]: `\uFEFF${textOf(chatFolder()[ADDED_TOKENS])}` },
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
