import { expect, test } from 'vitest';
import { completions } from '../../server/src/ide/completion';
import { hover } from '../../server/src/ide/hover';
import { stagesOf } from '../../server/src/inspect/stages';
import { loadsOf } from '../../server/src/loaders/loads';
import { chatFolder, retyped, TOKENIZER } from '../support/fixtures.mjs';
import { folderOf, offsetOf } from '../support/harness.mjs';
import { WITH_LIBRARY } from '../support/library.mjs';
import { withTokenizer } from '../support/variations.mjs';

test.each([
  ['{"type": "@"}', '"Lowercase"'],
  ['{"type": "Strip", "@"}', 'strip_left'],
  ['{"type": "Sequence", "normalizers": [{"type": "Strip", "strip_left": "@"}]}', 'false'],
])('in the normalizer %s, completion offers %s', (typed, label) => {
  const folder = folderOf(retyped(TOKENIZER, '"normalizer": null', `"normalizer": ${typed}`));
  expect(completions(folder, TOKENIZER, offsetOf(folder, TOKENIZER, '@')).map((one) => one.label)).toContain(label);
});

test.each([
  ['"ByteLevel"', 'no text is unknown'],
  ['"use_regex"', "GPT-2's pattern"],
])('a hover on %s says what it does', (needle, words) => {
  const folder = folderOf(chatFolder());
  expect(hover(folder, TOKENIZER, offsetOf(folder, TOKENIZER, needle)).markdown).toContain(words);
});

test('a text is shown after each stage, with the place of that stage', () => {
  const folder = folderOf(
    withTokenizer((json) => (json.normalizer = { type: 'Lowercase' })),
    {},
    WITH_LIBRARY,
  );
  const stages = stagesOf(
    folder,
    loadsOf(folder).of('tokenizers').recipe(),
    'A The<|pad|>',
    { tokens: [], decoded: '' },
    false,
  );
  expect(stages.slice(0, 3).map(({ parts, at }) => [folder.textOf(TOKENIZER).slice(at), ...parts])).toEqual([
    ['"added_tokens"', 'A The', '<|pad|>'],
    ['"normalizer"', 'a the', '<|pad|>'],
    ['"pre_tokenizer"', 'a', 'Ġthe', '<|pad|>'],
  ]);
});
