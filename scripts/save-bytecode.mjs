// node scripts/save-bytecode.mjs PROGRAM: saves a program of dist for host/launch.ts.
// The file holds its source as a function in ASCII, a zero byte, and V8's bytecode of that source.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import v8 from 'node:v8';
import vm from 'node:vm';

const stem = `dist/${process.argv[2]}.bundle`;

// Decoding UTF-8 would cost as much as loading the bytecode. The bundler has escaped all but regular expressions.
const inAscii = (code) =>
  code.replace(/[^\t\n -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const wrapped = `(function (require, module, __dirname) {${inAscii(fs.readFileSync(`${stem}.js`, 'utf8'))}\n})`;
// V8 copies bytecode that does not begin at a multiple of 8.
const source = wrapped.padEnd(wrapped.length | 7);
const compile = () => new vm.Script(source, { filename: `${stem}.js` });

function save(script) {
  const file = `${stem}.${process.versions.v8}-${process.platform}-${process.arch}.bin`;
  fs.writeFileSync(file, Buffer.concat([Buffer.from(`${source}\0`), script.createCachedData()]));
}

// V8 compiles every function only with this flag, and takes bytecode only from a run with the flags that it has.
function saveWhole() {
  v8.setFlagsFromString('--no-lazy');
  const script = compile();
  v8.setFlagsFromString('--lazy');
  save(script);
}

/** A command runs half of the code. Loading the rest would cost more than compiling the few functions that it lacks. */
function saveWhatCheckRuns() {
  const script = compile();
  process.on('exit', () => save(script));
  // `check` would change V8's flags.
  v8.setFlagsFromString = () => {};
  process.argv.splice(2, Infinity, 'check', 'examples/sound');
  script.runInThisContext()(createRequire(path.resolve('dist/cli.js')), {}, path.resolve('dist'));
}

if (process.argv[2] === 'cli') saveWhatCheckRuns();
else saveWhole();
