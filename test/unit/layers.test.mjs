import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFolder } from '../support/fixtures.mjs';

const WRONG = {
  'server/src/analysis/tokens/a.ts': "import '../../ide/hover';",
  'server/src/ide/hover.ts': "import fs from 'fs';",
  'server/src/edits/b.ts': "import type { Rule } from '../rules';",
  'server/src/rules/index.ts': "import '../loaders/transformers/classes';",
  'server/src/loaders/transformers/classes.ts': "import type { D } from './d';",
  'server/src/loaders/transformers/d.ts': "import './classes';",
  'client/src/c.ts': "import '../../server/src/edits/b';",
};

test('the import rules fail on each kind of wrong import', () => {
  const command = path.resolve('node_modules/dependency-cruiser/bin/dependency-cruise.mjs');
  const args = [command, 'server', 'client', '--config', path.resolve('.dependency-cruiser.cjs')];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: writeFolder(WRONG), encoding: 'utf8' });
  expect(status).not.toBe(0);
  expect([...stdout.matchAll(/error\S* ([\w-]+):/g)].map(([, rule]) => rule).sort()).toEqual([
    'analysis-is-below',
    'classes-are-private',
    'client-speaks-protocol',
    'core-does-no-io',
    'edits-is-below',
    'no-cycles',
  ]);
});
