import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fewestChanges } from '../../server/src/analysis/placeholders/numbering';
import {
  ADDED_TOKENS,
  chatFolder,
  indexed,
  JINJA,
  reserved,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  TOKENIZER,
  tokensWith,
} from '../support/fixtures.mjs';
import { edited, jsonOf, textsOf } from '../support/harness.mjs';
import { runs } from '../support/random.mjs';

/** The definition of order, written out apart from the product's. */
function inOrder(members) {
  const steps = members
    .slice(1)
    .map(({ digits, id }, index) => [digits - members[index].digits, id - members[index].id]);
  const oneWay = [1, -1].some((sign) => steps.every(([step, distance]) => sign * step >= 1 && sign * step <= distance));
  return (
    oneWay &&
    [1, 2, 3].some((width) => members.every(({ digits }) => digits === String(Number(digits)).padStart(width, '0')))
  );
}

const family = fc.record({
  name: fc.constantFrom(['<|reserved_', '|>'], ['[unused', ']'], ['<｜place▁holder▁no▁', '｜>'], ['madeupword', '']),
  members: fc.array(
    fc.record({
      number: fc.nat(14),
      width: fc.constantFrom(1, 1, 1, 2, 3),
      namedBefore: fc.constantFrom(0, 0, 0, 1, 3),
    }),
    { minLength: 3, maxLength: 9 },
  ),
  indent: fc.constantFrom('', '\n  ', '\r\n\t'),
  consecutive: fc.boolean(),
});

test('renumbering moves no ID, leaves the family in order, settles, and touches only the numbers', () => {
  const property = fc.property(family, ({ name: [prefix, suffix], members, indent, consecutive }) => {
    const names = members.flatMap(({ number, width, namedBefore }, index) => [
      ...[...'xyz'].slice(0, namedBefore).map((letter) => `<${letter}${'abcdefghi'[index]}>`),
      prefix + String(number).padStart(width, '0') + suffix,
    ]);
    const write = (all) =>
      `{${all
        .map((name, index) => `${indent}"${name}" : ${500 + index}`)
        .reverse()
        .join(',')}}`;
    const after = edited({ [ADDED_TOKENS]: write(names) }, { kind: 'renumber', consecutive });
    const renamed = Object.keys(jsonOf(after, ADDED_TOKENS)).reverse();

    expect(textsOf(after)[ADDED_TOKENS]).toBe(write(renamed));
    expect(renamed.map((name) => name.replace(/\d+/, ''))).toEqual(names.map((name) => name.replace(/\d+/, '')));
    expect(
      inOrder(renamed.flatMap((name, id) => (name.startsWith(prefix) ? [{ id, digits: /\d+/.exec(name)[0] }] : []))),
    ).toBe(true);
    expect(textsOf(edited(after, { kind: 'renumber', consecutive }))).toEqual(textsOf(after));
  });
  fc.assert(property, { seed: 1, numRuns: runs(300) });
});

test('no other numbering changes fewer names', () => {
  const numberings = (length) =>
    length
      ? numberings(length - 1).flatMap((rest) => [...Array(10).keys()].map((number) => [...rest, String(number)]))
      : [[]];
  const all = numberings(4);
  const members = fc.array(fc.tuple(fc.nat(5), fc.integer({ min: 1, max: 3 })), { minLength: 4, maxLength: 4 });
  const property = fc.property(members, (pairs) => {
    let id = 0;
    const written = pairs.map(([number, distance]) => ({
      digits: String(number),
      position: (id += distance),
      pinned: false,
    }));
    const changes = (numbers) => numbers.filter((digits, index) => digits !== written[index].digits).length;
    const ours = changes(fewestChanges(written));
    expect(
      all.filter(
        (numbers) =>
          changes(numbers) < ours && inOrder(numbers.map((digits, index) => ({ digits, id: written[index].position }))),
      ),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: runs(100) });
});

test('a placeholder that a template uses keeps its name', () => {
  const files = { [ADDED_TOKENS]: indexed(reserved(0, 1, 7), 5), [JINJA]: '<|reserved_7|>' };
  expect(jsonOf(edited(files, { kind: 'renumber' }), ADDED_TOKENS)).toEqual(indexed(reserved(5, 6, 7), 5));
});

test('renumbering consecutively closes up after a claimed slot, in every file', () => {
  const after = edited(chatFolder(tokensWith({ '<|reserved_4|>': '<|tool|>' })), {
    kind: 'renumber',
    consecutive: true,
  });
  expect(textsOf(after)).toEqual(
    textsOf(chatFolder(tokensWith({ '<|reserved_4|>': '<|tool|>', '<|reserved_5|>': '<|reserved_4|>' }))),
  );
});

test('a configured pattern makes a family, and other families are left alone', () => {
  const files = { [TOKENS_MAP]: { additional_special_tokens: ['<spare_1>', '<spare_9>', '<spare_3>'] } };
  expect(textsOf(edited(files, { kind: 'renumber' }))).toEqual(textsOf(files));
  expect(
    jsonOf(edited(files, { kind: 'renumber' }, { placeholders: ['<spare_{n}>'] }), TOKENS_MAP)
      .additional_special_tokens[1],
  ).toBe('<spare_2>');
});

test('renumbering IDs closes a gap in every table', () => {
  const files = chatFolder(tokensWith({ '<|reserved_5|>': ['<|reserved_5|>', 275], '<|note|>': null }));
  const after = edited(files, { kind: 'renumber', ids: true });
  expect([
    jsonOf(after, TOKENIZER).added_tokens.at(-1).id,
    Object.keys(jsonOf(after, TOKENIZER_CONFIG).added_tokens_decoder).at(-1),
    jsonOf(after, ADDED_TOKENS)['<|reserved_5|>'],
  ]).toEqual([271, '271', 271]);
});
