// Seeded properties that take the word of the tokenizers library, through the built command.
import { fork } from 'node:child_process';
import path from 'node:path';
import { Tokenizer } from 'tokenizers';
import { afterAll, expect, test } from 'vitest';
import { compare } from '../../server/src/inspect/compare';
import { run, runJson } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import {
  changed,
  chatFolder,
  MODEL_CONFIG,
  retyped,
  scratchFolder,
  TOKENIZER_CONFIG,
  TOKENIZER,
  TOKENS,
  without,
  writeFolder,
} from '../support/fixtures.mjs';
import { edited, folderOf, textsOf } from '../support/harness.mjs';
import { llamaFolder, slowFolder } from '../support/other-models.mjs';
import { seeds } from '../support/random.mjs';
import { soundPipeline, spoiltPipeline } from '../support/random-pipelines.mjs';
import { withSettings, withTokenizer } from '../support/variations.mjs';
import { withWeights } from '../support/weights.mjs';

let judge;
afterAll(() => judge?.kill());

/** The whole file, in a process that a panic may end. */
function raises(json) {
  judge ??= fork('dist/library.js', { execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  return new Promise((resolve) => {
    judge.removeAllListeners('message').on('message', (reply) => reply.result && resolve('error' in reply.result));
    judge.removeAllListeners('close').on('close', () => resolve(!(judge = undefined)));
    judge.send({ job: 'trial', input: { json, texts: ['ab a'], alsoPair: true } });
  });
}

test('a damaged tokenizer.json has an error if the library raises, and else no invalid value', async () => {
  const root = scratchFolder();
  const files = seeds(300).map((seed) => JSON.stringify(spoiltPipeline(seed), null, 1));
  files.forEach((json, seed) => writeFolder({ [TOKENIZER]: json }, path.join(root, String(seed))));
  const errors = (await cliJson(['check', '--target', 'tokenizers'], { cwd: root })).findings.filter(
    ({ severity }) => severity === 'error',
  );
  const wrong = [];
  for (const [seed, json] of files.entries()) {
    const rules = errors.filter(({ file }) => path.dirname(file) === String(seed)).map(({ rule }) => rule);
    if ((await raises(json)) ? rules.length === 0 : rules.includes('invalid-value'))
      wrong.push(`${seed} ${rules}: ${json.replace(/\s+/g, ' ')}`);
  }
  expect(wrong).toEqual([]);
  expect(errors.length).toBeGreaterThan(files.length / 2);
});

test('whenever two folders are called the same, they encode alike', async () => {
  const encoded = async (json) => {
    const tokenizer = Tokenizer.fromString(JSON.stringify(json));
    return Promise.all(
      ['ab abb', ' A é', '11 b ', '你'].map((text) =>
        tokenizer.encode(text).then(
          (encoding) => encoding.getIds(),
          () => 'raises',
        ),
      ),
    );
  };
  let same = 0;
  for (const seed of seeds(600)) {
    const [old, now] = [soundPipeline(seed), spoiltPipeline(seed, true)];
    if (
      compare(folderOf({ [TOKENIZER]: old }), folderOf({ [TOKENIZER]: now })).verdict !== 'same' ||
      (await raises(JSON.stringify(now)))
    )
      continue;
    same++;
    expect(await encoded(now), `seed ${seed}`).toEqual(await encoded(old));
  }
  expect(same).toBeGreaterThan(5);
});

const diff = (old, now, ...flags) => ['diff', writeFolder(old), writeFolder(now), ...flags];

test('a change that gives ordinary text other IDs is shown with such a text', async () => {
  const { verdict, reason } = await cliJson(
    diff(
      chatFolder(),
      withTokenizer((json) => json.model.merges.pop()),
    ),
  );
  expect([verdict, reason]).toEqual([
    'retokenized',
    expect.stringContaining('"user" was user (261) and is us er (260 259)'),
  ]);
});

test.each([
  [{ kind: 'remove', tokens: ['aspirin'] }, 'retokenized'],
  [{ kind: 'rename', token: 'aspirin', name: 'ibuprofen' }, 'retokenized'],
  [{ kind: 'remove', tokens: ['<tag>'] }, 'as-is'],
])('ordinary text holds an added word, but no tag: %o is %s', async (request, verdict) => {
  const files = chatFolder([...TOKENS, ['aspirin', { special: false }], ['<tag>', { special: false }]]);
  expect((await cliJson(diff(files, textsOf(edited(files, request))))).verdict).toBe(verdict);
});

test('encode says that dropout makes its IDs vary', async () => {
  const folder = writeFolder(withTokenizer((json) => (json.model.dropout = 0.1)));
  expect((await cli(['encode', folder, 'the user'])).stdout).toContain('dropout');
});

test('a row with another name and another use does not fit, and one that is only renamed does', () => {
  const claimed = (name, special) => edited(chatFolder(), { kind: 'add', tokens: [name], special });
  const asEos = edited(claimed('<|eot|>', true), { kind: 'set-role', role: 'eos', token: '<|eot|>' });
  expect(compare(asEos, claimed('</think>', false)).verdict).toBe('incompatible');
  expect(compare(asEos, edited(asEos, { kind: 'rename', token: '<|eot|>', name: '<|done|>' })).verdict).toBe('as-is');
});

test('--fail-on accepts the verdicts that are milder', async () => {
  const claimed = textsOf(edited(chatFolder(), { kind: 'add', tokens: ['<|tool|>'] }));
  expect(['as-is', 'resize'].map((verdict) => run(diff(chatFolder(), claimed, '--fail-on', verdict)).status)).toEqual([
    1, 0,
  ]);
  expect(
    (
      await cliJson(
        diff(
          chatFolder(),
          changed((files) => (files[MODEL_CONFIG].vocab_size = 320)),
        ),
      )
    ).settings,
  ).toMatchObject([{ name: 'vocab_size' }]);
});

test('encode builds what each loader builds, also without tokenizer.json, or says why it cannot', async () => {
  const ids = (files, ...args) => runJson(['encode', writeFolder(files), ...args]).ids;
  expect(['tokenizers', 'v5'].map((target) => ids(llamaFolder(), ' a', '--target', target))).toEqual([[5, 8], [8]]);
  expect(ids(slowFolder(), 'user<|im_end|>')).toEqual([261, 264]);
  const { ids: unknown, notes } = await cliJson([
    'encode',
    writeFolder(withSettings({ auto_map: { AutoTokenizer: ['a.B'] } })),
    'a',
    '--target',
    'v5',
  ]);
  expect([unknown, notes[0].message]).toEqual([null, expect.stringContaining('Python code')]);
});

test('what could not be checked is said in one line', async () => {
  expect((await cli(['check', writeFolder(withWeights())])).stdout).toBe('No findings in 1 folder.\n');
  expect((await cli(['check', writeFolder(without(chatFolder(), TOKENIZER, MODEL_CONFIG))])).stdout).toMatch(
    /^Not checked: which IDs really load, as .*; .*no config.json\.\nNo findings/,
  );
});

test('a table with an ID that is no number is named as the reason for unchecked IDs', async () => {
  const { stdout } = await cli(['check', writeFolder(retyped(TOKENIZER_CONFIG, '"264"', '"26o"'))]);
  expect(stdout).toContain(`the IDs in transformers 5, as ${TOKENIZER_CONFIG} cannot be read`);
});
