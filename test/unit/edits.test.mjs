import { Tokenizer } from 'tokenizers';
import { describe, expect, test } from 'vitest';
import { planRequest } from '../../server/src/edits/requests';
import { fixAll } from '../../server/src/engine/fix';
import { vet } from '../../server/src/engine/gate';
import { refactorsAt } from '../../server/src/ide/actions';
import {
  ADDED_TOKENS,
  bosProcessor,
  changed,
  chatFolder,
  CHATML,
  GENERATION_CONFIG,
  indexed,
  JINJA,
  MODEL_CONFIG,
  only,
  retyped,
  TOKENS_MAP,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  TOKENS,
  tokensWith,
  without,
  WORDS,
} from '../support/fixtures.mjs';
import { edited, fixed, folderOf, jsonOf, offsetOf, summarize, textsOf } from '../support/harness.mjs';
import {
  bertFolder,
  llamaFolder,
  mergesText,
  pieceFolder,
  sentencePiece,
  slowFolder,
  v5Folder,
} from '../support/other-models.mjs';

const rename = (files, token, name) => edited(files, { kind: 'rename', token, name });
const add = (files, token, options) => edited(files, { kind: 'add', tokens: [token].flat(), ...options });
const setRole = (files, role, token) => edited(files, { kind: 'set-role', role, token });
const config = (settings, files) => changed((all) => Object.assign(all[TOKENIZER_CONFIG], settings), files);
const notesOf = (files, request) => planRequest(folderOf(files), request).notes.join(' ');
const replaced = (files, from, to) =>
  Object.fromEntries(Object.entries(textsOf(files)).map(([name, text]) => [name, text.replaceAll(from, to)]));
const encode = async (folder, text, addSpecialTokens = false) =>
  (await Tokenizer.fromString(folder.textOf(TOKENIZER).toString()).encode(text, null, { addSpecialTokens })).getIds();
const NO_PLACEHOLDERS = TOKENS.slice(0, 4);

describe('rename', () => {
  test('reaches tables, the vocabulary, roles, lists, the post-processor, padding and templates', () => {
    const files = changed(
      (all) => {
        all[TOKENIZER].post_processor = bosProcessor('<|im_end|>', 264);
        all[TOKENIZER].padding = { pad_id: 264, pad_token: '<|im_end|>' };
        Object.assign(all[TOKENIZER_CONFIG], {
          additional_special_tokens: ['<|im_end|>'],
          chat_template: [{ name: 'default', template: CHATML }],
        });
        Object.assign(all, {
          'vocab.json': all[TOKENIZER].model.vocab,
          'additional_chat_templates/rag.jinja': '<|im_end|>',
          'chat_template.json': { chat_template: CHATML },
        });
      },
      chatFolder(TOKENS, { inVocabulary: true }),
    );
    expect(textsOf(rename(files, '<|im_end|>', '<|eot|>'))).toEqual(replaced(files, '<|im_end|>', '<|eot|>'));
  });

  test('finds any spelling, and keeps the escapes of what stays', () => {
    const files = {
      [ADDED_TOKENS]: '{"\\u003c|end|\\u003e": 5}',
      [TOKENIZER_CONFIG]: { chat_template: "{{ '\\x3c|end|>' }}" },
    };
    const after = textsOf(rename(files, '<|end|>', '<|eot|>'));
    expect([after[ADDED_TOKENS], JSON.parse(after[TOKENIZER_CONFIG]).chat_template]).toEqual([
      '{"\\u003c|eot|\\u003e": 5}',
      "{{ '<|eot|>' }}",
    ]);
  });

  test('reaches a name in capitals inside a Jinja string, but not a word that may be a key', () => {
    const files = { [ADDED_TOKENS]: { END_TURN: 5, role: 6 }, [JINJA]: "{{ messages[0]['role'] + 'END_TURN' }}" };
    expect(textsOf(rename(rename(files, 'END_TURN', '<eot>'), 'role', '<role>'))[JINJA]).toBe(
      "{{ messages[0]['role'] + '<eot>' }}",
    );
  });

  test('escapes the new name for a Jinja string inside a JSON string', () => {
    const files = { [ADDED_TOKENS]: { '<a>': 5 }, [TOKENIZER_CONFIG]: { chat_template: "{{ '<a>' }}<a>" } };
    expect(jsonOf(rename(files, '<a>', "<'\\>"), TOKENIZER_CONFIG).chat_template).toBe("{{ '<\\'\\\\>' }}<'\\>");
  });

  test.each([
    ['a taken name', chatFolder(), '<|note|>', '<|pad|>', /taken.*265/],
    ['a name in the vocabulary', chatFolder(), '<|note|>', 'er', /taken/],
    ['an unknown token', chatFolder(), '<|im_ned|>', '<|x|>', /Did you mean "<\|im_end\|>"/],
    ['an entry that a merge makes', chatFolder(), 'er', 'ER', /merge/],
    [
      'while a sibling is damaged',
      { ...chatFolder(), [TOKENS_MAP]: '{"eos' },
      '<|note|>',
      '<|x|>',
      /special_tokens_map.json cannot be read/,
    ],
    [
      'a marker that the template puts together',
      { ...chatFolder(), [JINJA]: "{{ '<|' + 'note' + '|>' }}" },
      '<|note|>',
      '<|x|>',
      /from parts/,
    ],
  ])('refuses %s', (_, files, token, name, reason) => expect(() => rename(files, token, name)).toThrow(reason));
});

