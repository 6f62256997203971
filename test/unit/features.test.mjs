import { describe, expect, test } from 'vitest';
import { searchTokens } from '../../server/src/analysis/tokens/token-list';
import { completions } from '../../server/src/ide/completion';
import { formatting } from '../../server/src/ide/formatting';
import { hover } from '../../server/src/ide/hover';
import { inlayHints } from '../../server/src/ide/inlay-hints';
import { definitions, references } from '../../server/src/ide/navigation';
import { folds, outline } from '../../server/src/ide/outline';
import {
  ADDED_TOKENS,
  changed,
  chatFolder,
  GENERATION_CONFIG,
  JINJA,
  MODEL_CONFIG,
  only,
  retyped,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  tokensWith,
  without,
} from '../support/fixtures.mjs';
import { FOR_LLAMA_CPP, piecesChat, withoutTable } from '../support/gguf.mjs';
import { folderOf, offsetOf } from '../support/harness.mjs';
import { bertFolder, slowFolder } from '../support/other-models.mjs';

/** Runs a feature with the cursor just inside `needle`. */
function at(feature, files, name, needle) {
  const folder = folderOf(files);
  return feature(folder, name, offsetOf(folder, name, needle));
}

const EVERYTHING = { start: 0, end: 1e9 };

describe('hover', () => {
  const on = (...where) => at(hover, ...where)?.markdown;

  test('tells the ID, the flags, the roles and the other places', () => {
    expect(on(chatFolder(), TOKENS_MAP, '"<|im_end|>"')).toMatchInlineSnapshot(`
      "\`<|im_end|>\` · **ID 264**

      - **\`special\`**: left out when decoding with \`skip_special_tokens\`
      - Off: \`normalized\`, \`rstrip\`, \`lstrip\`, \`single_word\`

      Role: \`eos\`. \`generate()\` stops on it.

      Also in \`tokenizer.json\` (\`added_tokens\`), \`tokenizer_config.json\` (\`added_tokens_decoder\`, \`eos_token\`), \`added_tokens.json\`, \`chat_template.jinja\`, \`config.json\` (\`eos_token_id\`), \`generation_config.json\` (\`eos_token_id\`)."
    `);
  });

  test.each([
    ['an ID in a table', chatFolder(), ADDED_TOKENS, '267', ['`<|reserved_1|>`', '6 of 6 are free']],
    ['an ID in a model config', chatFolder(), MODEL_CONFIG, '264', ['`<|im_end|>`', 'stops on it']],
    [
      'an ID that no token has',
      changed((files) => (files[MODEL_CONFIG].pad_token_id = 279)),
      MODEL_CONFIG,
      '279',
      ['belongs to no token'],
    ],
    ['a marker in a template', chatFolder(), JINJA, '<|im_start|>', ['**ID 263**']],
    ['a byte-level entry', chatFolder(), TOKENIZER, '"Ġthe"', ['`" the"`', '**ID 258**']],
    ['a part of a merge', chatFolder(), TOKENIZER, '"Ġt",', ['`" t"`', '**ID 256**']],
    ['the right part of a line of merges.txt', slowFolder(), 'merges.txt', ' er', ['`er` · **ID 259**']],
    ['a part of a character', chatFolder(), TOKENIZER, '"ä"', ['\\xE4']],
    [
      'a shifted token',
      chatFolder(tokensWith({ '<|note|>': ['<|note|>', 275] })),
      ADDED_TOKENS,
      '275',
      ['written 275, **loads as 272**'],
    ],
    [
      'a token on which the loaders differ',
      retyped(TOKENIZER_CONFIG, 'reserved_2', 'tool'),
      TOKENIZER_CONFIG,
      '<|tool|>',
      ['**loads as 273** in transformers 4 and 5', '**is no token** in the tokenizers library'],
    ],
    [
      'a flag on which they differ',
      changed((files) => (files[TOKENIZER_CONFIG].added_tokens_decoder[272].rstrip = true)),
      ADDED_TOKENS,
      '<|note|>',
      ['**`rstrip`**: swallows', '**off** in the tokenizers library'],
    ],
    [
      'flags that are defaults',
      { [TOKENIZER_CONFIG]: { added_tokens_decoder: { 5: { content: '<a>' } } } },
      TOKENIZER_CONFIG,
      '<a>',
      ['**`normalized`** by default', 'as written'],
    ],
    [
      'invisible characters and backticks',
      { [ADDED_TOKENS]: { ' `a`\u200b\n': 5 } },
      ADDED_TOKENS,
      '`a`',
      ['`` ␣`a`\\u200B\\n ``'],
    ],
    [
      'a key that is read',
      chatFolder(),
      TOKENIZER_CONFIG,
      '"eos_token"',
      ['ends a sequence', 'transformers 5: uses it', 'opens only `tokenizer.json`'],
    ],
    [
      'a key in a file that is never opened',
      chatFolder(),
      TOKENS_MAP,
      '"eos_token"',
      ['the config has `added_tokens_decoder`'],
    ],
    ['a step that the class replaces', bertFolder(), TOKENIZER, '"normalizer"', ['`BertTokenizer` builds its own']],
    ['a stop ID that does not count', chatFolder(), MODEL_CONFIG, '"eos_token_id"', ['`generation_config.json` wins']],
  ])('on %s', (_, files, name, needle, facts) =>
    facts.forEach((fact) => expect(on(files, name, needle)).toContain(fact)),
  );
});

