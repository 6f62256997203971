import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import {
  ADDED_TOKENS,
  bosProcessor,
  changed,
  chatFolder,
  GENERATION_CONFIG,
  indexed,
  JINJA,
  only,
  readFolder,
  retyped,
  scratchFolder,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  tokensWith,
  without,
  writeFolder,
} from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import { llamaFolder } from '../support/other-models.mjs';

const inFolder = async (files, ...args) => await cli(args, { cwd: writeFolder(files) });
const jsonIn = async (files, ...args) => await cliJson(args, { cwd: writeFolder(files) });
const REPEATED = { [ADDED_TOKENS]: '{\n  "<😀>": 5, "<b>": 5, "<c>": 7\n}\n' };

function expectRefusal({ status, stdout, stderr }, reason) {
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^tokenizer-lens: .*\n$/);
  expect(stderr).toMatch(reason);
}

describe('check', () => {
  test('prints the source line, and exits 1', async () => {
    const { status, stdout } = await inFolder(REPEATED, 'check');
    expect(status).toBe(1);
    expect(stdout).toMatchInlineSnapshot(`
      "added_tokens.json:2:21: error [duplicate-id] ID 5 is given to both "<😀>" and "<b>" in added_tokens.json, though the entries around it call for ID 6. Loaders drop one of the two, or give it another ID. Write 6.
        2 |   "<😀>": 5, "<b>": 5, "<c>": 7
          |                     ^
        added_tokens.json:2:11: Here "<😀>" is ID 5.
        fix: Write 6

      Not checked: which IDs really load, as the folder has no tokenizer.json; whether the tokens fit the model, as the folder has no config.json.
      1 error in 1 folder. "fix --unsafe" has a fix for 1.
      "
    `);
  });

  test('prints JSON with 1-based positions', async () => {
    const position = { file: ADDED_TOKENS, line: 2, endLine: 2 };
    expect((await jsonIn(retyped(ADDED_TOKENS, '7\n', '7,\n', REPEATED), 'check')).findings).toEqual([
      {
        rule: 'duplicate-id',
        severity: 'error',
        message: expect.any(String),
        token: '<b>',
        ...position,
        column: 21,
        endColumn: 22,
        related: [{ message: expect.any(String), ...position, column: 11, endColumn: 12 }],
        fixes: [{ title: 'Write 6', safe: false }],
      },
      expect.objectContaining({ rule: 'json-syntax', fixes: [{ title: 'Remove the comma', safe: true }] }),
    ]);
  });

  test('info does not fail a run, and --target overrules the configuration', async () => {
    const files = {
      ...retyped(TOKENIZER_CONFIG, 'PreTrainedTokenizerFast', 'TokenizersBackend'),
      '.tokenizer-lens.json': { targets: ['v4'] },
    };
    expect([
      (await inFolder(files, 'check')).status,
      (await inFolder(files, 'check', '--target', 'v5')).status,
    ]).toEqual([1, 0]);
  });

  test('searches folders, passing over hidden ones and links that loop; the nearest configuration counts', async () => {
    const root = writeFolder({
      'a b/é/added_tokens.json': REPEATED[ADDED_TOKENS],
      '.cache/added_tokens.json': '',
      'c/added_tokens.json': REPEATED[ADDED_TOKENS],
      'c/.tokenizer-lens.json': { rules: { 'duplicate-id': 'off' } },
    });
    fs.symlinkSync(root, path.join(root, 'a b', 'loop'));
    expect((await cliJson(['check'], { cwd: root })).findings.map(({ file }) => file)).toEqual([
      path.join('a b', 'é', ADDED_TOKENS),
    ]);
  });

  test('knows a file of another name by its shape', async () => {
    expect(
      (await jsonIn({ 'download (1).txt': REPEATED[ADDED_TOKENS] }, 'check', 'download (1).txt')).findings,
    ).toMatchObject([{ rule: 'duplicate-id' }]);
  });

  test('token text can neither end an annotation nor reach the terminal raw', async () => {
    const files = { 'a,b/added_tokens.json': { '\n::error::%0A##[error]\x1b[31m\x9b': 5, '<b>': 5, '<c>': 7 } };
    expect((await inFolder(files, 'check', '--format', 'github')).stdout).toMatch(
      /^::error file=a%2Cb\/added_tokens.json,line=2,.*title=duplicate-id::.*\\n::error::%250A## \[.*\nNot checked.*\n1 error in 1 folder.*\n$/,
    );
    for (const args of [['check'], ['check', '--format', 'json'], ['tokens', 'a,b']])
      expect((await inFolder(files, ...args)).stdout).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test('colour follows FORCE_COLOR, and NO_COLOR wins', () => {
    const coloured = (env) => run(['check', writeFolder(REPEATED)], { env }).stdout.includes('\x1b[');
    expect([coloured({}), coloured({ FORCE_COLOR: '1' }), coloured({ FORCE_COLOR: '1', NO_COLOR: '1' })]).toEqual([
      false,
      true,
      false,
    ]);
  });

  test.each([
    ['UTF-16', (file) => fs.writeFileSync(file, '\uFEFF{}', 'utf16le'), 'encoding', 'UTF-16'],
    ['Latin-1', (file) => fs.writeFileSync(file, '{"é": 1}', 'latin1'), 'encoding', 'not UTF-8'],
    ['a link that loops', (file) => fs.symlinkSync(file, file), 'unreadable-file', 'loops'],
    ['a link to nothing', (file) => fs.symlinkSync('nothing', file), 'unreadable-file', 'nowhere'],
    ['a folder', (file) => fs.mkdirSync(file), 'unreadable-file', 'not a regular file'],
  ])('names the cause for %s', async (_, make, rule, cause) => {
    const folder = writeFolder(without(chatFolder(), TOKENIZER));
    make(path.join(folder, TOKENIZER));
    expect((await cliJson(['check', folder])).findings).toMatchObject([
      { rule, message: expect.stringContaining(cause) },
    ]);
  });

  test('the examples have the faults that their README says', async () => {
    const found = (await cliJson(['check'], { cwd: 'examples' })).findings.map(
      ({ file, rule }) => `${path.dirname(file)} ${rule}`,
    );
    expect([...new Set(found)].sort()).toEqual([
      'deleted-placeholder id-shift',
      'frozen-adapter untrained-token',
      'half-a-rename id-conflict',
      'lost-in-export export-token',
      'lost-spaces garbled-text',
      'mistyped-id id-conflict',
      'never-stops missing-stop-token',
      'never-stops template-token',
      'never-stops unmatchable-marker',
      'renumber-me duplicate-token',
      'untrained-markers untrained-token',
      'wrong-prompt prompt-mismatch',
    ]);
  });
});

test.each([
  ['no tokenizer files', { 'config.json': {} }, ['check'], /no tokenizer files/],
  ['a missing path', {}, ['check', 'nowhere'], /does not exist/],
  ['a file of no known shape', { 'a.json': [1] }, ['check', 'a.json'], /shape/],
  [
    'a faulty configuration',
    { ...REPEATED, '.tokenizer-lens.json': { targets: 'v4' } },
    ['check'],
    /\.tokenizer-lens\.json:2: Expected a list/,
  ],
  ['an unknown target', REPEATED, ['check', '--target', 'v3'], /v5, v4, tokenizers/],
  ['an unknown flag', chatFolder(), ['set-flag', '.', '<|pad|>', 'strip=true'], /FLAG=true/],
  ['an unknown role', chatFolder(), ['set-role', '.', 'end', '<|pad|>'], /no role/],
  ['a taken name', chatFolder(), ['rename', '.', '<|note|>', '<|pad|>'], /taken/],
  ['a text without a vocabulary', only(chatFolder(), TOKENIZER_CONFIG), ['encode', '.', 'a'], /no vocabulary/],
  [
    'a template that raises',
    { ...chatFolder(), [JINJA]: "{{ raise_exception('No!') }}", chat: [] },
    ['encode', '.', '--messages', 'chat'],
    /jinja:1: .*refuses this conversation: No/,
  ],
  [
    'a range that would fill the memory',
    { ...chatFolder(), [JINJA]: '{{ range(10000000000) }}', chat: [] },
    ['encode', '.', '--messages', 'chat'],
    /Range too big/,
  ],
])('%s is one line on standard error, and changes nothing', async (_, files, args, reason) => {
  const cwd = writeFolder(files);
  const before = readFolder(cwd);
  expectRefusal(await cli(args, { cwd }), reason);
  expect(readFolder(cwd)).toEqual(before);
});

describe('a long output', () => {
  const tokens = Array.from({ length: 20_000 }, (_, index) => `<${index}>`);
  const listing = () => ['tokens', writeFolder({ [ADDED_TOKENS]: indexed(tokens) })];

  test('is written whole before the command ends', async () => {
    expect((await cli(listing())).stdout.match(/<\d+>(?=")/g)).toEqual(tokens);
  });

  test('may meet a closed pipe', async () => {
    const child = spawn(process.execPath, [CLI, ...listing(), '--format', 'json']);
    child.stdout.once('data', () => child.stdout.destroy());
    const [[status], stderr] = await Promise.all([once(child, 'close'), child.stderr.toArray()]);
    expect([status, stderr.join()]).toEqual([0, '']);
  });
});

test('a report that cannot be written does not pass for a clean one', () => {
  const readOnly = fs.openSync(path.join(writeFolder({ 'report.txt': '' }), 'report.txt'));
  const { status } = run(['check', writeFolder(chatFolder())], { stdio: ['ignore', readOnly, 'ignore'] });
  fs.closeSync(readOnly);
  expect(status).toBe(2);
});

test('every rule is explained, and a misspelt one is guessed', async () => {
  const { rules } = await cliJson(['explain']);
  expect(rules.filter(({ explanation }) => !/\n- Level: /.test(explanation))).toEqual([]);
  expect((await cli(['explain', 'id-gap'])).stdout).toContain(rules.find(({ name }) => name === 'id-gap').explanation);
  expect(await cli(['explain', 'id-gab'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"id-gap"'),
  });
});

test('the help of every command has examples', async () => {
  const commands = [...(await cli(['--help'])).stdout.matchAll(/^ {2}([a-z-]+) \[options\]/gm)].map(
    (match) => match[1],
  );
  expect(commands).toHaveLength(17);
  for (const command of commands)
    expect((await cli([command, '--help'])).stdout).toContain(`Examples:\n  tokenizer-lens ${command}`);
});

describe('editing', () => {
  test('each command writes its files', async () => {
    const cwd = writeFolder({ ...chatFolder(), 'new.jinja': '{{ messages[0].content }}' });
    for (const args of [
      ['add', '.', '<a>', '--slot', '268', '--no-special'],
      ['rename', '.', '<a>', '<b>'],
      ['set-flag', '.', '<b>', 'lstrip=true'],
      ['set-role', '.', 'eos', '<b>'],
      ['remove', '.', '<|note|>'],
      ['renumber', '.', '--consecutive'],
      ['set-template', '.', 'new.jinja'],
    ]) {
      expect(await cli(args, { cwd })).toMatchObject({ status: 0, stdout: expect.stringContaining('Wrote') });
    }
    const { tokens } = await cliJson(['tokens', '.'], { cwd });
    expect(tokens[6]).toMatchObject({
      content: '<b>',
      id: 268,
      writtenId: 268,
      special: true,
      lstrip: true,
      rstrip: false,
      normalized: false,
      single_word: false,
      roles: ['eos'],
      placeholder: false,
    });
    expect(tokens.at(-1)).toMatchObject({ content: '<|reserved_4|>', id: 271, placeholder: true });
    expect(JSON.parse(readFolder(cwd)[GENERATION_CONFIG]).eos_token_id).toContain(268);
  });

  test('--diff prints a patch and writes nothing', async () => {
    const cwd = writeFolder({ [TOKENS_MAP]: { eos_token: '<a>' } });
    expect((await cli(['rename', '.', '<a>', '<b>', '--diff'], { cwd })).stdout).toBe(
      `--- ${TOKENS_MAP}\n+++ ${TOKENS_MAP}\n@@ -1,3 +1,3 @@\n {\n-  "eos_token": "<a>"\n+  "eos_token": "<b>"\n }\n`,
    );
    expect(readFolder(cwd)[TOKENS_MAP]).toContain('<a>');
  });

  test('fix exits 1 while something remains, and 0 once it is clean', async () => {
    const cwd = writeFolder(
      retyped(TOKENIZER_CONFIG, /^/, '\uFEFF', chatFolder(tokensWith({ '<|im_start|>': { single_word: true } }))),
    );
    expect([(await cli(['fix'], { cwd })).status, (await cli(['fix', '--unsafe'], { cwd })).status]).toEqual([1, 0]);
    expect(readFolder(cwd)).toEqual(readFolder(writeFolder(chatFolder())));
  });
});

test('tokens tells what the loader appends, looks up by ID, and gives null where it cannot know', async () => {
  expect(
    (
      await jsonIn(retyped(TOKENIZER_CONFIG, '"pad_token": "<|pad|>"', '"pad_token": "[PAD]"'), 'tokens', '.')
    ).tokens.at(-1),
  ).toMatchObject({ content: '[PAD]', id: 273, writtenId: null });
  expect((await jsonIn(chatFolder(), 'tokens', '.', '258')).tokens).toMatchObject([{ content: 'Ġthe', id: 258 }]);
  expect((await jsonIn(only(chatFolder(), TOKENIZER_CONFIG), 'tokens', '.')).tokens[0]).toMatchObject({
    id: null,
    writtenId: 262,
  });
});

describe('encode', () => {
  const withBos = changed((files) => {
    files[TOKENIZER].post_processor = bosProcessor('<|endoftext|>', 262);
    files[TOKENIZER].truncation = { direction: 'Right', max_length: 1, strategy: 'LongestFirst', stride: 0 };
  });
  const notesOn = async (files, text) =>
    (await jsonIn(files, 'encode', '.', text)).notes.map(({ message }) => message).join('\n');
  const chat = [{ role: 'user', content: 'Hi' }];

  test('gives IDs, tokens and offsets in characters, with saved truncation off', async () => {
    expect(await jsonIn(withBos, 'encode', '.', 'é the')).toEqual({
      text: 'é the',
      ids: [262, 127, 102, 258],
      tokens: ['<|endoftext|>', 'Ã', '©', 'Ġthe'],
      offsets: [
        [0, 0],
        [0, 1],
        [0, 1],
        [1, 5],
      ],
      trained: null,
      mask: null,
      notes: [],
    });
    expect((await cliJson(['encode', writeFolder(withBos), '--no-special-tokens'], { input: 'user' })).ids).toEqual([
      261,
    ]);
  });

  test('renders a conversation, even without tokenizer.json', async () => {
    const text = '<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n';
    expect(
      await jsonIn({ ...withBos, chat }, 'encode', '.', '--messages', 'chat', '--generation-prompt'),
    ).toMatchObject({
      text,
      ids: expect.not.arrayContaining([262]),
    });
    expect(
      await jsonIn(
        { ...without(chatFolder(), TOKENIZER), chat },
        'encode',
        '.',
        '--messages',
        'chat',
        '--generation-prompt',
      ),
    ).toMatchObject({ text, ids: null });
  });

  test('points out a broken marker, a doubled BOS, lost text, and where transformers differs', async () => {
    expect(await notesOn(chatFolder(), '😀<|tool|>')).toContain('"<|tool|>" fell apart');
    expect(await notesOn(withBos, '<|endoftext|>a')).toContain('twice');
    expect(
      await notesOn(
        changed((files) => delete files[TOKENIZER_CONFIG].legacy, llamaFolder()),
        'ax',
      ),
    ).toMatch(/does not survive[^]*transformers 5 would differ/);
  });

  test('without the native library only encoding is lost', () => {
    const home = scratchFolder();
    fs.cpSync(path.dirname(CLI), home, { recursive: true });
    const options = { cli: path.join(home, 'cli.js'), cwd: writeFolder(chatFolder()), env: { NODE_PATH: '' } };
    expectRefusal(run(['encode', '.', 'a'], options), /native tokenizers library/);
    expect(run(['check'], options).status).toBe(0);
  });
});

test('diff leads with the verdict, and exits 1 if the folders differ', async () => {
  const [old, now] = [chatFolder(), chatFolder(tokensWith({ '<|reserved_5|>': null }))].map((files) =>
    writeFolder(files),
  );
  expect(await cli(['diff', old, now])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^The old weights cannot be used\. 1 token moved/),
  });
  expect(
    (
      await cli([
        'diff',
        old,
        writeFolder({ ...chatFolder(), [TOKENIZER]: textOf(chatFolder()[TOKENIZER]).replaceAll('\n', '\r\n') }),
      ])
    ).status,
  ).toBe(0);
});
