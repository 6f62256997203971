// Usage: npm run bench [-- FOLDER]. Prints our times and memory as ratios to a baseline measured in the same run.
import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CLI, LspClient, uriOf } from '../support/lsp-client.mjs';
import { generateFolder } from './generate.mjs';

const ROUNDS = 5;
const JSON_SERVER = 'vscode-langservers-extracted';
const CACHE = path.resolve('node_modules/.cache/tokenizer-lens');

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

function jsonServer() {
  const folder = path.join(CACHE, 'node_modules', JSON_SERVER);
  fs.mkdirSync(CACHE, { recursive: true });
  if (!fs.existsSync(folder))
    execSync(`npm install --silent --ignore-scripts --prefix . ${JSON_SERVER}@4.10.0`, { cwd: CACHE });
  return [path.join(folder, 'bin/vscode-json-language-server'), '--stdio'];
}

async function commandLine(folder) {
  const parse = `for (const name of fs.readdirSync('.')) if (name.endsWith('.json')) JSON.parse(fs.readFileSync(name, 'utf8'))`;
  const run = (...args) => {
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder });
    if (status > 1) throw new Error(String(stderr));
  };
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await timed(() => run(CLI, 'check')));
    theirs.push(await timed(() => run('-e', parse)));
  }
  return [median(ours), median(theirs)];
}

/** In turn writes a faulty text for the sound one, and takes it back. A hover follows each change at once. */
async function typing(client, file, start, sound, faulty) {
  const isFound = (all) => all.some(({ range }) => Math.abs(range.start.line - start.line) <= 1);
  const position = { ...start, character: start.character + 1 };
  const [keystrokes, hovers] = [[], []];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const [old, text] = round % 2 === 0 ? [sound, faulty] : [faulty, sound];
    const end = { ...start, character: start.character + old.length };
    const begun = performance.now();
    await client.change(file, [{ range: { start, end }, text }]);
    hovers.push(await timed(() => client.request('textDocument/hover', file, { position })));
    await client.diagnostics(file, (all) => (text === faulty) === isFound(all));
    keystrokes.push(performance.now() - begun);
  }
  return { keystroke: median(keystrokes), hover: median(hovers) };
}

async function editing(folder, args) {
  const file = path.join(folder, 'tokenizer.json');
  const text = fs.readFileSync(file, 'utf8');
  const client = await LspClient.start({ args });
  // Encoding the message is the client's work, so it is done before the clock starts.
  const textDocument = { uri: uriOf(file), languageId: 'json', version: 1, text };
  const message = Buffer.from(
    JSON.stringify({ jsonrpc: '2.0', method: 'textDocument/didOpen', params: { textDocument } }),
  );
  client.texts.set(file, text);
  const open = await timed(() => {
    client.process.stdin.write(`Content-Length: ${message.length}\r\n\r\n`);
    client.process.stdin.write(message);
    return client.diagnostics(file);
  });
  // The JSON server knows no fault but a repeated key, so both changes make one.
  const vocabulary = text.slice(text.indexOf('"vocab"'));
  const [, zero, , , one] = /("([^"\\]*)0([^"\\]?)": ?)\d+,\s*("\2[1]\3": ?)/.exec(vocabulary);
  const [entry] = /"[^"\\]+": ?\d+,/.exec(vocabulary.slice(40_000));
  const typed = await typing(client, file, client.rangeOf(file, one).start, one, zero);
  const pasted = await typing(client, file, client.rangeOf(file, entry).start, '', entry);
  const status = `/proc/${client.process.pid}/status`;
  const memory = fs.existsSync(status) ? Number(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(status, 'utf8'))[1]) / 1024 : NaN;
  client.stop();
  return { open, typed, pasted, memory };
}

const folder = process.argv[2] ? path.resolve(process.argv[2]) : generateFolder(path.join(CACHE, 'bench'));
const megabytes = (fs.statSync(path.join(folder, 'tokenizer.json')).size / 1e6).toFixed(1);
console.log(
  `${megabytes} MB; Node ${process.versions.node}; ${os.availableParallelism()} cores of ${os.cpus()[0].model}`,
);
const checking = await commandLine(folder);
const [ours, theirs] = [await editing(folder), await editing(folder, jsonServer())];
const rows = {
  'check, beside JSON.parse (ms)': checking,
  'check on examples/sound, beside the same (ms)': await commandLine(path.resolve('examples/sound')),
  'open to diagnostics (ms)': [ours.open, theirs.open],
  'keystroke to diagnostics (ms)': [ours.typed.keystroke, theirs.typed.keystroke],
  'hover after a keystroke (ms)': [ours.typed.hover, theirs.typed.hover],
  'pasted entry to diagnostics (ms)': [ours.pasted.keystroke, theirs.pasted.keystroke],
  'hover after that (ms)': [ours.pasted.hover, theirs.pasted.hover],
  'peak memory (MB, Linux only)': [ours.memory, theirs.memory],
};
const line = ([name, [mine, baseline]]) => [
  name,
  { ours: Math.round(mine), baseline: Math.round(baseline), ratio: Number((mine / baseline).toFixed(3)) },
];
console.table(Object.fromEntries(Object.entries(rows).map(line)));
