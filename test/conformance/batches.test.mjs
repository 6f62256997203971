import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { pythonFor } from '../../scripts/pythons.mjs';
import { runJson } from '../support/cli.mjs';
import { chatFolder, scratchFolder, writeFolder } from '../support/fixtures.mjs';

const model = writeFolder(chatFolder());
const output = scratchFolder('batches');
const checked = (name) => runJson(['check-data', model, path.join(output, name)]);
let made;

beforeAll(async () => {
  const { stdout } = await promisify(execFile)(pythonFor('torch'), ['test/conformance/make_batches.py', model, output]);
  made = JSON.parse(stdout);
}, 300_000);

test.each([
  ['padded', []],
  ['left', []],
  ['flat', []],
  ['whole', []],
  ['pad-is-eos', ['stop-not-trained']],
  ['no-eos', ['stop-not-trained']],
  ['pad-label', ['padding-trained']],
])("a Trainer's batches, %s, get %j", (name, rules) => {
  expect(checked(name).findings.map(({ rule }) => rule)).toEqual(rules);
});

test.each(['none', 'snappy', 'gzip', 'brotli', 'lz4', 'zstd'])(
  'Parquet with the codec %s has the same totals',
  (codec) => {
    expect(checked(`${codec}.parquet`).files).toMatchObject([{ rows: 6, trained: made.trained }]);
  },
);

test('messages with differing keys are the same when saved', () => {
  expect(checked('named')).toMatchObject({ findings: [], files: [{ tokens: checked('named.jsonl').files[0].tokens }] });
});
