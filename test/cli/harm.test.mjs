// Ordinary commands that could lose a user's work, or pass what fails.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import {
  ADDED_TOKENS,
  CHATML,
  chatFolder,
  JINJA,
  readFolder,
  retyped,
  scratchFolder,
  TOKENIZER,
  TOKENS,
  writeFolder,
} from '../support/fixtures.mjs';
import { committed, git } from '../support/git.mjs';
import { CLI } from '../support/lsp-client.mjs';
import { SOUND, withGap, withTemplate, withTokenizer } from '../support/variations.mjs';

const rulesIn = async (...args) => (await cliJson(['check', ...args])).findings.map(({ rule }) => rule);
const saved = (name, text) => path.join(writeFolder({ [name]: text }), name);

describe('what is rarely meant is refused, and done with --force', () => {
  test.each([
    ['an empty template', ['set-template', saved('a.jinja', '')], 'prints no message'],
    [
      'a README as a template',
      ['set-template', saved('README.md', '# A model\nIt reads messages.\n')],
      'prints no message',
    ],
    [
      'rows as a template',
      ['set-template', saved('a.jsonl', '{"messages": []}\n{"messages": []}\n')],
      'prints no message',
    ],
    ['a word that the vocabulary has with its space', ['add', 'the', '--leading-space', '--no-special'], 'as ID 258'],
    ['a line break that the vocabulary has', ['add', '\n'], 'as ID 198'],
    ["a placeholder in another's place", ['add', '<|reserved_100|>'], '"reserve"'],
    ['ordinary text as the pad token', ['set-role', 'pad', '!'], 'decoding would drop it'],
  ])('%s', async (_, [command, ...args], reason) => {
    const folder = writeFolder(SOUND);
    const before = readFolder(folder);
    expect(await cli([command, folder, ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
    expect(readFolder(folder)).toEqual(before);
    expect((await cli([command, folder, ...args, '--force'])).status).toBe(0);
    expect(readFolder(folder)).not.toEqual(before);
  });

  test('--skip-existing passes over a word that the vocabulary has with its space', async () => {
    const added = await cliJson([
      'add',
      writeFolder(SOUND),
      'the',
      'worsen',
      '--leading-space',
      '--no-special',
      '--skip-existing',
    ]);
    expect(JSON.stringify(added.tokens)).toContain('" worsen"');
    expect(JSON.stringify(added.tokens)).not.toContain('" the"');
  });

  test('a bare fix that walks into the Hugging Face cache', async () => {
    const root = scratchFolder();
    const folder = writeFolder(
      retyped(ADDED_TOKENS, '272', '272,'),
      path.join(root, 'hub/models--org--name/snapshots/abc'),
    );
    const before = readFolder(folder);
    expect(await cli(['fix'], { cwd: root })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('hf download org/name'),
    });
    expect(readFolder(folder)).toEqual(before);
    expect((await cli(['fix', '--force'], { cwd: root })).status).toBe(0);
  });

  test('an edit through a linked folder of templates', async () => {
    const shared = writeFolder({ 'tool_use.jinja': CHATML });
    const folder = writeFolder(SOUND);
    fs.symlinkSync(shared, path.join(folder, 'additional_chat_templates'));
    expect((await cli(['rename', folder, '<|im_end|>', '<|eot|>'])).stderr).toContain('is a link to another folder');
    expect(readFolder(shared)).toEqual({ 'tool_use.jinja': CHATML });
  });
});

describe('a killed edit', () => {
  /** As a rename leaves it when it is killed after two of its files. */
  async function killed() {
    const folder = committed(SOUND);
    const renamed = writeFolder(SOUND);
    await cli(['rename', renamed, '<|im_end|>', '<|eot|>']);
    const before = readFolder(writeFolder(SOUND));
    const changed = Object.entries(readFolder(renamed)).filter(([name, text]) => text !== before[name]);
    for (const [index, [name, text]] of changed.entries())
      writeFolder({ [index < 2 ? name : `.${name}.4194304.new`]: text }, folder);
    for (const [name] of changed) writeFolder({ [`.${name}.4194304.old`]: before[name] }, folder);
    return { folder, first: changed[0][0] };
  }

  test.each(['all', 'one'])('of which git has taken back %s is not finished', async (part) => {
    const { folder, first } = await killed();
    git(folder, 'checkout', '--', part === 'all' ? '.' : first);
    expect((await cli(['fix', folder])).status).toBe(0);
    expect(git(folder, 'status', '--short')).toBe('');
  });
});

test('a reader that leaves does not stop the fixes', async () => {
  const root = scratchFolder();
  for (let index = 0; index < 12; index++) writeFolder(withGap(), path.join(root, `m${index}`));
  spawnSync('sh', ['-c', '"$0" "$1" fix "$2" --unsafe | true', process.execPath, CLI, root]);
  expect((await cli(['check', root])).status).toBe(0);
});

test("taking the marks out leaves the user's own statements apart", async () => {
  const source = `{% if count %}{{ 'a' }}{{ '' ~ count }}{{ 'b' }}{{ "" ~ 'c' }}{% endif %}${CHATML}`;
  const folder = writeFolder(withTemplate(source));
  expect([
    (await cli(['mark-replies', folder])).status,
    (await cli(['mark-replies', folder, '--remove'])).status,
  ]).toEqual([0, 0]);
  expect(readFolder(folder)[JINJA]).toBe(source);
});

describe('diff', () => {
  const verdictFor = async (normalizer) =>
    (await cliJson(['diff', writeFolder(SOUND), writeFolder(withTokenizer((json) => (json.normalizer = normalizer)))]))
      .verdict;

  test.each([
    [{ String: 'Globex' }, 'retokenized'],
    [{ Regex: '\\bGlobex(?= )' }, 'retokenized'],
    [{ Regex: '[qz]{7}' }, 'unknown'],
  ])('of a normalizer that replaces %j is %s', async (pattern, verdict) =>
    expect(await verdictFor({ type: 'Replace', pattern, content: 'Acme' })).toBe(verdict),
  );

  test('judges a revision by the same configuration', async () => {
    const slots = ['<slot0>', '<slot1>', '<slot2>'].map((name) => [name, { special: false }]);
    const model = (files) => Object.fromEntries(Object.entries(files).map(([name, file]) => [`m/${name}`, file]));
    const cwd = committed({
      ...model(chatFolder([...TOKENS, ...slots])),
      '.tokenizer-lens.json': { placeholders: ['<slot{n}>'] },
    });
    await cli(['add', 'm', '<|tool|>', '--slot', '<slot1>'], { cwd });
    expect((await cliJson(['diff', 'HEAD:m', 'm'], { cwd })).verdict).toBe('as-is');
  });

  test('names a file that Git LFS has not fetched', async () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`;
    const cwd = writeFolder(SOUND, committed({ ...SOUND, [TOKENIZER]: pointer }));
    expect((await cli(['diff', 'HEAD:', '.'], { cwd })).stderr).toContain('git lfs fetch origin HEAD');
  });
});

describe('a template alone', () => {
  const spoilt = (from, to) => CHATML.replace(from, to);

  test.each([
    ['sound', CHATML, []],
    ['with the variables of roles', `{{ bos_token + '' }}${spoilt("'<|im_end|>\\n'", 'eos_token')}`, []],
    ['misspelt', spoilt('endfor', 'endfro'), ['template-syntax']],
    ['with no generation prompt', spoilt('if add_generation_prompt', 'if false'), ['missing-reply-opener']],
  ])('%s', async (_, source, rules) => {
    for (const name of ['mine.jinja', JINJA]) expect(await rulesIn(saved(name, source))).toEqual(rules);
  });

  test("is fixed in its own words, and is found among another project's", async () => {
    const turns = '{% for m in messages %}{{ bos_token + m.role + "\\n" + m.content + eos_token }}{% endfor %}';
    const page = '{% extends "base" %}{% for m in messages %}<p role="alert">{{ m.content }}</p>{% endfor %}';
    const root = writeFolder({ 'chat.jinja': turns, 'page.jinja': page, 'motd.j2': '{% broken' });
    expect(await cli(['fix', '--unsafe', root])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('in 1 file.'),
    });
    expect(readFolder(root)['chat.jinja']).toMatch(/if add_generation_prompt %\}\{\{ bos_token \+ 'assistant/);
  });

  test('has no tokens to list or edit', async () => {
    for (const [command, ...args] of [['tokens'], ['add', '<|a|>']])
      expect((await cli([command, saved('mine.jinja', CHATML), ...args])).stderr).toContain('is a chat template');
  });
});

test('a folder of GGUF files is checked beside a model', async () => {
  const root = writeFolder({ 'exports/model.gguf': 'GGUF\x03\0\0\0\x01' });
  writeFolder(SOUND, path.join(root, 'model'));
  for (const paths of [[root], ['model', 'exports'].map((name) => path.join(root, name))])
    expect(await rulesIn(...paths)).toEqual(['broken-weights']);
  expect((await cli(['fix', root])).status).toBe(0);
});

describe("users' text stays text", () => {
  test.each(['github', 'text', 'json'])("in GitHub's log, as %s", (format) => {
    const folder = writeFolder({ 'adapter_config.json': { base_model_name_or_path: '##[error]x' } });
    const { stdout } = run(['check', folder, '--format', format], { env: { GITHUB_ACTIONS: 'true' } });
    expect(stdout).toContain('[error]x');
    expect(stdout).not.toContain('##[');
  });

  test('in an error about an option', async () => {
    expect((await cli(['check', '--format', '\x1b[31m'])).stderr).toMatch(/^tokenizer-lens: \P{Cc}*\n$/u);
  });
});
