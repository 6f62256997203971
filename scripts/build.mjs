import { build } from 'esbuild';
import fs from 'node:fs';

const shared = { bundle: true, outdir: 'dist', logLevel: 'warning', legalComments: 'eof' };
// jsonc-parser's main entry loads its parts in a way that a bundler cannot follow.
const node = {
  ...shared,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  supported: { 'dynamic-import': false },
};

await Promise.all([
  build({ ...node, entryPoints: { cli: 'server/src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({ ...node, entryPoints: ['server/src/host/encoder-child.ts'], external: ['tokenizers'] }),
  // build({ ...node, entryPoints: ['client/src/extension.ts'], external: ['vscode'] }),
  // build({ ...shared, entryPoints: { inspector: 'client/src/webview/main.ts' }, target: 'es2022' }),
]);
fs.chmodSync('dist/cli.js', 0o755);
