// Runs the set-up that docs/other-editors.md gives, in headless Neovim.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  chatFolder,
  readFolder,
  scratchFolder,
  TOKENIZER_CONFIG,
  tokensWith,
  writeFolder,
} from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import { program } from '../support/programs.mjs';

const STEPS = `
vim.cmd('filetype on')
vim.cmd.edit(arg[1])
local function wait(condition) assert(vim.wait(20000, condition)) end
wait(function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
local hovers = vim.lsp.buf_request_sync(0, 'textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16'), 20000)
io.write(found.code, '\\n', select(2, next(hovers)).result.contents.value)
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:match('^Renumber placeholders') end })
wait(function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd('silent wall')
`;

test('Neovim shows a finding and a hover, and applies a fix to every file', () => {
  const setUp = /```lua\n([^]*?)```/.exec(fs.readFileSync('docs/other-editors.md', 'utf8'))[1];
  const home = writeFolder({ 'steps.lua': setUp + STEPS }, scratchFolder('home'));
  fs.symlinkSync(CLI, path.join(home, 'tokenizer-lens'));
  // Neovim does not escape the "=" in a URI.
  const folder = writeFolder(chatFolder(tokensWith({ '<|reserved_2|>': '<|reserved_20|>' })), scratchFolder('lr=1e-4'));
  const env = { ...process.env, PATH: home + path.delimiter + process.env.PATH, XDG_STATE_HOME: home };
  const { status, stdout, stderr } = spawnSync(
    program('NVIM'),
    ['--headless', '--clean', '-n', '-l', path.join(home, 'steps.lua'), path.join(folder, TOKENIZER_CONFIG)],
    { env, encoding: 'utf8' },
  );
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/^placeholder-numbering\n`<\|reserved_20\|>` · \*\*ID 268\*\*/);
  expect(readFolder(folder)).toEqual(readFolder(writeFolder(chatFolder())));
});
