// Writes the files that are generated from the rules. With --check, it fails if one is stale.
import { build } from 'esbuild';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

// The rules are TypeScript, which Node 20 cannot import.
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-'));
const outfile = path.join(scratch, 'generated.mjs');
await build({
  entryPoints: ['scripts/generated-files.mjs'],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
});
const { GENERATED } = await import(pathToFileURL(outfile));
fs.rmSync(scratch, { recursive: true });

for (const [file, text] of Object.entries(GENERATED)) {
  if (!process.argv.includes('--check')) fs.writeFileSync(file, text);
  else if (fs.readFileSync(file, 'utf8') !== text) {
    console.error(`${file} is stale. Run "npm run generate:docs".`);
    process.exitCode = 1;
  }
}