describe('add', () => {
  test('claims the first free placeholders, passing over one that is in use', () => {
    const files = changed((all) => (all[MODEL_CONFIG].image_token_index = 266));
    expect(jsonOf(add(files, ['<a>', '<b>']), ADDED_TOKENS)).toMatchObject({
      '<|reserved_0|>': 266,
      '<a>': 267,
      '<b>': 268,
    });
    expect(() => add(files, '<a>', { slot: '266' })).toThrow(/config uses it/);
  });

  test('refuses a slot that is no placeholder', () =>
    expect(() => add(chatFolder(), '<a>', { slot: '<|note|>' })).toThrow(/no placeholder/));

  test('a token that is not special leaves the lists', () => {
    const after = add(config({ additional_special_tokens: ['<|reserved_0|>', '<|note|>'] }), '<think>', {
      special: false,
    });
    expect(jsonOf(after, TOKENIZER_CONFIG)).toMatchObject({
      additional_special_tokens: ['<|note|>'],
      added_tokens_decoder: { 266: { content: '<think>', special: false, normalized: false } },
    });
  });

  test('takes a spare row where there is no placeholder, in the style of its neighbours', () => {
    const request = { kind: 'add', tokens: ['<a>'] };
    expect(textsOf(edited(chatFolder(NO_PLACEHOLDERS), request))).toEqual(
      textsOf(chatFolder([...NO_PLACEHOLDERS, '<a>'])),
    );
    expect(notesOf(chatFolder(NO_PLACEHOLDERS), request)).toMatch(/keeps its size.*never seen/);
  });

  test('with neither, it refuses and points to appending, which says how far the embedding must grow', () => {
    const files = changed((all) => (all[MODEL_CONFIG].vocab_size = 266), chatFolder(NO_PLACEHOLDERS));
    expect(() => add(files, '<a>')).toThrow(expect.objectContaining({ next: 'append' }));
    expect(notesOf(files, { kind: 'add', tokens: ['<a>'], append: true })).toContain('from 266 to 267 rows');
  });

  test('where the vocabulary is there but its code is unknown, the refusal says so', () => {
    const settings = { tokenizer_class: 'OwnTokenizer', auto_map: { AutoTokenizer: ['own.OwnTokenizer', null] } };
    expect(() => add({ ...pieceFolder(), [TOKENIZER_CONFIG]: settings }, '<a>')).toThrow(
      /Python code that we do not model/,
    );
  });

  test('fills an empty table on one line', () => {
    const files = { [TOKENIZER]: JSON.stringify(only(chatFolder([]), TOKENIZER)[TOKENIZER]) };
    expect(textsOf(add(files, '<a>', { append: true }))[TOKENIZER]).toBe(
      JSON.stringify(chatFolder(['<a>'])[TOKENIZER]),
    );
  });
});

