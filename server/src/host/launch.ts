// What each of our programs in dist consists of. It runs the bundle of its name without compiling it, which is a fifth
// of the time of checking a small folder: from the build's bytecode on the Node that built it, and else from Node's cache.
import { existsSync, readFileSync } from 'node:fs';
import modules from 'node:module';
import { Script } from 'node:vm';

const stem = __filename.replace(/js$/, 'bundle');
const compiled = `${stem}.${process.versions.v8}-${process.platform}-${process.arch}.bin`;

if (existsSync(compiled)) {
  // scripts/save-bytecode.mjs writes it, and describes it.
  const saved = readFileSync(compiled);
  const sourceEnd = saved.indexOf(0);
  const options = { filename: `${stem}.js`, cachedData: saved.subarray(sourceEnd + 1) };
  const script = new Script(saved.toString('latin1', 0, sourceEnd), options);
  (script.runInThisContext() as (...scope: unknown[]) => void)(require, module, __dirname);
} else {
  // Node has it from version 22 on.
  (modules as { enableCompileCache?: () => void }).enableCompileCache?.();
  module.exports = modules.createRequire(__filename)(`${stem}.js`) as unknown;
}
