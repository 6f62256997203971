import fs from 'node:fs';
import path from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { run, runJson } from '../support/cli.mjs';
import { cli, cliJson } from '../support/command.mjs';
import {
  bosProcessor,
  changed,
  chatFolder,
  scratchFolder,
  TOKENIZER,
  TOKENIZER_CONFIG,
  writeFolder,
} from '../support/fixtures.mjs';
import { writeData } from '../support/rows.mjs';
import { arrowOf, EOS, idsOf, PAD, promptOf, repeated, supervised, writeSaved } from '../support/token-rows.mjs';

const model = writeFolder(chatFolder());
const SAID = [
  ['Where is the user?', 'The user is over there, by the other tree.'],
  ['And the others?', 'They are here.'],
  ['Is the weather fine there?', 'Rather, the user says.'],
  ['Why?', 'The sun is out, and the wind has gone.'],
];
const parts = await Promise.all(SAID.map(async ([question, reply]) => [await promptOf(question), await idsOf(reply)]));
const alpaca = await Promise.all(SAID.map(([question]) => idsOf(`### Instruction:\n${question}\n\n### Response:\n`)));
const prefill = await idsOf('Answer:');
const quoting = await idsOf('It has [INST] and [/INST].');
const sound = (prompt, reply) => supervised(prompt, [...reply, EOS]);
const rowsBy = (make) => parts.map(([prompt, reply], index) => make(prompt, reply, index));
const SOUND = rowsBy(sound);
const checked = (rows, folder = model) => cliJson(['check-data', folder, writeData(rows)]);
const said = ({ findings }) => findings.map(({ rule, severity }) => `${severity} ${rule}`);

function padded({ input_ids, labels }, { id = PAD, label = -100, isLeft = false } = {}) {
  const pad = (list, value) =>
    isLeft ? [...repeated(value, 99 - list.length), ...list] : [...list, ...repeated(value, 99 - list.length)];
  return {
    input_ids: pad(input_ids, id),
    labels: pad(labels, label),
    attention_mask: pad(repeated(1, labels.length), 0),
  };
}

const packed = (rows, columns) => ({
  input_ids: rows.flatMap(({ input_ids }) => input_ids),
  labels: rows.flatMap(({ labels }) => labels),
  ...columns(rows.map(({ labels }) => labels)),
});
const BORDERS = {
  seq_lengths: (lists) => ({ seq_lengths: lists.map(({ length }) => length) }),
  position_ids: (lists) => ({ position_ids: lists.flatMap((list) => [...list.keys()]) }),
  attention_mask: (lists) => ({ attention_mask: lists.flatMap((list, index) => list.map(() => index + 1)) }),
};

test.each([
  ['the reply is trained', SOUND],
  ['all is trained', SOUND.map(({ input_ids }) => ({ input_ids }))],
  [
    'a mask stands for the labels',
    SOUND.map(({ input_ids, labels }) => ({ input_ids, completion_mask: labels.map((label) => +(label >= 0)) })),
  ],
  ['padded on the right', SOUND.map((row) => padded(row))],
  ['padded on the left', SOUND.map((row) => padded(row, { isLeft: true }))],
  ['padded with EOS', SOUND.map((row) => padded(row, { id: EOS }))],
  ['padded without a mask', SOUND.map((row) => ({ ...padded(row), attention_mask: undefined }))],
  ...Object.entries(BORDERS).map(([name, columns]) => [`packed, by ${name}`, [packed(SOUND, columns)]]),
  [
    'pairs',
    rowsBy((prompt, reply) => ({
      prompt_ids: prompt,
      chosen_ids: [...reply, EOS],
      rejected_ids: [...reply.slice(4), EOS],
    })),
  ],
  ['a prefill', rowsBy((prompt, reply) => sound([...prompt, ...prefill], reply))],
  ['a text that quotes markers', rowsBy((_, reply) => ({ input_ids: [...quoting, ...reply, 262] }))],
  ['plain text', rowsBy((_, reply) => ({ input_ids: [...reply, 262] }))],
])('a sound setup gets no finding: %s', async (_, rows) => {
  expect(await checked(rows)).toMatchObject({ findings: [], files: [{ shape: 'tokens', kept: rows.length }] });
});