describe('remove', () => {
  test('leaves the placeholder that fits, and takes the token off the lists', () => {
    const files = config(
      { additional_special_tokens: ['<|tool|>', '<|note|>'] },
      chatFolder(tokensWith({ '<|reserved_2|>': '<|tool|>' })),
    );
    expect(textsOf(edited(files, { kind: 'remove', tokens: ['<|tool|>'] }))).toEqual(
      textsOf(config({ additional_special_tokens: ['<|note|>'] })),
    );
  });

  test('with no family, leaves a slot that can be claimed again', () => {
    const files = chatFolder([...NO_PLACEHOLDERS, '<a>', '<b>']);
    expect(textsOf(add(edited(files, { kind: 'remove', tokens: ['<a>'] }), '<a>'))).toEqual(textsOf(files));
  });

  test('refuses a token that is in use', () =>
    expect(() => edited(chatFolder(), { kind: 'remove', tokens: ['<|im_start|>'] })).toThrow(/chat template/));
});

describe('roles, flags and templates', () => {
  test('a new EOS reaches every copy and becomes special; the stop list keeps its entries', () => {
    const after = setRole(chatFolder(tokensWith({ '<|note|>': { special: false } })), 'eos', '<|note|>');
    const read = (name) => jsonOf(after, name);
    expect([
      read(TOKENIZER_CONFIG).eos_token,
      read(TOKENS_MAP).eos_token,
      read(MODEL_CONFIG).eos_token_id,
      read(GENERATION_CONFIG).eos_token_id,
    ]).toEqual(['<|note|>', '<|note|>', 272, [264, 262, 272]]);
    expect([
      read(TOKENIZER).added_tokens.at(-1).special,
      read(TOKENIZER_CONFIG).added_tokens_decoder[272].special,
    ]).toEqual([true, true]);
  });

  test('a new pad token reaches the saved padding', () => {
    const files = changed((all) => (all[TOKENIZER].padding = { pad_id: 265, pad_token: '<|pad|>' }));
    expect(jsonOf(setRole(files, 'pad', '<|note|>'), TOKENIZER).padding).toEqual({
      pad_id: 272,
      pad_token: '<|note|>',
    });
  });

  test('a token that is both BOS and EOS changes only on its side of the post-processor', async () => {
    const files = changed(
      (all) => {
        all[TOKENIZER].post_processor = bosProcessor('<|im_end|>', 264);
        all[TOKENIZER].post_processor.single.push(all[TOKENIZER].post_processor.single[0]);
      },
      config({ bos_token: '<|im_end|>' }),
    );
    expect(await encode(setRole(files, 'bos', '<|note|>'), '!', true)).toEqual([272, 0, 264]);
  });

  test('a flag is set for a whole family', () => {
    const after = edited(chatFolder(), {
      kind: 'set-flag',
      token: '<|reserved_1|>',
      flags: { lstrip: true },
      family: true,
    });
    expect(textsOf(after)).toEqual(
      textsOf(chatFolder(TOKENS.map((token) => [token, { lstrip: token.includes('reserved') }]))),
    );
  });

  test('a flag is set for a family in which a name stands twice', () => {
    const files = only(chatFolder(tokensWith({ '<|reserved_3|>': '<|reserved_0|>' })), TOKENIZER_CONFIG);
    const after = edited(files, { kind: 'set-flag', token: '<|reserved_1|>', flags: { lstrip: true }, family: true });
    expect(textsOf(after)[TOKENIZER_CONFIG].match(/"lstrip": true/g)).toHaveLength(6);
  });

  test('clearing special does not switch on a normalized that was left to its default', () => {
    const files = { [TOKENIZER_CONFIG]: { added_tokens_decoder: { 5: { content: '<a>', special: true } } } };
    expect(
      jsonOf(edited(files, { kind: 'set-flag', token: '<a>', flags: { special: false } }), TOKENIZER_CONFIG)
        .added_tokens_decoder[5],
    ).toEqual({ content: '<a>', special: false, normalized: false });
  });

  test('a template replaces every copy, or becomes a new file; a broken one is refused', () => {
    const set = (files, source) => edited(files, { kind: 'set-template', source, force: true });
    const after = set(config({ chat_template: 'old' }), 'a\n"b"');
    expect([textsOf(after)[JINJA], jsonOf(after, TOKENIZER_CONFIG).chat_template]).toEqual(['a\n"b"', 'a\n"b"']);
    expect(textsOf(set(without(chatFolder(), JINJA), CHATML))).toEqual(textsOf(chatFolder()));
    expect(() => set(chatFolder(), '{% if %}')).toThrow(/Expected an expression/);
  });

  test('added_tokens.json is sorted by ID', () => {
    const folder = folderOf({ [ADDED_TOKENS]: { b: 7, c: 5, a: 6 } });
    const sort = refactorsAt(folder, ADDED_TOKENS, 0).find(({ title }) => title === 'Sort by ID');
    expect(textsOf(vet(folder, sort.plan).after)[ADDED_TOKENS]).toBe(textOf(indexed(['c', 'a', 'b'], 5)));
  });
});

