import { describe, expect, test } from 'vitest';
import { check } from '../../server/src/engine/check';
import { fixAll } from '../../server/src/engine/fix';
import { vet } from '../../server/src/engine/gate';
import {
  ADDED_TOKENS,
  changed,
  chatFolder,
  indexed,
  JINJA,
  only,
  reserved,
  retyped,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  TOKENIZER,
  TOKENS,
  tokensWith,
  without,
} from '../support/fixtures.mjs';
import { edited, fixed, fixesOf, folderOf, jsonOf, textsOf } from '../support/harness.mjs';
import { bertFolder, v5Folder } from '../support/other-models.mjs';
import { mistyped, soundFolder, typedValues } from '../support/random-slips.mjs';
import { randomSource, seeds } from '../support/random.mjs';

const lineOf = (folder, { file, start }) => `${file}:${folder.textOf(file).positionAt(start).line}`;
const outcome = (folder, fix) => textsOf(vet(folder, fix.plan, false).after);
const saysAmbiguous = ({ message }) => /choose the fix that you meant|could as well be/.test(message);

/** A name that stands once in the folder, or only ends a run of IDs, leaves no trace of what it was. */
function leavesNoTrace({ files, isPlaceholder, layout }, { field, value, line, file }) {
  if (field === 'name')
    return (
      !isPlaceholder(value) && JSON.stringify(files).split(value).length <= (layout === 'the config alone' ? 3 : 2)
    );
  const ids = typedValues(files).filter((other) => other.field === 'id' && other.file === file);
  return layout === 'the config alone' && [ids[0].line, ids.at(-1).line].includes(line);
}

test('one slip is one finding on its line, whose first fix gives the bytes back, or one of two if it is ambiguous', () => {
  const tally = { certain: 0, ambiguous: 0 };
  for (const seed of seeds(600)) {
    const random = randomSource(seed);
    const sound = soundFolder(random);
    const target = random.pick(typedValues(sound.files));
    const slipped = mistyped(sound.files, target, random);
    if (!slipped || leavesNoTrace(sound, target)) continue;
    const folder = folderOf(slipped.files);
    const findings = check(folder);
    const context = `seed ${seed}, ${sound.layout}, ${target.file}: ${target.value} typed as ${slipped.typed}`;
    expect(
      findings.map(({ message }) => message),
      context,
    ).toHaveLength(1);
    const [finding] = findings;
    const isAmbiguous = saysAmbiguous(finding);
    const underlined = [finding, ...finding.related.filter(({ sameFault }) => isAmbiguous && sameFault)];
    expect(
      underlined.map(({ at }) => lineOf(folder, at)),
      `${context}: ${finding.message}`,
    ).toContain(`${target.file}:${target.line}`);
    expect(
      fixesOf(folder, finding)
        .slice(0, isAmbiguous ? 2 : 1)
        .map((fix) => outcome(folder, fix)),
      `${context}: ${finding.message}`,
    ).toContainEqual(sound.files);
    tally[isAmbiguous ? 'ambiguous' : 'certain']++;
  }
  expect(tally.ambiguous).toBeLessThan(tally.certain / 8);
});

test('the generated folders are sound', () => {
  for (const seed of seeds(100))
    expect(check(folderOf(soundFolder(randomSource(seed)).files)), `seed ${seed}`).toEqual([]);
});

const SOUND = chatFolder();
const FAMILY = chatFolder([...TOKENS.slice(0, 4), ...reserved(...Array(30).keys())]);
FAMILY['config.json'].vocab_size = 400;
const LONE = only(FAMILY, ADDED_TOKENS);
const titlesOf = (files) => check(folderOf(files)).map(({ fixes }) => fixes.map(({ title }) => title));
const mended = (files, rules) => textsOf(fixAll(folderOf(files), { unsafe: true, rules }).after);

