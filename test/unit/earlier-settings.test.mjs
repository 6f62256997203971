// Roles, stop IDs and unread copies that a hand has changed, judged by what they held before.
import { expect, test } from 'vitest';
import { check } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import {
  ADDED_TOKENS,
  GENERATION_CONFIG,
  retyped,
  TOKENIZER,
  TOKENIZER_CONFIG,
  TOKENS_MAP,
  textOf,
} from '../support/fixtures.mjs';
import { fixesOf, folderOf, folderSince, jsonOf, textsOf } from '../support/harness.mjs';
import { folderWith, SOUND, withRole } from '../support/variations.mjs';

function firstFix(folder) {
  const [finding, ...more] = check(folder);
  expect(more).toEqual([]);
  const [fix] = fixesOf(folder, finding);
  return { finding, fix, after: vet(folder, fix.plan, false).after };
}

test.each([
  ['a placeholder', '268'],
  ['no token', '2622'],
  ['a byte', '226'],
  ['a word', '261'],
])('a stop ID that was mistyped into %s gets its earlier value', (_, typo) => {
  const folder = folderSince(SOUND, retyped(GENERATION_CONFIG, '262', typo));
  const { finding, after } = firstFix(folder);
  expect(folder.textOf(finding.at.file).slice(finding.at)).toBe(typo);
  expect(textsOf(after)).toEqual(textsOf(SOUND));
});

test('the end of a reply that was mistyped into another marker is written over', () => {
  expect(textsOf(firstFix(folderSince(SOUND, retyped(GENERATION_CONFIG, '264', '263'))).after)).toEqual(textsOf(SOUND));
});

test('a placeholder that is added to the stops is no finding', () => {
  expect(check(folderSince(SOUND, retyped(GENERATION_CONFIG, '262', '262, 268')))).toEqual([]);
});

test.each([TOKENIZER_CONFIG, TOKENS_MAP])('a role that is mistyped into another token in %s is taken back', (file) => {
  const sound = withRole('unk_token', '<|reserved_1|>');
  const typed = retyped(file, '"unk_token": "<|reserved_1|>"', '"unk_token": "<|reserved_2|>"', sound);
  const { finding, after } = firstFix(folderSince(sound, typed));
  expect(finding.at.file).toBe(file);
  expect(textsOf(after)).toEqual(textsOf(sound));
});

test.each([TOKENIZER_CONFIG, TOKENS_MAP])('a role that is given to another token in %s is finished', (file) => {
  const sound = withRole('unk_token', '<|note|>');
  const typed = retyped(file, '"unk_token": "<|note|>"', '"unk_token": "<|endoftext|>"', sound);
  const { finding, after } = firstFix(folderSince(sound, typed));
  expect(finding.at.file).toBe(file);
  expect([TOKENIZER_CONFIG, TOKENS_MAP].map((name) => jsonOf(after, name).unk_token)).toEqual(
    Array(2).fill('<|endoftext|>'),
  );
});

test.each([
  ['a name for a placeholder', '<|reserved_0|>', '<|mine|>'],
  ['a name for a named token', '<|note|>', '<|mine|>'],
  ['a name that is nearly the old one', '<|note|>', '<|notes|>'],
  ['an ID', '268', '2688'],
])('no safe fix takes back %s in a copy that nothing reads', (_, from, to) => {
  const typed = retyped(ADDED_TOKENS, from, to);
  for (const folder of [folderSince(SOUND, typed), ...(Number(to) ? [] : [folderOf(typed)])]) {
    const fixes = check(folder).flatMap((finding) => finding.fixes);
    expect(fixes).not.toEqual([]);
    expect(fixes.filter(({ safe }) => safe)).toEqual([]);
  }
});

test('a name that is typed over a placeholder in added_tokens.json goes to the other files', () => {
  const typed = retyped(ADDED_TOKENS, '<|reserved_0|>', '<|mine|>');
  for (const folder of [folderOf(typed), folderSince(SOUND, typed)])
    expect(firstFix(folder).after.textOf(TOKENIZER).toString()).toBe(
      textOf(folderWith({ '<|reserved_0|>': '<|mine|>' })[TOKENIZER]),
    );
});

test('a copy that a rename left behind is updated by a safe fix', () => {
  const stale = { ...folderWith({ '<|note|>': '<|memo|>' }), [ADDED_TOKENS]: SOUND[ADDED_TOKENS] };
  const { fix, after } = firstFix(folderSince(SOUND, stale));
  expect(fix.safe).toBe(true);
  expect(jsonOf(after, ADDED_TOKENS)['<|memo|>']).toBe(272);
});