describe('the gate', () => {
  const vetted = (files, name, from, to) => () => {
    const folder = folderOf(files);
    const start = offsetOf(folder, name, from) - 1;
    return vet(folder, () => ({ edits: [{ file: name, start, end: start + from.length, text: to }] }));
  };
  test('refuses an edit that appends a token', () =>
    expect(vetted(chatFolder(), TOKENIZER_CONFIG, '"pad_token": "<|pad|>"', '"pad_token": "<pad>"')).toThrow(
      /appended as the new ID 273/,
    ));
  test('refuses an edit that loses a token', () =>
    expect(vetted(only(chatFolder(), TOKENIZER), TOKENIZER, '<|reserved_0|>', '')).toThrow(/lost from ID 266/));
  test('refuses an edit after which a loader raises', () =>
    expect(vetted(chatFolder(), TOKENIZER, '"1.0"', '"2.0"')).toThrow(/"version"/));
  test('judges by the written IDs where there is no vocabulary', () =>
    expect(vetted(only(chatFolder(), ADDED_TOKENS), ADDED_TOKENS, '272', '273')).toThrow(/no longer have ID 272/));
});

describe('edits that look right and are not', () => {
  const pieces = {
    'tokenizer.model': sentencePiece(),
    [TOKENIZER_CONFIG]: { added_tokens_decoder: { 4: { content: '<slot_b>' } }, tokenizer_class: 'LlamaTokenizer' },
  };

  test('a piece of a SentencePiece model is renamed with or without tokenizer.json', () => {
    expect(rename(pieces, '<slot_b>', '<|tool|>').editedNames).toContain('tokenizer.model');
    expect(
      jsonOf(rename({ ...pieces, ...llamaFolder() }, '<slot_b>', '<|tool|>'), TOKENIZER).model.vocab['<|tool|>'],
    ).toBe(4);
  });

  test("renaming a class's default role writes the role out", () => {
    expect(jsonOf(rename(bertFolder(), '[MASK]', '[HIDE]'), TOKENIZER_CONFIG).mask_token).toBe('[HIDE]');
  });

  test("a role's piece is not renamed where version 4 passes over tokenizer.json for the SentencePiece model", () => {
    const files = config({ add_prefix_space: true }, { ...pieces, ...llamaFolder() });
    expect(() => rename(files, '</s>', '<eos>')).toThrow(/builds its tokenizer from tokenizer.model/);
  });

  test("a token that Whisper's class finds by name is not renamed", () => {
    const files = changed(
      (all) => (all[TOKENIZER].post_processor = bosProcessor('<|note|>', 272)),
      config({ tokenizer_class: 'WhisperTokenizer' }),
    );
    expect(() => rename(files, '<|note|>', '<|sot|>')).toThrow(/by its name/);
    const withTask = config({ tokenizer_class: 'WhisperTokenizer' }, chatFolder([...TOKENS, '<|translate|>']));
    expect(() => rename(withTask, '<|translate|>', '<|task|>')).toThrow(/by its name/);
  });

  test('a new BOS leaves a post-processor alone that adds the cls token', () => {
    expect(
      jsonOf(setRole(config({ bos_token: '[CLS]' }, bertFolder()), 'bos', '[MASK]'), TOKENIZER).post_processor.cls,
    ).toEqual(['[CLS]', 6]);
  });

  test.each([
    [
      'a flag that the class resets',
      config({ tokenizer_class: 'Qwen2Tokenizer' }),
      { kind: 'set-flag', token: '<|im_end|>', flags: { rstrip: true } },
      /transformers 5.*rstrip=false/,
    ],
    [
      'a token that added_tokens.json cannot give its flags',
      only(chatFolder(), ADDED_TOKENS),
      { kind: 'add', tokens: ['<a>'], special: false },
      /normalized=true/,
    ],
    [
      'an old name that stays in a setting of the model',
      changed((files) => (files[GENERATION_CONFIG].lang_to_id = { '<|note|>': 272 })),
      { kind: 'rename', token: '<|note|>', name: '<|fr|>' },
      /generation_config.json still holds the old name/,
    ],
    [
      'an added word that is removed',
      chatFolder([...TOKENS, ['aspirin', { special: false }]]),
      { kind: 'remove', tokens: ['aspirin'] },
      /"aspirin" now gets other IDs/,
    ],
    [
      'an unk token that the model does not follow',
      {
        'spiece.model': sentencePiece(undefined, 'Unigram'),
        [TOKENIZER_CONFIG]: { tokenizer_class: 'T5Tokenizer', extra_ids: 0 },
      },
      { kind: 'set-role', role: 'unk', token: '<slot_a>' },
      /spiece.model names its own unknown token/,
    ],
    ['a name that the decoder garbles', chatFolder(), { kind: 'add', tokens: ['<é>'] }, /garble/],
  ])('the user is told of %s', (_, files, request, note) => {
    const folder = folderOf(files);
    expect(vet(folder, () => planRequest(folder, request)).notes.join()).toMatch(note);
  });

  test("T5's sentinels are not renamed", () => {
    expect(() =>
      rename(
        config({ tokenizer_class: 'T5Tokenizer' }, chatFolder([...NO_PLACEHOLDERS, '<extra_id_99>'])),
        '<extra_id_99>',
        '<a>',
      ),
    ).toThrow(/T5/);
  });

  test('a slot that is only in the vocabulary becomes an added token when claimed', async () => {
    const after = add(bertFolder(), '[ENT]', { slot: '3' });
    expect(await encode(after, 'a[ENT]')).toEqual([9, 3]);
    expect([textsOf(after)['vocab.txt'].split('\n')[3], summarize(after)]).toEqual(['[ENT]', []]);
  });

  test('a claimed slot does not swallow the line break after it', async () => {
    const after = add(chatFolder(tokensWith({ '<|reserved_0|>': { rstrip: true } })), '<|eot|>');
    expect(await encode(after, '<|eot|>\n')).toEqual([266, WORDS.indexOf('Ċ')]);
  });

  test('a new BOS reaches the post-processor', async () => {
    const files = changed(
      (all) => (all[TOKENIZER].post_processor = bosProcessor('<|endoftext|>', 262)),
      config({ bos_token: '<|endoftext|>' }),
    );
    expect(await encode(setRole(files, 'bos', '<|note|>'), '', true)).toEqual([272]);
  });

  test('a Llama folder that is made to load in version 4 gains no BOS there', () => {
    const files = changed(
      (all) => (all[TOKENIZER_CONFIG] = { extra_special_tokens: [], legacy: true, tokenizer_class: 'LlamaTokenizer' }),
      llamaFolder(),
    );
    expect(jsonOf(fixed(files, /additional_special_tokens/, { targets: ['v4'] }), TOKENIZER_CONFIG).add_bos_token).toBe(
      false,
    );
  });

  test('the generic class does not take BOS away from version 4 unnoticed', () => {
    const files = config({ tokenizer_class: 'LlamaTokenizerFast', bos_token: '<|endoftext|>', unk_token: null });
    expect(() => fixed(files, /PreTrainedTokenizerFast/, { targets: ['v4', 'v5'] })).toThrow(
      /transformers 4 would add nothing/,
    );
    expect(fixAll(folderOf(files), { unsafe: true }).applied[0].notes.join()).toMatch(
      /transformers 4 would add nothing/,
    );
    const { after } = fixAll(folderOf(files, { targets: ['v4', 'v5'] }), { unsafe: true });
    expect([jsonOf(after, TOKENIZER_CONFIG).tokenizer_class, summarize(after)]).toEqual([
      'PreTrainedTokenizerFast',
      [expect.stringMatching(/^info missing-bos/)],
    ]);
  });

  test('the cut-off last line of merges.txt is never removed', () => {
    const folder = folderOf({ ...slowFolder(), 'merges.txt': mergesText().slice(0, -2) });
    expect(fixAll(folder, { unsafe: true, rules: ['broken-merge'] }).applied).toEqual([]);
  });
});

