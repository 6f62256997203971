// Installs the wheel outside the checkout, and runs its tests with no Node on the PATH.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pythonFor } from '../../scripts/pythons.mjs';
import { scratchFolder, writeFolder } from '../support/fixtures.mjs';
import { markedFolder } from '../support/rows.mjs';

const site = scratchFolder('site');
const python = (args, env) =>
  execFileSync(pythonFor('torch'), args, { stdio: 'inherit', env: { ...process.env, ...env } });
const wheel = fs.readdirSync('.').find((name) => name.endsWith('.whl'));
try {
  python(['-m', 'pip', 'install', '--quiet', '--root-user-action=ignore', '--no-index', '--target', site, wheel]);
  python(['-m', 'pytest', '-q', '-p', 'no:cacheprovider', 'test/python', ...process.argv.slice(2)], {
    PYTHONPATH: site,
    PATH: path.join(site, 'bin'),
    HF_HUB_OFFLINE: '1',
    TOKENIZER_LENS_MODEL: writeFolder(markedFolder()),
  });
} finally {
  fs.rmSync(path.resolve(site, '../..'), { recursive: true });
}
