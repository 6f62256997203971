import { expect, test } from 'vitest';
import { run, runJson } from '../support/cli.mjs';
import { writeFolder } from '../support/fixtures.mjs';
import { randomSource, seeds } from '../support/random.mjs';
import { markedFolder, randomRows, writeData } from '../support/rows.mjs';
import { llama3 } from '../support/vendors.mjs';
import { judge } from './judge.mjs';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

test.each([
  ['ChatML', markedFolder(), 48],
  ['a model that adds BOS', llama3(), 80],
])('the rows of every shape have the IDs, masks and totals of transformers 5: %s', async (_, files, length) => {
  const folder = writeFolder(files);
  expect(run(['mark-replies', folder]).status).toBe(0);
  const all = seeds(100).map((seed) => randomRows(randomSource(seed)));
  const shapes = Object.keys(all[0]);
  const jobs = shapes.map((shape) => ({ folder, length, rows: all.map((rows) => rows[shape]) }));
  for (const [index, examples] of (await judge('v5', jobs)).entries()) {
    const shape = shapes[index];
    const args = [
      'check-data',
      folder,
      writeData(jobs[index].rows),
      '--max-length',
      String(length),
      ...(shape === 'messages' ? ['--assistant-only'] : []),
    ];
    const kept = examples.filter(({ mask }) => mask.includes(1));
    expect(kept.length).toBeGreaterThan(0);
    expect(runJson(args).files[0]).toMatchObject({
      shape,
      kept: kept.length,
      tokens: sum(kept.map(({ ids }) => ids.length)),
      trained: sum(kept.flatMap(({ mask }) => mask)),
    });
    for (const row of [1, examples.length])
      expect(runJson([...args, '--row', String(row)])).toMatchObject(examples[row - 1]);
  }
});
