import { describe, expect, test } from 'vitest';
import { check, findingsOf } from '../../server/src/engine/check';
import { fixAll } from '../../server/src/engine/fix';
import { RECORD_ONLY_RULES, RULE_NAMES } from '../../server/src/rules';
import {
  ADDED_TOKENS,
  changed,
  chatFolder,
  indexed,
  retyped,
  TOKENIZER_CONFIG,
  TOKENIZER,
  tokensWith,
  without,
} from '../support/fixtures.mjs';
import { fixed, folderOf, summarize, textsOf } from '../support/harness.mjs';
import { WITH_LIBRARY } from '../support/library.mjs';
import { someOf } from '../support/random.mjs';
import { RULE_CASES } from '../support/rule-cases.mjs';

describe.each(Object.entries(RULE_CASES))('%s', (rule, { faults, quiet }) => {
  test.each(faults)(
    'reports $name',
    ({ files, level, file, underlined, says = '', fix, gives, targets, also = [], leaves = [] }) => {
      const configuration = targets && { targets };
      const folder = folderOf(files, configuration, WITH_LIBRARY);
      const found = summarize(folder).filter((line) => !also.some((other) => line.startsWith(other)));
      expect(found).toEqual([`${level} ${rule} ${file}: ${underlined}`]);
      expect(check(folder).find((one) => one.rule === rule).message).toContain(says);
      if (!fix) return;
      const after = fixed(folder, fix);
      expect(check(after).map((left) => left.rule)).toEqual(leaves);
      if (gives) expect(textsOf(after)).toEqual(textsOf(gives));
    },
  );

  test.each(quiet)('is quiet on $name', ({ files, targets }) =>
    expect(summarize(folderOf(files, targets && { targets }, WITH_LIBRARY))).toEqual([]),
  );
});

test('every rule has cases; those of the disk and of rows are in the tests of the command line', () => {
  expect(
    [
      ...Object.keys(RULE_CASES),
      'interrupted-edit',
      'unreadable-file',
      'odd-checkpoint',
      'unused-ignore',
      ...RECORD_ONLY_RULES.map(({ name }) => name),
    ].sort(),
  ).toEqual(RULE_NAMES.toSorted());
});

test('fixing settles, on every fault', () => {
  for (const { name, files } of Object.values(RULE_CASES).flatMap(({ faults }) => faults)) {
    const { after } = fixAll(folderOf(files), { unsafe: true });
    expect(fixAll(after, { unsafe: true }).applied, name).toEqual([]);
  }
});

const escaped = (json) =>
  json.replace(/[^\0-\x7f]|[<>]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const reversed = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

test.each([
  ['CRLF and tabs', (value) => JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')],
  ['one line', (value) => JSON.stringify(value)],
  ['escapes', (value) => escaped(JSON.stringify(value, null, 4))],
  ['keys in another order', (value) => JSON.stringify(value, reversed, 1)],
])('files saved with %s give the same findings', (how, save) => {
  const found = (files) => check(folderOf(files)).map(({ rule, severity, token }) => [rule, severity, token]);
  for (const { name, files } of someOf(
    Object.values(RULE_CASES).flatMap(({ faults, quiet }) => [...faults, ...quiet]),
    how.length,
  )) {
    const saved = Object.entries(files).map(([file, content]) => [
      file,
      content.constructor === Object ? save(content) : content,
    ]);
    expect(found(Object.fromEntries(saved)), name).toEqual(found(files));
  }
});

test('a gap is one finding, which counts the tokens that it shifts', () => {
  const files = chatFolder(tokensWith({ '<|reserved_1|>': null, '<|reserved_2|>': ['<|reserved_2|>', 268] }));
  expect(summarize(files)).toEqual([`error id-shift ${TOKENIZER}: 268`]);
  expect(check(folderOf(files))[0].message).toContain('5 tokens are affected');
});

test('renumbering fills a gap that a named token follows', () => {
  const table = indexed(['<|reserved_0|>', '<|reserved_1|>', '<|reserved_2|>', '<|reserved_3|>', '<|end|>'], 5);
  const files = { [ADDED_TOKENS]: without(table, '<|reserved_2|>') };
  expect(textsOf(fixed(files, /Renumber/))).toEqual(textsOf({ [ADDED_TOKENS]: table }));
});

test('a hole in the vocabulary is filled there too, or the next added token would share an ID', () => {
  const whole = () =>
    changed((files) => delete files[TOKENIZER].model.vocab['<|note|>'], chatFolder(undefined, { inVocabulary: true }));
  const holed = changed((files) => {
    delete files[TOKENIZER].model.vocab['<|reserved_2|>'];
    delete files[TOKENIZER_CONFIG].added_tokens_decoder[268];
    files[TOKENIZER].added_tokens.splice(6, 1);
  }, whole());
  expect(check(folderOf(holed))[0].message).toContain('loads as 271, the ID of "<|reserved_5|>"');
  expect(textsOf(fixed(holed, /Fill/))).toEqual(textsOf(whole()));
});

test('a slip in the syntax hides no other finding', () => {
  const files = retyped(ADDED_TOKENS, /264,([^]*272)/, '263,$1,', { [ADDED_TOKENS]: chatFolder()[ADDED_TOKENS] });
  expect(summarize(files)).toEqual([`error json-syntax ${ADDED_TOKENS}: ,`, `error duplicate-id ${ADDED_TOKENS}: 263`]);
});

test('a flood is cut short, and counted', () => {
  const words = Array.from({ length: 26 }, (_, index) => `<${String.fromCharCode(97 + index)}>`);
  const findings = check(folderOf({ [ADDED_TOKENS]: Object.fromEntries(words.map((word) => [word, 7])) }));
  expect(findings).toHaveLength(10);
  expect(findings.at(-1).message).toContain('15 more findings');
});

test('a rule that throws becomes a finding', () => {
  const broken = { name: 'broken', severity: 'error', check: () => null.size };
  expect(findingsOf(folderOf(chatFolder()), broken)).toMatchObject([
    { rule: 'internal-error', message: expect.stringContaining('broken') },
  ]);
});
