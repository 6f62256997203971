// Runs suite.mjs on Windows' own Node: directly on Windows, and elsewhere under Wine.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../support/fixtures.mjs';
import { program } from '../support/programs.mjs';
import useScratch from '../support/scratch-setup.mjs';

const SUITE = ['--test-reporter=spec', 'test/windows/suite.mjs'];

function underWine() {
  const removeScratch = useScratch();
  const home = scratchFolder('wine');
  const env = {
    ...process.env,
    WINEPREFIX: path.join(home, 'prefix'),
    WINEDEBUG: '-all',
    TOKENIZER_LENS_SCRATCH: undefined,
  };
  try {
    execFileSync('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
    // Windows' Node cannot write to a pipe of Linux.
    const log = fs.openSync(path.join(home, 'log'), 'w');
    const options = { env, stdio: ['ignore', log, log], timeout: 5 * 60_000 };
    const { status } = spawnSync('wine', [program('WINDOWS_NODE'), ...SUITE], options);
    console.log(fs.readFileSync(path.join(home, 'log'), 'utf8'));
    return status;
  } finally {
    spawnSync('wineserver', ['--kill'], { env });
    removeScratch();
  }
}

const status =
  process.platform === 'win32' ? spawnSync(process.execPath, SUITE, { stdio: 'inherit' }).status : underWine();
process.exitCode = status ?? 1;