test('slips in several places are one finding each, and all are taken back', () => {
  const slips = [
    [TOKENIZER, '"id": 270', '"id": 207'],
    [TOKENIZER_CONFIG, 'reserved_12', 'resrved_12'],
    [TOKENIZER, 'reserved_20', 'reserved_21'],
    [TOKENIZER_CONFIG, '"290"', '"291"'],
    [TOKENIZER_CONFIG, 'im_start', 'im_strat'],
  ];
  const files = slips.reduce((all, [name, from, to]) => retyped(name, from, to, all), FAMILY);
  expect(
    titlesOf(files)
      .map(([first]) => first)
      .sort(),
  ).toEqual(['Write "<|im_start|>"', 'Write "<|reserved_12|>"', 'Write "<|reserved_20|>"', 'Write 270', 'Write 290']);
  expect(mended(files)).toEqual(textsOf(FAMILY));
});

test('two neighbours that were both mistyped are both found', () => {
  const files = retyped(ADDED_TOKENS, '280', '208', retyped(ADDED_TOKENS, '281', '2811', LONE));
  expect(
    titlesOf(files)
      .map(([first]) => first)
      .sort(),
  ).toEqual(['Write 280', 'Write 281']);
});

test('a slip hides no other fault', () => {
  const files = retyped(
    ADDED_TOKENS,
    'reserved_3|',
    'resrved_3|',
    retyped(ADDED_TOKENS, /.*reserved_20.*\n/, '', LONE),
  );
  expect(check(folderOf(files)).map(({ rule }) => rule)).toEqual(['id-gap', 'mistyped-placeholder']);
});

test('an ID below the first is written anew, and nothing is invented', () =>
  expect(titlesOf(retyped(ADDED_TOKENS, '284', '248', LONE))).toEqual([['Write 284', 'Renumber placeholders']]));

test('two repairs of one size are both offered, and neither is taken unasked', () => {
  const files = retyped(TOKENIZER_CONFIG, '<|note|>', '<|nose|>', without(SOUND, ADDED_TOKENS));
  expect(titlesOf(files)[0].sort()).toEqual([
    `Write "<|nose|>" in ${TOKENIZER}`,
    `Write "<|note|>" in ${TOKENIZER_CONFIG}`,
  ]);
  expect(mended(files)).toEqual(textsOf(files));
  expect(titlesOf(retyped(ADDED_TOKENS, '272', '273', only(SOUND, ADDED_TOKENS)))).toEqual([
    ['Fill the gap with 1 placeholder', 'Write 272'],
  ]);
});

test.each([
  [
    'a list beside its tables',
    TOKENS_MAP,
    'reserved_3',
    'reserved_33',
    changed((files) => (files[TOKENS_MAP].additional_special_tokens = reserved(1, 2, 3, 4))),
  ],
  [
    'a list alone',
    TOKENS_MAP,
    'reserved_3',
    'reservd_3',
    { [TOKENS_MAP]: { additional_special_tokens: reserved(1, 2, 3, 4) } },
  ],
  [
    'the only entry of a token that the settings use',
    TOKENIZER,
    'im_end',
    'im_edn',
    without(
      changed((files) => (files[TOKENIZER_CONFIG].tokenizer_class = 'PreTrainedTokenizerFast'), v5Folder()),
      'config.json',
    ),
  ],
  ['an ID of the vocabulary', TOKENIZER, '"a": 64', '"a": 6444', SOUND],
  ['a name of the vocabulary that a merge makes', TOKENIZER, '"he":', '"eh":', SOUND],
  ['a placeholder in vocab.txt', 'vocab.txt', 'unused2', 'unsued2', without(bertFolder(), TOKENIZER)],
  ['a deleted entry of the vocabulary', TOKENIZER, /.*"he": 257.*\n/, '', SOUND],
])('a slip in %s is taken back', (_, name, from, to, files) => {
  const before = new Set(check(folderOf(files)).map(({ message }) => message));
  const folder = folderOf(retyped(name, from, to, files));
  const found = check(folder).filter(({ message }) => !before.has(message));
  expect(found.map(({ at }) => at.file)).toEqual([name]);
  expect(outcome(folder, fixesOf(folder, found[0])[0])).toEqual(textsOf(files));
});

