// Large rows and columns, each checked or refused under a cap on the memory of the command and its child.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { chatFolder, CHATML, JINJA, writeFolder } from '../support/fixtures.mjs';
import { CLI } from '../support/lsp-client.mjs';
import { watchPeak } from '../support/memory.mjs';
import { chat, writeData } from '../support/rows.mjs';

const parquetOf = (columns) =>
  writeData(
    Buffer.from(parquetWriteBuffer({ columnData: Object.entries(columns).map(([name, data]) => ({ name, data })) })),
    'train.parquet',
  );
const ENDLESS = "{% for a in range(99999) %}{% for b in range(99999) %}{{ 'so what ' }}{% endfor %}{% endfor %}";
const images = () => Array.from({ length: 300 }, (_, index) => Buffer.alloc(2 ** 21, index));

test.each([
  ['a row of 17 MB in Parquet', () => parquetOf({ text: ['a', 'so what '.repeat(2.2e6)] }), CHATML, 'MB'],
  ['a row of 15 MB in JSONL', () => writeData([chat('Hi', 'so what '.repeat(1.9e6))]), CHATML, 'too large'],
  [
    'the longest row that is encoded',
    () => writeData([chat('Hi', 'so what '.repeat(2.6e5))]),
    CHATML,
    '1 of 1 row kept',
  ],
  [
    '3,000 rows that the template never ends',
    () => writeData(Array.from({ length: 3000 }, (_, n) => chat(`${n}`, 'Ho'))),
    ENDLESS,
    '3,000 rows',
  ],
  [
    'a column of images',
    () => parquetOf({ text: images().map(() => 'Hi'), image: images() }),
    CHATML,
    '300 of 300 rows kept',
  ],
])('%s', async (_, write, template, words) => {
  const command = spawn(process.execPath, [
    CLI,
    'check-data',
    writeFolder({ ...chatFolder(), [JINJA]: template }),
    write(),
  ]);
  const peak = watchPeak(command.pid);
  const [output] = await Promise.all([command.stdout.toArray(), once(command, 'close')]);
  expect(peak()).toBeLessThan(1000);
  expect(output.join('')).toContain(words);
});
