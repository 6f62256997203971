// The first fix changes the fewest entries, and every other token loads as it was written.
import { expect, test } from 'vitest';
import { check } from '../../server/src/engine/check';
import { fixAll } from '../../server/src/engine/fix';
import {
  ADDED_TOKENS,
  chatFolder,
  GENERATION_CONFIG,
  indexed,
  MODEL_CONFIG,
  retyped,
  TOKENIZER_CONFIG,
  TOKENS_MAP,
  without,
} from '../support/fixtures.mjs';
import { fixed, folderOf, jsonOf, textsOf } from '../support/harness.mjs';
import { withWeights } from '../support/weights.mjs';

const slots = (...numbers) => numbers.map((number) => `<|dummy_${number}|>`);
const NAMES = [...slots(0), '<|a|>', '<|b|>', ...slots(1, 2), '<|c|>', '<|d|>', ...slots(3, 4, 5, 6, 7, 8)];
const TABLE = indexed(NAMES, 1256);

const mended = (files) => fixAll(folderOf(files), { unsafe: true }).after;
const titles = (files) => check(folderOf(files))[0].fixes.map(({ title }) => title);

test.each(NAMES.slice(0, -1))('with %s deleted, every other entry stays', (name) => {
  const left = without(TABLE, name);
  expect(jsonOf(mended({ [ADDED_TOKENS]: left }), ADDED_TOKENS)).toMatchObject(left);
});

test('a named token that may be lost is spoken of, and renumbering stays on offer', () => {
  const files = { [ADDED_TOKENS]: without(TABLE, '<|d|>') };
  expect(check(folderOf(files))[0].message).toContain('If a named token stood between "<|c|>" and "<|dummy_3|>"');
  expect(titles(files).slice(0, 2)).toEqual([
    'Fill the gap with 1 placeholder',
    'Renumber placeholders to close the gap',
  ]);
});

test('swapped digits in the first line are taken back', () => {
  expect(jsonOf(mended({ [ADDED_TOKENS]: { ...TABLE, '<|dummy_0|>': 1265 } }), ADDED_TOKENS)).toEqual(TABLE);
});

test.each([1, 2, 3, 5])('a repeat of line %i of a list is removed', (number) => {
  const list = slots(1, 2, 3, 4, 5);
  const files = { [TOKENS_MAP]: { additional_special_tokens: list.toSpliced(number, 0, list[number - 1]) } };
  expect(jsonOf(mended(files), TOKENS_MAP).additional_special_tokens).toEqual(list);
});

test('a placeholder that was put in between gets a name or an ID of its own', () => {
  const named = retyped(ADDED_TOKENS, '<|c|>', '<|dummy_2|>', { [ADDED_TOKENS]: indexed(NAMES.toSpliced(6, 1), 1256) });
  expect(Object.keys(jsonOf(mended(named), ADDED_TOKENS)).filter((name) => /\d/.test(name))).toEqual(
    slots(0, 1, 2, 3, 4, 5, 6, 7, 8, 9),
  );
  const sharing = retyped(ADDED_TOKENS, '"<|c|>"', '"<|dummy_9|>": 1261, "<|c|>"', { [ADDED_TOKENS]: TABLE });
  expect(jsonOf(mended(sharing), ADDED_TOKENS)).toEqual({ ...TABLE, '<|dummy_9|>': 1269 });
});

test('a leading zero is named', () => {
  const files = retyped(ADDED_TOKENS, '1260', '01260', { [ADDED_TOKENS]: TABLE });
  expect(check(folderOf(files)).map(({ message }) => message)).toEqual([
    expect.stringContaining('cannot start with a zero'),
  ]);
});

test.each([
  ['a stop ID', retyped(GENERATION_CONFIG, '264', '246')],
  ['the name of EOS', retyped(TOKENIZER_CONFIG, '"eos_token": "<|im_end|>"', '"eos_token": "<|im_edn|>"')],
  ['a lost line', retyped(TOKENIZER_CONFIG, /.*"content": "<\|pad\|>",\n/, '')],
])('the first fix for %s gives the folder back', (_, files) => {
  const [finding, ...more] = check(folderOf(files));
  expect(more).toEqual([]);
  expect(textsOf(fixed(files, { test: (title) => title === finding.fixes[0].title }))).toEqual(textsOf(chatFolder()));
});

test('a trained stop ID that names a placeholder is not overwritten', () => {
  const files = withWeights();
  files[MODEL_CONFIG].eos_token_id = files[GENERATION_CONFIG].eos_token_id = 266;
  expect(check(folderOf(files))).toMatchObject([{ message: expect.stringContaining('copied over'), fixes: [] }]);
});