describe('fix', () => {
  const faulty = () =>
    retyped(
      TOKENS_MAP,
      '"<|pad|>"',
      '"<|pad|>",',
      chatFolder(tokensWith({ '<|im_start|>': { single_word: true }, '<|im_end|>': { rstrip: true } })),
    );
  const rulesFixed = (options, files = faulty()) =>
    fixAll(folderOf(files), options).applied.map(({ finding }) => finding.rule);

  test('takes only safe fixes', () => expect(rulesFixed({})).toEqual(['json-syntax']));
  test('with unsafe, also warnings, but not info', () =>
    expect(rulesFixed({ unsafe: true })).toEqual(['json-syntax', 'unmatchable-marker']));
  test('fixes info when the rule is named', () =>
    expect(rulesFixed({ unsafe: true, rules: ['marker-eats-space'] })).toEqual(['marker-eats-space']));
  test('removes merges only when the rule is named', () => {
    const files = changed((all) => all[TOKENIZER].model.merges.push(['q', 'z']));
    expect([rulesFixed({ unsafe: true }, files), rulesFixed({ unsafe: true, rules: ['broken-merge'] }, files)]).toEqual(
      [[], ['broken-merge']],
    );
  });
  test('goes on for as long as there is something to fix, but makes no placeholder the EOS unasked', () => {
    const names = Array.from({ length: 210 }, (_, index) => `<${String.fromCodePoint(0x4e00 + index)}>`);
    const files = {
      [TOKENIZER_CONFIG]: {
        added_tokens_decoder: Object.fromEntries(names.map((content, id) => [id, { content, single_word: true }])),
      },
    };
    expect(rulesFixed({ unsafe: true }, files)).toHaveLength(210);
    expect(
      rulesFixed({ unsafe: true }, config({ eos_token: '<|stop|>' }, only(chatFolder(), TOKENIZER, TOKENIZER_CONFIG))),
    ).toEqual([]);
  });
  test('makes a folder of version 5 load in version 4', () => {
    expect(summarize(fixAll(folderOf(v5Folder(), { targets: ['v4'] }), { unsafe: true }).after)).toEqual([]);
  });
});
