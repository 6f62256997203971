import { expect, test } from 'vitest';
import { splitterFor } from '../../server/src/syntax/json/record-splitter';
import { randomSource, seeds } from '../support/random.mjs';
import { jsonl, randomRows } from '../support/rows.mjs';

function split(text, size = Infinity) {
  const bytes = Buffer.from(text);
  const splitter = splitterFor(bytes);
  const rows = [];
  for (let start = 0; start < bytes.length; start += size)
    rows.push(...splitter.push(bytes.subarray(start, start + size)));
  return [...rows, ...splitter.end()].map(({ bytes: row, ...rest }) => ({
    json: Buffer.from(row).toString(),
    ...rest,
  }));
}

test.each(seeds(20))('rows and their places do not depend on where chunks end: seed %i', (seed) => {
  const random = randomSource(seed);
  const rows = [...Object.values(randomRows(random)), { text: '\\"]},{[\\' }];
  const text = random.pick([jsonl(rows), JSON.stringify(rows), JSON.stringify(rows, null, 2)]);
  const found = split(text, random.pick([1, 3, 50]));
  expect(found.map(({ json }) => JSON.parse(json))).toEqual(rows);
  for (const { json, line, column } of found)
    expect(text.split('\n').slice(line).join('\n').startsWith(json, column)).toBe(true);
});

test.each([
  ['[{} {}]', [undefined, 'missing-comma']],
  ['[{},]', [undefined, 'stray-comma']],
  ['[{},', [undefined, 'unclosed-list']],
  ['[1]\n[2]\n', [undefined, undefined]],
])('the faults between the rows of %j', (text, problems) =>
  expect(split(text).map(({ problem }) => problem)).toEqual(problems),
);
