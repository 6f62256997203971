// The command line on many folders at once.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import {
  ADDED_TOKENS,
  chatFolder,
  JINJA,
  MODEL_CONFIG,
  readFolder,
  retyped,
  scratchFolder,
  TOKENIZER_CONFIG,
  without,
  GENERATION_CONFIG,
  writeFolder,
} from '../support/fixtures.mjs';
import { folderWith, withRole, withTemplate } from '../support/variations.mjs';

const PAD_IS_EOS = withRole('pad_token', '<|im_end|>', without(chatFolder(), MODEL_CONFIG, GENERATION_CONFIG));
const TRAILING_COMMA = retyped(ADDED_TOKENS, '272', '272,');

function tree(folders) {
  const root = scratchFolder();
  for (const [name, files] of Object.entries(folders)) writeFolder(files, path.join(root, name));
  return root;
}

const checkpoints = (...all) => tree(Object.fromEntries(all.map((files, index) => [`checkpoint-${index}`, files])));
const rulesOf = async (args, cwd) => (await cliJson(['check', ...args], { cwd })).findings.map(({ rule }) => rule);

test('a finding that checkpoints share is printed once, and JSON has every one', async () => {
  const cwd = checkpoints(...Array(4).fill(TRAILING_COMMA));
  const { stdout } = await cli(['check'], { cwd });
  expect(stdout.match(/\[json-syntax\]/g)).toHaveLength(1);
  expect(stdout).toContain('The same in 3 more folders: checkpoint-1, checkpoint-2 and checkpoint-3');
  expect(await rulesOf([], cwd)).toHaveLength(4);
});

test("the checkpoint whose tokens differ from most of its siblings' is pointed out", async () => {
  const other = folderWith({ '<|note|>': '<|tool|>' });
  const { findings } = await cliJson(['check'], { cwd: checkpoints(chatFolder(), other, chatFolder()) });
  expect(findings).toMatchObject([{ rule: 'odd-checkpoint', file: expect.stringMatching(/^checkpoint-1/) }]);
  expect(findings[0].message).toContain('"<|tool|>" is ID 272 (special) here, but no token in 2 other checkpoints');
  expect(await rulesOf([], checkpoints(chatFolder(), other))).toEqual([]);
  expect(await rulesOf([], tree({ a: chatFolder(), b: other, c: chatFolder() }))).toEqual([]);
});

test('an ignore entry is unused only if every folder that it covers was checked', async () => {
  const cwd = tree({ a: chatFolder(), b: PAD_IS_EOS });
  writeFolder({ '.tokenizer-lens.json': { ignore: [{ rule: 'pad-is-eos' }, { rule: 'double-bos' }] } }, cwd);
  expect((await cliJson(['check'], { cwd })).findings).toMatchObject([
    { rule: 'unused-ignore', file: '.tokenizer-lens.json', line: 6 },
  ]);
  expect(await rulesOf(['a'], cwd)).toEqual([]);
});

test('ignoring one token hides no other that shared its finding', async () => {
  const files = withTemplate(
    '{% for m in messages %}<|im_start|> {{ m.content }}<|im_end|> {% endfor %}{{ "<|im_start|> " if add_generation_prompt }}',
    folderWith({ '<|im_start|>': { rstrip: true }, '<|im_end|>': { rstrip: true } }),
  );
  const cwd = writeFolder({ ...files, '.tokenizer-lens.json': { ignore: [{ token: '<|im_start|>' }] } });
  expect((await cliJson(['check'], { cwd })).findings).toMatchObject([
    { rule: 'marker-eats-space', token: '<|im_end|>' },
  ]);
});

test('a vocabulary is ours beside a config.json, and not alone', async () => {
  const vocabulary = { 'vocab.txt': '[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\n' };
  const cwd = tree({
    bert: { ...vocabulary, [MODEL_CONFIG]: { model_type: 'bert', vocab_size: 6 } },
    words: vocabulary,
  });
  expect((await cli(['check'], { cwd })).stdout).toMatch(/beyond-vocab-size[^]*in 1 folder\./);
});

test('--changed checks only the folders of the files, and passes over what is no model', () => {
  const cwd = tree({
    model: chatFolder(),
    'model/checkpoint-1': TRAILING_COMMA,
    app: { [MODEL_CONFIG]: {} },
    bad: TRAILING_COMMA,
  });
  const status = (...files) => run(['check', '--changed', ...files], { cwd }).status;
  expect([
    status(`model/${TOKENIZER_CONFIG}`, `app/${MODEL_CONFIG}`),
    status(`app/${MODEL_CONFIG}`, 'gone/vocab.txt'),
    status(`bad/${JINJA}`),
  ]).toEqual([0, 0, 1]);
});

test("annotations and SARIF give paths from the repository's root", () => {
  const root = tree({ 'my model': TRAILING_COMMA });
  const options = { cwd: path.join(root, 'my model'), env: { GITHUB_WORKSPACE: root } };
  expect(run(['check', '--format', 'github'], options).stdout).toContain(`file=my model/${ADDED_TOKENS},`);
  const [result] = JSON.parse(run(['check', '--format', 'sarif'], options).stdout).runs[0].results;
  expect([result.ruleId, result.level, result.locations[0].physicalLocation.artifactLocation.uri]).toEqual([
    'json-syntax',
    'error',
    `my%20model/${ADDED_TOKENS}`,
  ]);
});

test('SARIF has what code scanning asks for, no link into the manual, and fingerprints that outlast a new line', async () => {
  const cwd = writeFolder(TRAILING_COMMA);
  const sarif = async () => JSON.parse((await cli(['check', '--format', 'sarif'], { cwd })).stdout);
  const { $schema, runs } = await sarif();
  const { rules } = runs[0].tool.driver;
  expect($schema).toContain('sarif-2.1.0');
  expect(rules.filter(({ shortDescription, help }) => !shortDescription.text || !help.text)).toEqual([]);
  expect(JSON.stringify(rules)).not.toMatch(/\]\([\w#-]/);

  writeFolder({ [ADDED_TOKENS]: `\n${TRAILING_COMMA[ADDED_TOKENS]}` }, cwd);
  expect(Object.keys(runs[0].results[0].partialFingerprints)).toHaveLength(1);
  expect((await sarif()).runs[0].results[0].partialFingerprints).toEqual(runs[0].results[0].partialFingerprints);
});

test('fix goes on past a folder that it cannot write, and says which', async () => {
  const cwd = tree({ a: TRAILING_COMMA, b: TRAILING_COMMA, c: TRAILING_COMMA });
  fs.chmodSync(path.join(cwd, 'b', ADDED_TOKENS), 0o444);
  const { status, stderr } = await cli(['fix'], { cwd });
  expect([
    status,
    ...['a', 'b', 'c'].map((name) => readFolder(path.join(cwd, name))[ADDED_TOKENS].includes('272,')),
  ]).toEqual([2, false, true, false]);
  expect(stderr).toContain(`b: Could not write ${ADDED_TOKENS}: it is read-only. Nothing was changed in this folder.`);
});
