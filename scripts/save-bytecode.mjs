// Saves the bytecode of our programs, for host/launch.ts.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import v8 from 'node:v8';
import vm from 'node:vm';

function compile(name) {
  const filename = `dist/${name}.bundle.js`;
  return new vm.Script(`(function (require, module, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`, {
    filename,
  });
}

function save(name, script) {
  const file = `dist/${name}.bundle.${process.versions.v8}-${process.platform}-${process.arch}.bin`;
  fs.writeFileSync(file, script.createCachedData());
}

// V8 compiles every function only with this flag, and takes bytecode only from a run with the flags that it has.
function saveWhole(name) {
  v8.setFlagsFromString('--no-lazy');
  const script = compile(name);
  v8.setFlagsFromString('--lazy');
  save(name, script);
}

/** A command runs half of the code. Loading the rest would cost more than compiling the few functions that it lacks. */
function saveWhatCheckRuns(name) {
  const script = compile(name);
  process.on('exit', () => save(name, script));
  // `check` would change V8's flags.
  v8.setFlagsFromString = () => {};
  process.argv.splice(2, Infinity, 'check', 'examples/sound');
  script.runInThisContext()(createRequire(path.resolve('dist/cli.js')), {}, path.resolve('dist'));
}

for (const name of ['server', 'child', 'library']) saveWhole(name);
saveWhatCheckRuns('cli');
