// What each of our programs in dist consists of. Each runs the bundle of its name, with the bytecode that the build
// left for this very runtime if there is any: compiling is otherwise half the time of checking a small folder.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

const stem = path.join(__dirname, 'bundles', path.basename(__filename, '.js'));
const bytecode = `${stem}.${process.versions.v8}-${process.platform}-${process.arch}.bin`;
const script = new vm.Script(fs.readFileSync(`${stem}.js`, 'utf8'), {
  filename: `${stem}.js`,
  cachedData: fs.existsSync(bytecode) ? fs.readFileSync(bytecode) : undefined,
});
(script.runInThisContext() as (...scope: unknown[]) => void)(require, module, __dirname);
