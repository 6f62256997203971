import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { run, runJson } from '../support/cli.mjs';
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

const inFolder = (files, ...args) => run(args, { cwd: writeFolder(files) });
const jsonIn = (files, ...args) => runJson(args, { cwd: writeFolder(files) });
const REPEATED = { [ADDED_TOKENS]: '{\n  "<😀>": 5, "<b>": 5\n}\n' };

function expectRefusal({ status, stdout, stderr }, reason) {
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^tokenizer-lens: .*\n$/);
  expect(stderr).toMatch(reason);
}

describe('check', () => {
  test('prints the source line, and exits 1', () => {
    const { status, stdout } = inFolder(REPEATED, 'check');
    expect(status).toBe(1);
    expect(stdout).toMatchInlineSnapshot(`
      "added_tokens.json:2:21: error [duplicate-id] ID 5 is given to both "<😀>" and "<b>" in added_tokens.json, though the entries around it call for ID 6. Loaders drop one of the two, or give it another ID. Write 6.
        2 |   "<😀>": 5, "<b>": 5
          |                     ^
        added_tokens.json:2:11: Here "<😀>" is ID 5.
        fix: Write 6

      Not checked: which IDs really load, as the folder has no tokenizer.json; whether the tokens fit the model, as the folder has no config.json.
      1 error in 1 folder. "fix --unsafe" has a fix for 1.
      "
    `);
  });

  test('prints JSON with 1-based positions', () => {
    const position = { file: ADDED_TOKENS, line: 2, endLine: 2 };
    expect(jsonIn(retyped(ADDED_TOKENS, '5\n', '5,\n', REPEATED), 'check').findings).toEqual([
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

  test('info does not fail a run, and --target overrules the configuration', () => {
    const files = {
      ...retyped(TOKENIZER_CONFIG, 'PreTrainedTokenizerFast', 'TokenizersBackend'),
      '.tokenizer-lens.json': { targets: ['v4'] },
    };
    expect([inFolder(files, 'check').status, inFolder(files, 'check', '--target', 'v5').status]).toEqual([1, 0]);
  });

  test('searches folders, passing over hidden ones and links that loop; the nearest configuration counts', () => {
    const root = writeFolder({
      'a b/é/added_tokens.json': REPEATED[ADDED_TOKENS],
      '.cache/added_tokens.json': '',
      'c/added_tokens.json': REPEATED[ADDED_TOKENS],
      'c/.tokenizer-lens.json': { rules: { 'duplicate-id': 'off' } },
    });
    fs.symlinkSync(root, path.join(root, 'a b', 'loop'));
    expect(runJson(['check'], { cwd: root }).findings.map(({ file }) => file)).toEqual([
      path.join('a b', 'é', ADDED_TOKENS),
    ]);
  });

  test('knows a file of another name by its shape', () => {
    expect(jsonIn({ 'download (1).txt': REPEATED[ADDED_TOKENS] }, 'check', 'download (1).txt').findings).toMatchObject([
      { rule: 'duplicate-id' },
    ]);
  });

  test('token text can neither end an annotation nor reach the terminal raw', () => {
    const files = { 'a,b/added_tokens.json': { '\n::error::%0A##[error]\x1b[31m\x9b': 5, '<b>': 5 } };
    expect(inFolder(files, 'check', '--format', 'github').stdout).toMatch(
      /^::error file=a%2Cb\/added_tokens.json,line=3,.*title=duplicate-id::.*\\n::error::%250A## \[.*\nNot checked.*\n1 error in 1 folder.*\n$/,
    );
    for (const args of [['check'], ['check', '--format', 'json'], ['tokens', 'a,b']])
      expect(inFolder(files, ...args).stdout).not.toMatch(/[^\P{Cc}\n]/u);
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
  ])('names the cause for %s', (_, make, rule, cause) => {
    const folder = writeFolder(without(chatFolder(), TOKENIZER));
    make(path.join(folder, TOKENIZER));
    expect(runJson(['check', folder]).findings).toMatchObject([{ rule, message: expect.stringContaining(cause) }]);
  });

  test('the examples have the faults that their README says', () => {
    const found = runJson(['check'], { cwd: 'examples' }).findings.map(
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
])('%s is one line on standard error, and changes nothing', (_, files, args, reason) => {
  const cwd = writeFolder(files);
  const before = readFolder(cwd);
  expectRefusal(run(args, { cwd }), reason);
  expect(readFolder(cwd)).toEqual(before);
});

describe('a long output', () => {
  const tokens = Array.from({ length: 20_000 }, (_, index) => `<${index}>`);
  const listing = () => ['tokens', writeFolder({ [ADDED_TOKENS]: indexed(tokens) })];

  test('is written whole before the command ends', () => {
    expect(run(listing()).stdout.match(/<\d+>(?=")/g)).toEqual(tokens);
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

test('every rule is explained, and a misspelt one is guessed', () => {
  const { rules } = runJson(['explain']);
  expect(rules.filter(({ explanation }) => !/\n- Level: /.test(explanation))).toEqual([]);
  expect(run(['explain', 'id-gap']).stdout).toContain(rules.find(({ name }) => name === 'id-gap').explanation);
  expect(run(['explain', 'id-gab'])).toMatchObject({ status: 2, stderr: expect.stringContaining('"id-gap"') });
});

test('the help of every command has examples', () => {
  const commands = [...run(['--help']).stdout.matchAll(/^ {2}([a-z-]+) \[options\]/gm)].map((match) => match[1]);
  expect(commands).toHaveLength(16);
  for (const command of commands)
    expect(run([command, '--help']).stdout).toContain(`Examples:\n  tokenizer-lens ${command}`);
});

describe('editing', () => {
  test('each command writes its files', () => {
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
      expect(run(args, { cwd })).toMatchObject({ status: 0, stdout: expect.stringContaining('Wrote') });
    }
    const { tokens } = runJson(['tokens', '.'], { cwd });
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

  test('--diff prints a patch and writes nothing', () => {
    const cwd = writeFolder({ [TOKENS_MAP]: { eos_token: '<a>' } });
    expect(run(['rename', '.', '<a>', '<b>', '--diff'], { cwd }).stdout).toBe(
      `--- ${TOKENS_MAP}\n+++ ${TOKENS_MAP}\n@@ -1,3 +1,3 @@\n {\n-  "eos_token": "<a>"\n+  "eos_token": "<b>"\n }\n`,
    );
    expect(readFolder(cwd)[TOKENS_MAP]).toContain('<a>');
  });

  test('fix exits 1 while something remains, and 0 once it is clean', () => {
    const cwd = writeFolder(
      retyped(TOKENIZER_CONFIG, /^/, '\uFEFF', chatFolder(tokensWith({ '<|im_start|>': { single_word: true } }))),
    );
    expect([run(['fix'], { cwd }).status, run(['fix', '--unsafe'], { cwd }).status]).toEqual([1, 0]);
    expect(readFolder(cwd)).toEqual(readFolder(writeFolder(chatFolder())));
  });
});

test('tokens tells what the loader appends, looks up by ID, and gives null where it cannot know', () => {
  expect(
    jsonIn(retyped(TOKENIZER_CONFIG, '"pad_token": "<|pad|>"', '"pad_token": "[PAD]"'), 'tokens', '.').tokens.at(-1),
  ).toMatchObject({ content: '[PAD]', id: 273, writtenId: null });
  expect(jsonIn(chatFolder(), 'tokens', '.', '258').tokens).toMatchObject([{ content: 'Ġthe', id: 258 }]);
  expect(jsonIn(only(chatFolder(), TOKENIZER_CONFIG), 'tokens', '.').tokens[0]).toMatchObject({
    id: null,
    writtenId: 262,
  });
});

describe('encode', () => {
  const withBos = changed((files) => {
    files[TOKENIZER].post_processor = bosProcessor('<|endoftext|>', 262);
    files[TOKENIZER].truncation = { direction: 'Right', max_length: 1, strategy: 'LongestFirst', stride: 0 };
  });
  const notesOn = (files, text) =>
    jsonIn(files, 'encode', '.', text)
      .notes.map(({ message }) => message)
      .join('\n');
  const chat = [{ role: 'user', content: 'Hi' }];

  test('gives IDs, tokens and offsets in characters, with saved truncation off', () => {
    expect(jsonIn(withBos, 'encode', '.', 'é the')).toEqual({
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
    expect(runJson(['encode', writeFolder(withBos), '--no-special-tokens'], { input: 'user' }).ids).toEqual([261]);
  });

  test('renders a conversation, even without tokenizer.json', () => {
    const text = '<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n';
    expect(jsonIn({ ...withBos, chat }, 'encode', '.', '--messages', 'chat', '--generation-prompt')).toMatchObject({
      text,
      ids: expect.not.arrayContaining([262]),
    });
    expect(
      jsonIn({ ...without(chatFolder(), TOKENIZER), chat }, 'encode', '.', '--messages', 'chat', '--generation-prompt'),
    ).toMatchObject({ text, ids: null });
  });

  test('points out a broken marker, a doubled BOS, lost text, and where transformers differs', () => {
    expect(notesOn(chatFolder(), '😀<|tool|>')).toContain('"<|tool|>" fell apart');
    expect(notesOn(withBos, '<|endoftext|>a')).toContain('twice');
    expect(
      notesOn(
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

test('diff leads with the verdict, and exits 1 if the folders differ', () => {
  const [old, now] = [chatFolder(), chatFolder(tokensWith({ '<|reserved_5|>': null }))].map((files) =>
    writeFolder(files),
  );
  expect(run(['diff', old, now])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^The old weights cannot be used\. 1 token moved/),
  });
  expect(
    run([
      'diff',
      old,
      writeFolder({ ...chatFolder(), [TOKENIZER]: textOf(chatFolder()[TOKENIZER]).replaceAll('\n', '\r\n') }),
    ]).status,
  ).toBe(0);
});