test('navigation leads from an ID to the declarations, and to every mention', () => {
  const files = (places) => [...new Set(places.map(({ file }) => file))].sort();
  expect(files(at(definitions, chatFolder(), GENERATION_CONFIG, '264'))).toEqual([
    ADDED_TOKENS,
    TOKENIZER,
    TOKENIZER_CONFIG,
  ]);
  expect(files(at(references, chatFolder(), JINJA, '<|im_end|>'))).toEqual(Object.keys(chatFolder()).sort());
});

test('navigation starts from a key too', () =>
  expect(at(definitions, chatFolder(), MODEL_CONFIG, '"eos_token_id"')).toEqual(
    at(definitions, chatFolder(), MODEL_CONFIG, '264'),
  ));

test('a search ignores letter case, and reads a vocabulary that no known class does', () => {
  const files = changed(
    (all) => (all[TOKENIZER_CONFIG].auto_map = { AutoTokenizer: ['own.Tokenizer', null] }),
    slowFolder(),
  );
  const found = (query) =>
    searchTokens(folderOf(files), query)
      .slice(0)
      .map(({ content }) => content);
  expect([found('IM_END'), found('USER'), found('A')[0]]).toEqual([['<|im_end|>'], ['user'], 'A']);
});

test.each(['0,264', 'IM_END', '<|im_end|> '])('a search for "%s" finds the token', (query) =>
  expect(searchTokens(folderOf(chatFolder()), query).slice(0, 1)).toEqual([{ content: '<|im_end|>', id: 264 }]),
);

test('a search puts an exact ID or text first, and a space finds Ġ', () => {
  const found = (query) =>
    searchTokens(folderOf(chatFolder()), query)
      .slice(0)
      .map(({ content }) => content);
  expect([found('264'), found('er'), found(' th')]).toEqual([
    ['<|im_end|>'],
    ['er', 'user', ...found('reserved')],
    ['Ġthe'],
  ]);
});

describe('completion', () => {
  /** `‸` marks the cursor in the replacement. */
  function offered(name, from, to, files) {
    const marked = retyped(name, from, to, files);
    const offset = Buffer.from(marked[name]).indexOf('‸');
    return completions(folderOf({ ...marked, [name]: marked[name].replace('‸', '') }), name, offset);
  }
  const texts = (...where) => offered(...where).map(({ text }) => text);

  test('of tokens in a role, with their IDs', () => {
    expect(offered(TOKENS_MAP, '<|im_end|>', 'im_s‸')).toMatchObject([{ text: '"<|im_start|>"', detail: 'ID 263' }]);
    expect(texts(TOKENIZER_CONFIG, '"eos_token": "<|im_end|>"', '"eos_token": ‸')).toContain('"<|note|>"');
  });
  test('of tokens in a list', () =>
    expect(texts(TOKENS_MAP, '{', '{"additional_special_tokens": ["no‸"],')).toEqual(['"<|note|>"']));
  test('of IDs', () =>
    expect(offered(GENERATION_CONFIG, '262', '‸')).toContainEqual(
      expect.objectContaining({ label: '272 <|note|>', text: '272' }),
    ));
  test('of markers in a template', () => expect(texts(JINJA, /$/, '<|im‸')).toEqual(['<|im_start|>', '<|im_end|>']));
  test('replaces the rest of a marker, and nothing after an open quote', () => {
    const replaced = (name, from, to) => {
      const [{ span }] = offered(name, from, to);
      return Buffer.from(retyped(name, from, to.replace('‸', ''))[name]).toString('utf8', span.start, span.end);
    };
    expect([replaced(JINJA, /$/, '<|im_‸start|>'), replaced(TOKENS_MAP, '<|im_end|>"', '<|im‸')]).toEqual([
      '<|im_start|>',
      '"<|im',
    ]);
  });
  test('of a named token after hundreds of placeholders', () => {
    const files = chatFolder([...Array.from({ length: 400 }, (_, number) => `<|reserved_${number}|>`), '<|im_end|>']);
    expect(texts(MODEL_CONFIG, '264', '‸', files)).toContain('662');
    expect(texts(MODEL_CONFIG, '264', '66‸', files)[0]).toBe('662');
  });
  test('of the keys that are missing', () => {
    expect(texts(TOKENIZER_CONFIG, '"lstrip": false', '"‸"')).toEqual(['"lstrip": ']);
    expect(texts(TOKENS_MAP, '{', '{‸')).toEqual(expect.arrayContaining(['"bos_token": ']));
  });
  test('of flags and classes', () => {
    expect(texts(TOKENIZER_CONFIG, 'false', '‸')).toEqual(['true', 'false']);
    expect(texts(TOKENIZER_CONFIG, 'PreTrainedTokenizerFast', '‸')).toEqual(
      expect.arrayContaining(['"PreTrainedTokenizerFast"', '"Qwen2Tokenizer"']),
    );
  });
  test.each([
    [ADDED_TOKENS, '272', '272,\n‸', /^"\$\{1:<\|token\|>\}": 273$/],
    [TOKENIZER_CONFIG, /\n {2}\},/, '‸\n  },', /^,\n"273": \{/],
    [ADDED_TOKENS, '272', '272,\n"<|to‸"', /^"\$\{1:<\|to\}": 273$/],
    [TOKENIZER, /\n {2}\],/, ',\n"‸"\n  ],', /^\{\n\t"id": 273,/],
    [TOKENIZER, /\n {2}\],/, ',‸\n  ],', /^\{\n\t"id": 273,/],
  ])('of the next entry of %s', (name, from, to, snippet) =>
    expect(texts(name, from, to)).toEqual([expect.stringMatching(snippet)]),
  );
  test('of the next entry on typing a quote: the comma goes after the last one, and an unknown ID is left to check', () => {
    const files = only(chatFolder(), TOKENIZER_CONFIG);
    const [{ text, alsoWrites }] = offered(TOKENIZER_CONFIG, /\n {2}\},/, '\n    "‸"\n  },', files);
    expect(text).toMatch(/^"\$\{2:273\}": \{/);
    expect(alsoWrites).toMatchObject({ start: textOf(files[TOKENIZER_CONFIG]).indexOf('\n  },'), text: ',' });
  });
  test('of no new entry inside the name of one', () =>
    expect(texts(ADDED_TOKENS, '<|note|>', '<|no‸te|>')).toEqual([]));
});

