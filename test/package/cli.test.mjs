// The CLI as users install it, outside the checkout.
import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { chatFolder, scratchFolder, writeFolder } from '../support/fixtures.mjs';
import { withWeights } from '../support/weights.mjs';

const GIT_URL = `git+${pathToFileURL('.').href}`;
const shell = (command, cwd) => execSync(command, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

function tarball() {
  const folder = scratchFolder();
  shell(`npm pack --pack-destination "${folder}"`);
  return path.join(folder, fs.readdirSync(folder)[0]);
}

test.each([
  ['npm pack', tarball],
  ['a git URL', () => GIT_URL],
])('installed from %s, it checks and encodes', (_, source) => {
  const project = writeFolder({ 'package.json': {} });
  writeFolder(withWeights(), path.join(project, 'model'));
  shell(`npm install "${source()}"`, project);
  expect(shell('npx --no-install tokenizer-lens check model', project)).toBe('No findings in 1 folder.\n');
  expect(shell('npx --no-install tokenizer-lens explain id-gap', project)).toContain('Level:');
  expect(
    JSON.parse(shell('npx --no-install tokenizer-lens encode model "user<|pad|>" --format json', project)).ids,
  ).toEqual([261, 265]);
  expect(fs.readdirSync(path.join(project, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
    'tokenizer-lens',
    'tokenizers',
  ]);
});

test('installed globally from a git URL, it checks', () => {
  const prefix = scratchFolder('global');
  shell(`npm install --global --install-links --prefix "${prefix}" "${GIT_URL}"`, prefix);
  expect(shell(`"${path.join(prefix, 'bin', 'tokenizer-lens')}" check`, writeFolder(withWeights()))).toBe(
    'No findings in 1 folder.\n',
  );
});

test('a fresh clone packs the extension with no step before', () => {
  const clone = scratchFolder('clone');
  shell(`git clone --quiet "${path.resolve()}" . && npm run package`, clone);
  expect(fs.readdirSync(clone).filter((name) => name.endsWith('.vsix'))).toHaveLength(1);
});

test("pre-commit installs the hook, which stops a commit of an adapter's broken config", () => {
  const hook = {
    repo: path.resolve(),
    rev: shell('git rev-parse HEAD').trim(),
    hooks: [{ id: 'tokenizer-lens', language_version: 'system' }],
  };
  const files = { ...chatFolder(), 'adapter_config.json': '{,}', '.pre-commit-config.yaml': { repos: [hook] } };
  const cwd = writeFolder(files);
  shell('git init --quiet && git add adapter_config.json .pre-commit-config.yaml', cwd);
  const env = { ...process.env, PRE_COMMIT_HOME: scratchFolder('hooks') };
  const { status, stdout } = spawnSync('pre-commit', ['run'], { cwd, env, encoding: 'utf8' });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/adapter_config.json:1:\d+: error \[json-syntax/)]);
});