test.each([
  ['a claimed slot', '<|tool_20|>'],
  ['a closing tag', '<|/reserved_20|>'],
  [
    'a name that a template uses',
    '<|reservd_20|>',
    { [JINJA]: '<|reservd_20|>{{ messages | join(attribute="content") }}' },
  ],
])('%s is no slip', (_, name, more) =>
  expect(titlesOf({ ...retyped(ADDED_TOKENS, '<|reserved_20|>', name, LONE), ...more })).toEqual([]),
);

describe('a block', () => {
  const entries = (change, files = FAMILY) =>
    changed((all) => change(all[TOKENIZER].added_tokens), structuredClone(files));
  const theFinding = (files) => {
    const folder = folderOf(files);
    const [finding, ...more] = check(folder);
    expect(more).toEqual([]);
    return {
      on: folder.textOf(finding.at.file).slice(finding.at),
      first: outcome(folder, fixesOf(folder, finding)[0]),
      finding,
    };
  };

  test('pasted at the end continues the family, in every table', () => {
    const files = entries((all) => all.push(...all.slice(-2)));
    const { first, finding } = theFinding(files);
    expect(finding.fixes.map(({ title }) => title)).toEqual([
      'Renumber as 2 more placeholders, up to "<|reserved_31|>", ID 297',
      'Remove the 2 repeats',
    ]);
    expect(JSON.parse(first[ADDED_TOKENS])).toMatchObject(indexed(reserved(29, 30, 31), 295));
    expect(check(folderOf(first))).toEqual([]);
    expect(textsOf(edited(files, { kind: 'renumber' }))).toEqual(first);
  });

  test.each([
    ['below its original', (all) => all.splice(12, 0, ...all.slice(2, 6)), '<|im_end|>', reserved(30, 31)],
    ['above its original', (all) => all.splice(2, 0, ...all.slice(10, 13)), '<|reserved_6|>', reserved(30, 31, 32)],
  ])('pasted %s is one finding, there, and makes more placeholders', (_, change, place, more) => {
    const { on, first } = theFinding(entries(change));
    expect([on, JSON.parse(first[ADDED_TOKENS])]).toEqual([place, { ...LONE[ADDED_TOKENS], ...indexed(more, 296) }]);
    expect(textsOf(fixed(entries(change), /Remove the \d repeats/))).toEqual(textsOf(FAMILY));
  });

  test.each([
    ['deleted from one table', (all) => all.splice(2, 5), '269'],
    ['moved down', (all) => all.splice(20, 0, ...all.splice(2, 3)), '264'],
    ['moved up', (all) => all.splice(2, 0, ...all.splice(20, 3)), '282'],
  ])('%s is one finding, there, and is taken back', (_, change, place) => {
    const { on, first } = theFinding(entries(change));
    expect([on, first]).toEqual([place, textsOf(FAMILY)]);
  });

  test('whose names were changed after pasting gets the next IDs', () => {
    const { first } = theFinding({ [ADDED_TOKENS]: { ...LONE[ADDED_TOKENS], ...indexed(reserved(30, 31, 32), 293) } });
    expect(JSON.parse(first[ADDED_TOKENS])).toMatchObject(indexed(reserved(29, 30, 31, 32), 295));
  });

  test('of the vocabulary that was pruned is one finding, and the tokens after it get the IDs that load', () => {
    const { finding } = theFinding(
      only(chatFolder(tokensWith({ '<|endoftext|>': ['<|endoftext|>', 50_000] })), TOKENIZER, TOKENIZER_CONFIG),
    );
    expect(finding.message).toMatch(/11 tokens are affected\. Write the IDs that load\.$/);
  });
});

test.each([{}, { ids: true }])(
  "renumbering takes a placeholder's mistyped ID back, and changes no other: %o",
  (options) => {
    const files = retyped(TOKENIZER, '"id": 280', '"id": 270', FAMILY);
    expect(jsonOf(edited(files, { kind: 'renumber', ...options }), TOKENIZER)).toEqual(FAMILY[TOKENIZER]);
  },
);

test("renumbering refuses to build on a named token's mistyped ID", () => {
  const files = retyped(TOKENIZER, '"id": 263', '"id": 273', FAMILY);
  expect(() => edited(files, { kind: 'renumber' })).toThrow(/"<\|im_start\|>" has ID 273, which may be a typo for 263/);
});
