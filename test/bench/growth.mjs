// Usage: npm run bench:growth. Prints how the time and memory of `check` grow with ten times the input.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { chatFolder, scratchFolder, writeFolder } from '../support/fixtures.mjs';
import { CLI, LspClient } from '../support/lsp-client.mjs';
import useScratch from '../support/scratch-setup.mjs';
import { generateFolder } from './generate.mjs';

const SMALL = 0.35;
const REPORT_MEMORY = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

function spoilEverything({ added_tokens: added, model }) {
  for (const token of added) token.lstrip = 'no';
  for (const merge of model.merges) merge[1] += '?';
  for (const content of Object.keys(model.vocab)) model.vocab[content] = 7;
}

function measure(folder, [command, ...args] = ['check']) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, CLI, command, folder, ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0 && status !== 1) throw new Error(String(stderr));
  return { ms: performance.now() - start, mb: Number(stderr) / 1024 };
}

function row(small, large, [first, second] = []) {
  const [few, many] = [measure(small, first), measure(large, second)];
  const figures = (unit) =>
    `${Math.round(few[unit])} to ${Math.round(many[unit])} (${(many[unit] / few[unit]).toFixed(1)}x)`;
  return { 'time (ms)': figures('ms'), 'peak memory (MB)': figures('mb') };
}

function checkpoints(source, count) {
  const root = scratchFolder();
  for (let step = 0; step < count; step++)
    fs.cpSync(source, path.join(root, `checkpoint-${step}`), { recursive: true });
  return root;
}

/** 500 tokens of no family, on whose flags the two tables disagree. */
function spoilFlags({ added_tokens: added, model }, config) {
  for (let index = 0; index < 500; index++) {
    const id = Object.keys(model.vocab).length + index;
    const token = { ...added[0], content: `<${[...String(index)].map((digit) => 'abcdefghij'[digit]).join('')}_>` };
    added.push({ ...token, id });
    config.added_tokens_decoder[id] = { ...token, id: undefined, lstrip: true };
  }
}

/** The server's resident memory once it has checked 200 folders, of which 30 are large checkpoints. */
async function idleMegabytes(source) {
  const root = checkpoints(source, 30);
  for (let index = 0; index < 170; index++) writeFolder(chatFolder(), path.join(root, `model-${index}`));
  const client = await LspClient.start({ root });
  await client.connection.sendRequest('workspace/executeCommand', { command: 'tokenizerLens.checkFolders' });
  const kilobytes = spawnSync('ps', ['-o', 'rss=', '-p', String(client.process.pid)], { encoding: 'utf8' }).stdout;
  client.stop();
  return `${client.messages.at(-1).params.message} The idle server holds ${Math.round(kilobytes / 1024)} MB.`;
}

const removeScratch = useScratch();
try {
  const [sound, faulty] = [undefined, spoilEverything].map((spoil) =>
    [SMALL, 10 * SMALL].map((scale) => generateFolder(scratchFolder(), scale, spoil)),
  );
  const [from, to] = sound.map((folder) => Math.round(fs.statSync(path.join(folder, 'tokenizer.json')).size / 1e6));
  const [conflicting, family] = [generateFolder(scratchFolder(), SMALL, spoilFlags), generateFolder(scratchFolder())];
  const familyEdit = ['set-flag', '<unused0>', 'special=false', '--family'];
  console.table({
    [`sound, ${from} to ${to} MB`]: row(...sound),
    'every entry faulty': row(...faulty),
    '1 to 50 checkpoints': row(sound[0], checkpoints(sound[0], 50)),
    'check, to 500 fixes': row(conflicting, conflicting, [['check'], ['fix', '--unsafe']]),
    'an edit of 6,412 tokens, to its --diff': row(family, generateFolder(scratchFolder()), [
      familyEdit,
      [...familyEdit, '--diff'],
    ]),
  });
  console.log(await idleMegabytes(sound[0]));
} finally {
  removeScratch();
}
