// Usage: npm run package [-- TARGET... | all]. Makes one .vsix for each platform, with that platform's native library.
import { createVSIX } from '@vscode/vsce';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { manifest, NATIVE_LIBRARIES, stageExtension, thisPlatform } from './extension-files.mjs';

async function pack(target) {
  if (!(target in NATIVE_LIBRARIES))
    throw new Error(`The targets are: all, ${Object.keys(NATIVE_LIBRARIES).join(', ')}.`);
  const stage = stageExtension(fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-')), target);
  const packagePath = path.resolve(`${manifest.name}-${target}-${manifest.version}.vsix`);
  await createVSIX({
    cwd: stage,
    packagePath,
    target: NATIVE_LIBRARIES[target] && target,
    dependencies: false,
    allowMissingRepository: true,
  });
  fs.rmSync(stage, { recursive: true });
}

const named = process.argv.slice(2);
for (const target of named.includes('all') ? Object.keys(NATIVE_LIBRARIES) : named.length ? named : [thisPlatform()])
  await pack(target);
