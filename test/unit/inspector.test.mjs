import { describe, expect, test } from 'vitest';
import { compare } from '../../server/src/inspect/compare';
import { idMap, summaryOf } from '../../server/src/inspect/id-map';
import { tokenCounts } from '../../server/src/protocol/display';
import {
  changed,
  chatFolder,
  GENERATION_CONFIG,
  JINJA,
  MODEL_CONFIG,
  only,
  TOKENIZER_CONFIG,
  TOKENIZER,
  TOKENS,
  tokensWith,
  without,
} from '../support/fixtures.mjs';
import { edited, folderOf } from '../support/harness.mjs';
import { bertFolder, sentencePiece, slowFolder, v5Folder } from '../support/other-models.mjs';

const runsOf = (files) => idMap(folderOf(files)).map(({ kind, first, last }) => `${kind} ${first}-${last}`);

test('the map covers every ID up to vocab_size', () => {
  const files = chatFolder(tokensWith({ '<|reserved_2|>': '<|tool|>', '<|note|>': { special: false } }));
  expect(runsOf(files)).toEqual([
    'base 0-261',
    'special 262-265',
    'free 266-267',
    'claimed 268-268',
    'free 269-271',
    'added 272-272',
    'spare 273-279',
  ]);
  expect(summaryOf(folderOf(files))).toEqual({ hasVocabulary: true, tokens: 273, free: 5, vocabSize: 280 });
});

test('the map shows a shifted token where it loads, and claims no vocabulary that it has not seen', () => {
  expect(runsOf(chatFolder(tokensWith({ '<|note|>': ['<|note|>', 275] }))).slice(-3)).toEqual([
    'free 266-271',
    'conflict 272-272',
    'spare 273-279',
  ]);
  expect(runsOf(only(chatFolder(), TOKENIZER_CONFIG))[0]).toBe('unknown 0-261');
});

describe('a comparison', () => {
  const against = (files, old = chatFolder()) => compare(folderOf(old), folderOf(files));
  const reordered = (value) =>
    Array.isArray(value) || typeof value !== 'object' || !value
      ? value
      : Object.fromEntries(
          Object.entries(value)
            .reverse()
            .map(([key, item]) => [key, reordered(item)]),
        );

  test.each([
    ['formatting and key order', changed((files) => (files[TOKENIZER] = JSON.stringify(reordered(files[TOKENIZER]))))],
    ['the layout of version 5', v5Folder()],
    [
      'merges as strings',
      changed(({ [TOKENIZER]: { model } }) => (model.merges = model.merges.map((merge) => merge.join(' ')))),
    ],
    [
      'the template in the config',
      changed((files) => (files[TOKENIZER_CONFIG].chat_template = chatFolder()[JINJA]), without(chatFolder(), JINJA)),
    ],
  ])('sees no difference in %s', (_, files) => expect(against(files).verdict).toBe('same'));

  test('sees no difference between tokenizer.json and vocab.json with merges.txt', () => {
    expect(
      against(
        slowFolder(),
        changed((files) => (files[TOKENIZER_CONFIG].tokenizer_class = 'GPT2Tokenizer')),
      ).verdict,
    ).toBe('same');
  });

  test('a claimed slot and a spare row need no resize, but training', () => {
    const after = edited(edited(chatFolder(), { kind: 'add', tokens: ['<a>'] }), {
      kind: 'add',
      tokens: ['<b>'],
      append: true,
    });
    expect(against(after)).toMatchObject({
      verdict: 'as-is',
      reason: expect.stringContaining('2 new tokens need training'),
      renamed: [{ id: 266, new: '<a>' }],
      added: [{ id: 273 }],
    });
  });

  test('a token past the embedding needs a resize', () => {
    expect(against(chatFolder([...TOKENS, '<a>']), without(chatFolder(), MODEL_CONFIG))).toMatchObject({
      verdict: 'resize',
      reason: expect.stringContaining('273 to 274'),
    });
  });

  test('a moved token, or a changed entry of the vocabulary, rules the weights out', () => {
    expect(against(chatFolder(tokensWith({ '<|reserved_0|>': null })))).toMatchObject({
      verdict: 'incompatible',
      moved: [{ content: '<|note|>', old: 272, new: 271 }],
    });
    expect(against(edited(chatFolder(), { kind: 'rename', token: '#', name: '##' })).verdict).toBe('incompatible');
  });

  test('renumbered placeholders have not moved', () => {
    const old = chatFolder(tokensWith({ '<|reserved_1|>': '<a>' }));
    expect(against(edited(old, { kind: 'renumber', consecutive: true }), old)).toMatchObject({
      verdict: 'as-is',
      moved: [],
    });
  });

  test('lists flags, roles, stop IDs, merges, pipeline and template', () => {
    const files = changed(
      (all) => {
        Object.assign(all, { [JINJA]: 'new', [GENERATION_CONFIG]: { eos_token_id: 264 } });
        all[TOKENIZER_CONFIG].unk_token = '<|pad|>';
        all[TOKENIZER].normalizer = { type: 'NFC' };
        all[TOKENIZER].model.merges.pop();
      },
      chatFolder(tokensWith({ '<|note|>': { lstrip: true } })),
    );
    const { flags, settings } = against(files);
    expect(flags).toEqual([{ content: '<|note|>', flag: 'lstrip', old: false, new: true }]);
    expect(settings.map(({ area }) => area)).toEqual(['roles', 'stop', 'pipeline', 'template', 'merges']);
  });

  test('sees a setting that the class encodes by, but not one that is written at its default', () => {
    const withSetting = (do_lower_case) =>
      changed((files) => Object.assign(files[TOKENIZER_CONFIG], { do_lower_case }), bertFolder());
    expect(against(withSetting(false), bertFolder()).settings).toEqual([
      { area: 'pipeline', name: 'do_lower_case', old: 'true', new: 'false' },
    ]);
    expect(against(withSetting(true), bertFolder()).verdict).toBe('same');
  });

  test('sees a token that the class appends where we cannot tell', () => {
    const t5 = (list) => ({
      'spiece.model': sentencePiece(['<unk>', '</s>', '<pad>'], 'Unigram'),
      [TOKENIZER_CONFIG]: { additional_special_tokens: list, tokenizer_class: 'T5Tokenizer' },
    });
    expect(against(t5(['<tool>']), t5([]))).toMatchObject({
      verdict: 'resize',
      added: [{ content: '<tool>', id: null }],
    });
  });

  test('without a vocabulary there is no verdict', () =>
    expect(against(only(chatFolder(), TOKENIZER_CONFIG)).verdict).toBe('unknown'));
});

test('a template alone is not said to have 0 tokens', () => {
  const countsOf = (files) => tokenCounts(summaryOf(folderOf(files)));
  expect(countsOf({ 'chat_template.jinja': '{{ messages }}' })).toEqual(['no vocabulary']);
  expect(countsOf({ 'added_tokens.json': { '<tool>': 7 } })).toEqual(['1 added token']);
});