test('hints show the ID after a name, the token after an ID, and positions that are IDs', () => {
  const labels = (files, name, range = EVERYTHING) =>
    inlayHints(folderOf(files), name, range).map(({ label }) => label);
  expect(labels(chatFolder(), TOKENS_MAP)).toEqual(['264', '265']);
  expect(labels(chatFolder(), GENERATION_CONFIG)).toEqual(['<|im_end|>', '<|endoftext|>', '<|pad|>']);
  expect(labels(chatFolder(tokensWith({ '<|note|>': ['<|note|>', 275] })), ADDED_TOKENS)).toEqual([
    'loads as 272',
    '▸ 6 placeholders, IDs 266 to 271',
  ]);
  expect(labels(without(bertFolder(), TOKENIZER), 'vocab.txt', { start: 7, end: 20 })).toEqual(['1', '2']);
});

test('a placeholder run is one item of the outline, and one fold', () => {
  const folder = folderOf(only(chatFolder(), ADDED_TOKENS));
  expect(
    outline(folder, ADDED_TOKENS)
      .slice(3)
      .map(({ name, detail }) => `${name} ${detail}`),
  ).toEqual(['<|pad|> 265', '<|reserved_{n}|> 6 placeholders, IDs 266 to 271', '<|note|> 272']);
  expect(folder.textOf(ADDED_TOKENS).slice(folds(folder, ADDED_TOKENS)[0])).toMatch(
    /^"<\|reserved_0[^]*reserved_5\|>": 271$/,
  );
});

test('formatting changes white space only, and leaves damaged text alone', () => {
  const format = (text) => {
    const file = folderOf({ [TOKENIZER_CONFIG]: text }).file(TOKENIZER_CONFIG);
    return file.text.spliced(formatting(file, { tabSize: 2, insertSpaces: true })).text.toString();
  };
  expect(format('{"b":1000000000000000019884624838656,"a":"\\u00e9 😀"}\n')).toBe(
    '{\n  "b": 1000000000000000019884624838656,\n  "a": "\\u00e9 😀"\n}\n',
  );
  expect(format(textOf(chatFolder()[TOKENIZER_CONFIG]))).toBe(textOf(chatFolder()[TOKENIZER_CONFIG]));
  expect(format('{"a":1 "b"')).toBe('{"a":1 "b"');
});

test('a hover says what a token becomes in llama.cpp', () => {
  const said = (files, token) => {
    const folder = folderOf(files, { targets: FOR_LLAMA_CPP });
    return hover(folder, TOKENIZER, offsetOf(folder, TOKENIZER, token)).markdown;
  };
  expect(said(piecesChat(), '<|im_end|>')).toContain('control token, hidden from the output, and it ends generation');
  expect(said(piecesChat({ more: [{ content: '<t>', special: false }] }), '<t>')).toContain('shown in the output.');
  expect(said(withoutTable(), '<|im_end|>')).toContain('llama.cpp lacks it');
});
