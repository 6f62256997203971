// What each of our programs in dist consists of. It runs the bundle of its name without compiling it, which is a fifth
// of the time of checking a small folder: from the build's bytecode on the Node that built it, and else from Node's cache.
import fs from 'node:fs';
import modules from 'node:module';
import vm from 'node:vm';

const stem = __filename.replace(/js$/, 'bundle');
const bytecode = `${stem}.${process.versions.v8}-${process.platform}-${process.arch}.bin`;

if (fs.existsSync(bytecode)) {
  const source = `(function (require, module, __dirname) {${fs.readFileSync(`${stem}.js`, 'utf8')}\n})`;
  const script = new vm.Script(source, { filename: `${stem}.js`, cachedData: fs.readFileSync(bytecode) });
  (script.runInThisContext() as (...scope: unknown[]) => void)(require, module, __dirname);
} else {
  // Node has it from version 22 on.
  (modules as { enableCompileCache?: () => void }).enableCompileCache?.();
  module.exports = modules.createRequire(__filename)(`${stem}.js`) as unknown;
}
