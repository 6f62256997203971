import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { compileKernel } from './compile-kernel.mjs';

const PROGRAMS = ['cli', 'server', 'child', 'library'];
const DATA_READERS = ['apache-arrow', 'csv-parse', 'hyparquet', 'hyparquet-compressors'];

const shared = {
  bundle: true,
  outdir: 'dist',
  logLevel: 'warning',
  minifySyntax: true,
  minifyWhitespace: true,
  metafile: true,
};
// V8 makes a large table sooner from JSON than from an object literal.
const tablesAsJson = {
  name: 'tables-as-json',
  setup: (bundler) =>
    bundler.onLoad({ filter: /[\\/]loaders[\\/].*\.json$/ }, ({ path }) => {
      const json = JSON.stringify(JSON.parse(fs.readFileSync(path, 'utf8')));
      return { contents: `export default JSON.parse(${JSON.stringify(json)})` };
    }),
};
// jsonc-parser's main entry loads its parts in a way that a bundler cannot follow.
const node = {
  ...shared,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  supported: { 'dynamic-import': false },
};

// These are bundles of their own, loaded when they are needed, so that `check` does not pay for reading them.
const APART = new Map([['../lsp/server', './server.js'], ...DATA_READERS.map((name) => [name, `./${name}.bundle.js`])]);
const bundlesApart = {
  name: 'bundles-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ path }) =>
      APART.has(path) ? { path: APART.get(path), external: true } : null,
    ),
};

// The form in which host/launch.ts runs a bundle.
const launched = {
  ...node,
  entryNames: '[name].bundle',
  plugins: [tablesAsJson, bundlesApart],
};

await compileKernel();
fs.rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  build({
    ...node,
    entryPoints: PROGRAMS.map((out) => ({ in: 'server/src/host/launch.ts', out })),
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({
    ...launched,
    entryPoints: {
      cli: 'server/src/cli/main.ts',
      server: 'server/src/lsp/server.ts',
      child: 'server/src/workspace/child-main.ts',
      library: 'server/src/host/library-main.ts',
    },
    external: ['tokenizers'],
  }),
  build({ ...node, entryPoints: DATA_READERS.map((name) => ({ in: name, out: `${name}.bundle` })) }),
  build({ ...node, entryPoints: ['client/src/extension.ts'], external: ['vscode'] }),
  build({
    ...shared,
    entryPoints: { inspector: 'client/src/webview/main.ts' },
    mainFields: ['module', 'main'],
    target: 'es2022',
  }),
  build({ ...shared, entryPoints: ['client/src/webview/inspector.css'] }),
]);
fs.chmodSync('dist/cli.js', 0o755);

for (const program of PROGRAMS) execFileSync(process.execPath, ['scripts/save-bytecode.mjs', program]);

// The licences of the bundled packages ask to travel with them.
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
const notices = [...packages].sort().map((folder) => {
  const licence = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const { name, license } = JSON.parse(fs.readFileSync(`${folder}/package.json`, 'utf8'));
  return `${name}\n\n${licence ? fs.readFileSync(`${folder}/${licence}`, 'utf8').trim() : license}\n`;
});
fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join('\n---\n\n'));
