// A failure of ours, or of the machine, is never a clean result.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run, runJson } from '../support/cli.mjs';
import { cli } from '../support/command.mjs';
import {
  ADDED_TOKENS,
  chatFolder,
  readFolder,
  retyped,
  scratchFolder,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  without,
  writeFolder,
} from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import { beforeFs, killingChildren } from '../support/mishaps.mjs';
import { BAD_PATTERN } from '../support/variations.mjs';
import { adapter, WEIGHTS, withWeights } from '../support/weights.mjs';

const RENAME = ['<|im_end|>', '<|eot|>'];
const BEFORE = readFolder(writeFolder(chatFolder()));
const AFTER = JSON.parse(JSON.stringify(BEFORE).replaceAll(...RENAME));
const POINTER = 'version https://git-lfs.github.com/spec/v1\n';
const ADAPTER_WEIGHTS = 'adapter_model.safetensors';

const rulesIn = (folder, options) => runJson(['check', folder], options).findings.map(({ rule }) => rule);

function killedAt(step, call) {
  const folder = writeFolder(chatFolder());
  const nodeFlags = beforeFs([step], `if (calls === ${call}) process.kill(process.pid, 'SIGKILL')`);
  expect(run(['rename', folder, ...RENAME], { nodeFlags }).signal).toBe('SIGKILL');
  return folder;
}

test.each([
  ['copyFileSync', 2, BEFORE],
  ['renameSync', 1, BEFORE],
  ['renameSync', 2, AFTER],
  ['renameSync', 5, AFTER],
  ['rmSync', 2, AFTER],
])('an edit that is killed at %s %i is one error, and fix makes it whole', async (step, call, whole) => {
  const folder = killedAt(step, call);
  expect(rulesIn(folder)).toEqual(['interrupted-edit']);
  expect([(await cli(['fix', folder])).status, readFolder(folder)]).toEqual([0, whole]);
});

test('half an edit refuses the next one, and is not finished over a later change', async () => {
  const folder = killedAt('renameSync', 2);
  expect((await cli(['add', folder, '<|a|>'])).stderr).toContain('an earlier edit was interrupted');
  writeFolder({ [ADDED_TOKENS]: `${BEFORE[ADDED_TOKENS]}\n` }, folder);
  expect((await cli(['fix', folder])).stdout).toContain('Take the edit back');
  expect(readFolder(folder)).toEqual({ ...BEFORE, [ADDED_TOKENS]: `${BEFORE[ADDED_TOKENS]}\n` });
});

test('an edit that is still running is no finding', () => {
  expect(rulesIn(writeFolder({ ...chatFolder(), [`.${TOKENIZER}.${process.pid}.new`]: '' }))).toEqual([]);
});

test.each([
  ['before it is read', 'checkpoint-1'],
  ['while it is read', 'checkpoint-2'],
])('a checkpoint that is deleted %s is passed over', (_, trigger) => {
  const root = scratchFolder();
  const [, gone] = [1, 2].map((step) => writeFolder(chatFolder(), path.join(root, `checkpoint-${step}`)));
  const remove = `if (String(args[0]).includes('${trigger}')) fs.rmSync(${JSON.stringify(gone)}, { recursive: true, force: true })`;
  const { status, stdout, stderr } = run(['check', root], { nodeFlags: beforeFs(['readFileSync'], remove) });
  expect([status, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('No findings in 1 folder'),
    expect.stringContaining('Passed over'),
  ]);
});

test("the library's process is started again, and if it dies twice that is said", () => {
  const folder = writeFolder(BAD_PATTERN);
  expect(rulesIn(folder, { nodeFlags: killingChildren('trial', 'calls === 1') })).toEqual(['invalid-value']);
  const { status, stdout } = run(['check', folder, '--strict'], { nodeFlags: killingChildren('trial', 'true') });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/Not checked: the steps of tokenizer.json, .*SIGKILL/)]);
});

test.each([
  ['the header', 1],
  ['a row', 8],
])('a disk error in %s of the weights is not taken for damage, or for a clean result', (_, call) => {
  const fail = `if (args[4] > 0 && ++global.reads >= ${call}) throw Object.assign(new Error(), { code: 'EIO' })`;
  const nodeFlags = beforeFs(['readSync'], `global.reads ??= 0; ${fail}`);
  expect(runJson(['check', writeFolder(withWeights())], { nodeFlags })).toMatchObject({
    findings: [],
    unchecked: [{ file: WEIGHTS, why: expect.stringContaining('the disk reports an error') }],
  });
});

test("an adapter's weights that are a pointer or a dead link are not checked, and --strict fails on that", async () => {
  const folder = writeFolder(adapter(withWeights()));
  const file = path.join(folder, ADAPTER_WEIGHTS);
  const results = async () => [await cli(['check', folder]), (await cli(['check', folder, '--strict'])).status];
  expect(await results()).toMatchObject([{ stdout: 'No findings in 1 folder.\n' }, 0]);
  fs.writeFileSync(file, POINTER);
  expect(await results()).toMatchObject([
    { status: 0, stdout: expect.stringMatching(/adapter's weights.*pointer/) },
    1,
  ]);
  fs.rmSync(file);
  fs.symlinkSync('nowhere', file);
  expect(await results()).toMatchObject([
    { status: 0, stdout: expect.stringMatching(/adapter's weights.*nowhere/) },
    1,
  ]);
});

test('--strict accepts that a file is missing', async () => {
  expect((await cli(['check', writeFolder(without(chatFolder(), TOKENIZER)), '--strict'])).status).toBe(0);
});

test.each([
  ['empty', ''],
  ['in a Markdown fence', `\`\`\`json\n${textOf(chatFolder()[ADDED_TOKENS])}\`\`\`\n`],
])('tokens refuses a file that is %s', async (_, text) => {
  for (const name of [ADDED_TOKENS, TOKENIZER_CONFIG, TOKENIZER, 'download.txt']) {
    const { status, stdout } = await cli([
      'tokens',
      path.join(writeFolder({ [name]: text }), name),
      '--format',
      'json',
    ]);
    expect([name, status, stdout]).toEqual([name, 2, '']);
  }
});

test('fix says why it leaves a finding, and advises only what it has not tried', async () => {
  const folder = writeFolder(retyped(TOKENIZER_CONFIG, '"eos_token"', '"bos_token": "<|start|>", "eos_token"'));
  const { stdout, stderr } = await cli(['fix', folder, '--unsafe']);
  expect(stderr).toContain('Add "--rule undefined-token"');
  expect(stdout).toContain('"fix --unsafe --rule undefined-token" has a fix for 1.');

  const blocked = writeFolder({ ...retyped(ADDED_TOKENS, '268', '2688'), 'config.json': '{ "a": }' });
  const refused = await cli(['fix', blocked, '--unsafe']);
  expect([refused.stderr, refused.stdout]).toEqual([
    expect.stringContaining('config.json cannot be read'),
    expect.not.stringContaining('"fix'),
  ]);
});

test('a pipe serves as a file', () => {
  const folder = writeFolder(chatFolder());
  spawnSync('bash', ['-c', '"$0" "$1" add "$2" --from <(echo "<|tool|>")', process.execPath, CLI, folder]);
  expect(runJson(['encode', folder, '--jsonl', '/dev/stdin'], { input: '{"text": "<|tool|>"}' }).ids).toEqual([266]);
});
