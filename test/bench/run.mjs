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

/** Opens tokenizer.json, then in turn repeats a key of the vocabulary and takes the repeat back. */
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
  const entries = /"[^"\\]+": ?\d+,/g;
  entries.lastIndex = text.indexOf('"vocab"') + 40_000;
  const [entry] = entries.exec(text);
  const { start } = client.rangeOf(file, entry);
  const repeated = (all) => all.some(({ range }) => Math.abs(range.start.line - start.line) <= 1);
  const [keystrokes, hovers] = [[], []];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const repeats = round % 2 === 0;
    const end = repeats ? start : { ...start, character: start.character + entry.length };
    const begun = performance.now();
    await client.change(file, [{ range: { start, end }, text: repeats ? entry : '' }]);
    hovers.push(
      await timed(() =>
        client.request('textDocument/hover', file, { position: { ...start, character: start.character + 1 } }),
      ),
    );
    await client.diagnostics(file, (all) => repeated(all) === repeats);
    keystrokes.push(performance.now() - begun);
  }
  const status = `/proc/${client.process.pid}/status`;
  const memory = fs.existsSync(status) ? Number(/VmHWM:\s+(\d+)/.exec(fs.readFileSync(status, 'utf8'))[1]) / 1024 : NaN;
  client.stop();
  return { open, keystroke: median(keystrokes), hover: median(hovers), memory };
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
  'open to diagnostics (ms)': [ours.open, theirs.open],
  'keystroke to diagnostics (ms)': [ours.keystroke, theirs.keystroke],
  'hover after a keystroke (ms)': [ours.hover, theirs.hover],
  'peak memory (MB, Linux only)': [ours.memory, theirs.memory],
};
const line = ([name, [mine, baseline]]) => [
  name,
  { ours: Math.round(mine), baseline: Math.round(baseline), ratio: Number((mine / baseline).toFixed(3)) },
];
console.table(Object.fromEntries(Object.entries(rows).map(line)));