test.each([
  ['warning stop-not-trained', 'append that token', rowsBy(supervised)],
  ['warning stop-not-trained', 'pad token is EOS', SOUND.map((row) => ({ ...row, labels: row.labels.with(-1, -100) }))],
  ['warning padding-trained', 'attention_mask is 0', SOUND.map((row) => padded(row, { label: PAD }))],
  ['warning labels-shifted', 'input_ids[1:]', SOUND.map((row) => ({ ...row, labels: [...row.labels.slice(1), -100] }))],
  [
    'warning nothing-trained',
    'response_template',
    SOUND.map((row) => ({ ...row, labels: row.labels.map(() => -100) })),
  ],
  [
    'warning mask-misplaced',
    'begin with "The u',
    rowsBy((prompt, reply) => sound([...prompt, ...reply.slice(0, 5)], reply.slice(5))),
  ],
  [
    'warning mask-misplaced',
    'learns to ask',
    SOUND.map(({ input_ids, labels }) => ({
      input_ids,
      labels: input_ids.map((id, at) => (labels[at] < 0 ? id : -100)),
    })),
  ],
  ['warning format-mismatch', '### Response', rowsBy((_, reply, index) => sound(alpaca[index], reply))],
  ['error foreign-ids', 'ID 5000', rowsBy((prompt, reply) => sound(prompt, [...reply, 5000]))],
  [
    'warning foreign-ids',
    'another tokenizer',
    rowsBy((prompt, reply) =>
      sound(
        prompt,
        reply.flatMap(() => [220, 83, 71, 68]),
      ),
    ),
  ],
  [
    'warning reply-cut',
    'max_length',
    SOUND.map(({ input_ids, labels }) => ({ input_ids: input_ids.slice(0, 56), labels: labels.slice(0, 56) })),
  ],
  [
    'warning same-pair',
    'no preference',
    rowsBy((prompt, reply) => ({ prompt_ids: prompt, chosen_ids: [...reply, EOS], rejected_ids: [...reply, EOS] })),
  ],
  ['error row-raises', '"labels" has', SOUND.map((row) => ({ ...row, labels: row.labels.slice(1) }))],
  ['error unreadable-row', 'return_tensors', SOUND.map(({ input_ids }) => ({ input_ids: [input_ids] }))],
])('a script that is wrong gets one finding: %s, with %s', async (wanted, words, rows) => {
  const found = await checked(rows);
  expect(said(found)).toEqual([wanted]);
  expect(found.findings[0].message).toContain(words);
});

test('two BOS are a warning', async () => {
  const withBos = changed((files) => {
    files[TOKENIZER].post_processor = bosProcessor('<|note|>', 272);
    files[TOKENIZER_CONFIG].bos_token = '<|note|>';
  });
  const startingWith = (...ids) => rowsBy((prompt, reply) => sound([...ids, ...prompt], reply));
  expect(said(await checked(startingWith(272, 272), writeFolder(withBos)))).toEqual(['warning double-bos']);
  expect(said(await checked(startingWith(272), writeFolder(withBos)))).toEqual([]);
});

test('a fault in the last example of a packed row is found', async () => {
  const rows = [packed([...SOUND.slice(0, 3), supervised(...parts[1])], BORDERS.position_ids)];
  expect(said(await checked(rows))).toEqual(['warning stop-not-trained']);
});

describe('the same token IDs, however they are saved', () => {
  const rows = [...SOUND, supervised(...parts[1])];
  const columnData = ['input_ids', 'labels'].map((name) => ({ name, data: rows.map((row) => row[name]) }));
  test.each([
    ['Parquet', () => writeData(Buffer.from(parquetWriteBuffer({ columnData })), 'train.parquet')],
    ['an Arrow file', () => writeData(arrowOf(rows), 'train.arrow')],
    ['two shards', () => writeSaved([rows.slice(0, 3), rows.slice(3)])],
    ['a split', () => path.dirname(writeSaved([rows], path.join(scratchFolder(), 'train')))],
  ])('%s', async (_, write) => {
    const [found, wanted] = [await cliJson(['check-data', model, write()]), await checked(rows)];
    expect(found.findings).toMatchObject([{ rule: 'stop-not-trained', line: 5 }]);
    expect(found.files).toMatchObject([{ rows: 5, tokens: wanted.files[0].tokens, trained: wanted.files[0].trained }]);
  });

  test('a missing or cut-off shard is refused, not passed', async () => {
    const folder = writeSaved([SOUND, arrowOf(SOUND).subarray(0, 900)]);
    expect(await cli(['check-data', model, folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('00001'),
    });
    fs.rmSync(path.join(folder, 'data-00001-of-00002.arrow'));
    expect(await cli(['check-data', model, folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('00001'),
    });
  });

  test('Parquet on a pipe is refused with its cause', () => {
    const input = Buffer.from(parquetWriteBuffer({ columnData }));
    expect(run(['check-data', model, '-'], { input }).stderr).toContain('from a pipe');
  });
});

test('--row shows the text of each packed example, and the padding', () => {
  const file = writeData([packed(SOUND.slice(0, 2), BORDERS.seq_lengths), padded(SOUND[1])]);
  const shown = (row) => run(['check-data', model, file, '--row', row]).stdout;
  expect(shown('1')).toMatch(/example 2 of 2[^]*trained.*They are here\.<\|im_end\|>/);
  expect(shown('2')).toMatch(/padding.*<\|pad\|> × \d+/);
  expect(runJson(['check-data', model, file, '--row', '2']).ids).toEqual(padded(SOUND[1]).input_ids);
});
