// For each rule: folders with its fault, and near misses. The first fault is the example in docs/rules.md.
//
// A fault is [name, files, the only finding, { says, fix, gives, targets }]. Once the fix whose title matches `fix` is
// applied, only the rules in `leaves` may report, and the folder must equal `gives` if that is given.
import {
  AT,
  bosProcessor,
  changed,
  chatFolder,
  CHATML,
  GC,
  indexed,
  JINJA,
  MC,
  only,
  reserved,
  retyped,
  SM,
  TC,
  textOf,
  TJ,
  TOKENS,
  tokensWith,
  without,
} from './fixtures.mjs';
import { bertFolder, llamaFolder, mergesText, sentencePiece, slowFolder, v5Folder } from './other-models.mjs';

const SOUND = chatFolder();
const V4 = { targets: ['v4', 'v5'] };
const LFS = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`;
const ADDED = only(SOUND, AT);
const folderWith = (changes, options) => chatFolder(tokensWith(changes), options);
const template = (source, files = SOUND) => ({ ...files, [JINJA]: source });
const role = (key, value, files) => changed((all) => [TC, SM].forEach((name) => (all[name][key] = value)), files);
const config = (settings, files) => changed((all) => Object.assign(all[TC], settings), files);
const tokenizer = (change, files) => changed((all) => change(all[TJ]), files);
const gap = () => folderWith({ '<|reserved_3|>': null, '<|reserved_4|>': ['<|reserved_4|>', 270], '<|note|>': null });
const withBos = () =>
  tokenizer((json) => (json.post_processor = bosProcessor('<|endoftext|>', 262)), role('bos_token', '<|endoftext|>'));
const llamaClass = () =>
  config({ tokenizer_class: 'LlamaTokenizerFast', add_bos_token: false, bos_token: null, unk_token: null });
const gutter = (mark) => ({
  [AT]: `13 lines\n250 B\n${textOf(ADDED[AT]).trimEnd().split('\n').map(mark).join('\n')}\n`,
});

export const RULE_CASES = {
  'json-syntax': {
    faults: [
      ['a trailing comma', retyped(TC, 'Fast"', 'Fast",'), `error ${TC}: ,`, { fix: /comma/, gives: SOUND }],
      [
        'a trailing comma in the vocabulary',
        retyped(TJ, '261', '261,'),
        `error ${TJ}: ,`,
        { fix: /comma/, gives: SOUND },
      ],
      ['a missing comma', retyped(AT, '263,', '263'), `error ${AT}: 3`, { fix: /comma/, gives: SOUND }],
      [
        "Python's literals",
        retyped(TC, /false/g, 'False'),
        `error ${TC}: False`,
        { says: '43 more places', fix: /as JSON/, gives: SOUND },
      ],
      ['single quotes', retyped(SM, /"/g, "'"), `error ${SM}: 'eos_token'`, { fix: /double quotes/, gives: SOUND }],
      [
        'curly quotes',
        retyped(SM, '"<|pad|>"', '“<|pad|>”'),
        `error ${SM}: “<|pad|>”`,
        { fix: /double quotes/, gives: SOUND },
      ],
      [
        'no-break spaces',
        retyped(SM, /^ {2}/gm, '\u00a0\u00a0'),
        `error ${SM}: \u00a0\u00a0`,
        { fix: /spaces/, gives: SOUND },
      ],
      [
        'a comment',
        retyped(GC, '{', '{\n  // stop here'),
        `error ${GC}: // stop here`,
        { fix: /comment/, gives: SOUND },
      ],
      ['a cut-off file', { ...SOUND, [TJ]: textOf(SOUND[TJ]).split('"h"')[0] }, `error ${TJ}: ,`, { says: 'cut off' }],
      ['an empty file', { ...SOUND, [TC]: '' }, `error ${TC}: `, { says: 'empty' }],
      ['conflict markers', retyped(SM, '{', '{\n<<<<<<< HEAD'), `error ${SM}: <<<<<<<`, { says: 'merge conflict' }],
      [
        'a half-typed entry',
        retyped(AT, '  "<|reserved_2|>": 268,', '  "<|reser'),
        `error ${AT}: "<|reser`,
        { says: 'never closed' },
      ],
      ['NaN where Rust reads', retyped(TJ, '"padding": null', '"padding": NaN'), `error ${TJ}: NaN`],
    ],
    quiet: [
      ['NaN as an ID in added_tokens.json', retyped(AT, '266', 'NaN', ADDED)],
      ['NaN where only Python reads', retyped(TC, '"eos_token"', '"model_max_length": Infinity, "eos_token"')],
    ],
  },
  encoding: {
    faults: [
      ['a byte-order mark', retyped(TC, /^/, '\uFEFF'), `error ${TC}: \uFEFF`, { fix: /mark/, gives: SOUND }],
      ['a mark in a template', template(`\uFEFF${CHATML}`), `warning ${JINJA}: \uFEFF`, { fix: /mark/, gives: SOUND }],
    ],
    quiet: [['U+FEFF inside a token', folderWith({ '<|note|>': '\uFEFFnote' })]],
  },
  'lfs-pointer': {
    faults: [['tokenizer.json', { ...SOUND, [TJ]: LFS }, `error ${TJ}: ${LFS.split('\n')[0]}`]],
    quiet: [
      [
        'a file that no target reads',
        { ...SOUND, 'tokenizer.model': new TextEncoder().encode(LFS), 'vocab.json': LFS },
      ],
    ],
  },
  'pasted-page': {
    faults: [
      [
        'gutter marks',
        gutter((line) => `${line}\n|\n|`),
        `error ${AT}: 13 lines`,
        { fix: /only the JSON/, gives: ADDED },
      ],
      [
        'line numbers on their own lines',
        gutter((line, index) => `${index + 1}\n${line}`),
        `error ${AT}: 13 lines`,
        { fix: /only the JSON/, gives: ADDED },
      ],
      [
        'line numbers before each line',
        gutter((line, index) => `${index + 1}\t${line}`),
        `error ${AT}: 13 lines`,
        { fix: /only the JSON/, gives: ADDED },
      ],
      [
        'a Markdown fence',
        { [AT]: `\`\`\`json\n${textOf(ADDED[AT])}\`\`\`\n` },
        `error ${AT}: \`\`\`json`,
        { fix: /only the JSON/, gives: ADDED },
      ],
      [
        "a browser's view of the raw file",
        { [AT]: `<html>\n<pre>${textOf(ADDED[AT]).replaceAll('<', '&lt;')}</pre></html>` },
        `error ${AT}: <html>`,
        { fix: /only the JSON/, gives: ADDED },
      ],
      [
        'a web page',
        { ...SOUND, [TJ]: '<!doctype html>\n<title>Sign in</title>' },
        `error ${TJ}: <!doctype html>`,
        { says: 'Download' },
      ],
    ],
    quiet: [
      ['a template that begins with many comments', template(`${'<!-- note -->\n'.repeat(60)}${CHATML}`)],
      ['a token that looks like a page', folderWith({ '<|note|>': '<!doctype html>' })],
    ],
  },
  'too-large': {
    faults: [['deep nesting', { [TC]: `{"a":${'['.repeat(100_000)}` }, `error ${TC}: [`, { says: '128' }]],
    quiet: [['nesting at the limit', { [TC]: `{"a":${'['.repeat(127)}${']'.repeat(127)}}` }]],
  },
  'invalid-value': {
    faults: [
      [
        'a role object without its type',
        config({ eos_token: { content: '<|im_end|>' } }),
        `error ${TC}: {`,
        { says: '__type', fix: /__type/ },
      ],
      [
        'a missing flag',
        tokenizer((json) => delete json.added_tokens[1].lstrip),
        `error ${TJ}: "<|im_start|>"`,
        { says: '"lstrip"', fix: /missing flags/ },
      ],
      [
        'a misspelt flag',
        retyped(TJ, '"lstrip"', '"lstirp"'),
        `error ${TJ}: "lstirp"`,
        { fix: /lstrip/, gives: SOUND },
      ],
      ['a flag as a string', retyped(TC, 'true', '"true"'), `error ${TC}: "true"`, { fix: /true/, gives: SOUND }],
      ['an ID as a float', retyped(TJ, '"id": 263', '"id": 263.0'), `error ${TJ}: 263.0`, { fix: /263/, gives: SOUND }],
      [
        'an ID as a string in the vocabulary',
        retyped(TJ, ': 261', ': "261"'),
        `error ${TJ}: "261"`,
        { fix: /261/, gives: SOUND },
      ],
      [
        'a schema key',
        retyped(TJ, '{', '{\n  "$schema": "x",'),
        `error ${TJ}: "$schema"`,
        { fix: /Remove/, gives: SOUND },
      ],
      ['a key of the decoder that is no number', retyped(TC, '"272"', '"last"'), `error ${TC}: "last"`],
      [
        "a method's name as a key",
        config({ add_special_tokens: true }),
        `error ${TC}: "add_special_tokens"`,
        { fix: /Remove/, gives: SOUND },
      ],
      ['a side that does not exist', config({ padding_side: 'Left' }), `error ${TC}: "Left"`, { fix: /left/ }],
      [
        'a stop ID as a string',
        changed((files) => (files[MC].eos_token_id = '264')),
        `error ${MC}: "264"`,
        { fix: /264/, gives: SOUND },
      ],
      [
        'half a character in a token',
        { ...only(SOUND, TJ), [TC]: config({ added_tokens_decoder: { 273: { content: '\ud800' } } })[TC] },
        `error ${TC}: \\ud800`,
        { also: ['warning id-shift'] },
      ],
      ['a list in place of the file', { ...SOUND, [TC]: [] }, `error ${TC}: [`],
    ],
    quiet: [
      [
        'an untyped object that the map overrides',
        changed((files) => delete files[TC].added_tokens_decoder, config({ eos_token: { content: '<|im_end|>' } })),
      ],
      [
        'flags left to their defaults in the decoder',
        changed((files) => (files[TC].added_tokens_decoder[272] = { content: '<|note|>', special: true })),
      ],
    ],
  },
  'unknown-key': {
    faults: [
      [
        'a misspelt flag',
        retyped(TC, '"lstrip"', '"lstirp"'),
        `warning ${TC}: "lstirp"`,
        { fix: /lstrip/, gives: SOUND },
      ],
      [
        'a misspelt role',
        retyped(TC, '"pad_token"', '"pad_tokne"'),
        `warning ${TC}: "pad_tokne"`,
        { fix: /pad_token/, gives: SOUND },
      ],
      [
        'a repeated setting',
        retyped(TC, '"eos_token"', '"pad_token": "<|note|>",\n  "eos_token"'),
        `warning ${TC}: "pad_token"`,
        { fix: /Remove/, gives: SOUND },
      ],
    ],
    quiet: [
      [
        'other roles and keys',
        config({ eot_token: '<|im_end|>', bot_token: '<|im_start|>', bos_token_id: 1, favourite_colour: 'blue' }),
      ],
    ],
  },
  'duplicate-token': {
    faults: [
      [
        'a placeholder, in every table',
        without(folderWith({ '<|reserved_3|>': '<|reserved_2|>' }), AT),
        `error ${TJ}: <|reserved_2|>`,
        { fix: /Renumber/, gives: without(SOUND, AT) },
      ],
      [
        'a key of added_tokens.json',
        retyped(AT, 'reserved_0', 'reserved_1', ADDED),
        `error ${AT}: <|reserved_1|>`,
        { fix: /Renumber/, gives: ADDED },
      ],
      [
        'a list without IDs',
        { [SM]: { additional_special_tokens: reserved(1, 2, 2, 4) } },
        `warning ${SM}: <|reserved_2|>`,
        { fix: /Renumber/, gives: { [SM]: { additional_special_tokens: reserved(1, 2, 3, 4) } } },
      ],
      ['a line of vocab.txt', retyped('vocab.txt', '##b', 'a', without(bertFolder(), TJ)), 'warning vocab.txt: a'],
      [
        'a named token in a list',
        { [SM]: { additional_special_tokens: ['<a>', '<b>', '<a>'] } },
        `warning ${SM}: <a>`,
        { fix: /Remove/, gives: { [SM]: { additional_special_tokens: ['<a>', '<b>'] } } },
      ],
      [
        'the vocabulary, in another spelling',
        retyped(TJ, '"user": 261', '"user": 261,\n      "\\u0075ser": 261'),
        `error ${TJ}: \\u0075ser`,
        { fix: /Remove/, gives: SOUND },
      ],
    ],
    quiet: [['one token in two roles', role('bos_token', '<|pad|>')]],
  },
  'duplicate-id': {
    faults: [
      [
        'a placeholder',
        retyped(TJ, '"id": 269', '"id": 268', only(SOUND, TJ)),
        `error ${TJ}: 268`,
        { fix: /IDs \(1 ID changes/, gives: only(SOUND, TJ) },
      ],
      [
        'a key of the decoder',
        retyped(TC, '"269"', '"268"', only(SOUND, TC)),
        `error ${TC}: 268`,
        { fix: /IDs/, gives: only(SOUND, TC) },
      ],
      ['the vocabulary', retyped(TJ, '"#": 2,', '"#": 1,'), `error ${TJ}: 1`],
    ],
    quiet: [['an added token that is in the vocabulary too', chatFolder(TOKENS, { inVocabulary: true })]],
  },
  'id-gap': {
    faults: [
      [
        'a deleted placeholder',
        only(gap(), AT),
        `warning ${AT}: 270`,
        { says: 'ID 269', fix: /Fill/, gives: only(folderWith({ '<|note|>': null }), AT) },
      ],
      [
        'between two placeholders of the decoder',
        only(gap(), TC),
        `warning ${TC}: 270`,
        { fix: /Renumber placeholder IDs/, leaves: ['placeholder-numbering'] },
      ],
      [
        'an ID that is far too high',
        retyped(AT, '271', '2710000', only(folderWith({ '<|note|>': null }), AT)),
        `warning ${AT}: 2710000`,
        { fix: /IDs \(1 ID/ },
      ],
    ],
    quiet: [
      [
        'base IDs in the decoder',
        only(folderWith({ '<|endoftext|>': ['<|endoftext|>', 2], '<|im_start|>': ['<|im_start|>', 263] }), TC),
      ],
      ['base IDs in added_tokens.json', { [AT]: { '<unk>': 0, '<s>': 1, '<pad>': 32000 } }],
    ],
  },
  'mistyped-placeholder': {
    faults: [
      [
        'a dropped letter',
        retyped(AT, 'reserved_2', 'reservd_2', ADDED),
        `warning ${AT}: <|reservd_2|>`,
        { says: 'Did you mean "<|reserved_2|>"?', fix: /Write/, gives: ADDED },
      ],
      [
        'a dropped bar, in every table',
        folderWith({ '<|reserved_2|>': '<|reserved_2>' }),
        `warning ${TJ}: <|reserved_2>`,
        { fix: /Write/, gives: SOUND },
      ],
    ],
    quiet: [['a claimed slot that keeps its number', folderWith({ '<|reserved_2|>': '<|tool_2|>' })]],
  },
  'placeholder-numbering': {
    faults: [
      [
        'swapped numbers',
        folderWith({ '<|reserved_2|>': '<|reserved_3|>', '<|reserved_3|>': '<|reserved_2|>' }),
        `info ${TJ}: <|reserved_3|>`,
        { fix: /2 names/, gives: SOUND },
      ],
      ['lost padding', { [AT]: indexed(reserved('08', 9, 10), 5) }, `info ${AT}: <|reserved_08|>`, { fix: /1 name/ }],
    ],
    quiet: [
      ['a claimed slot', folderWith({ '<|reserved_2|>': '<|tool|>' })],
      ['numbers that skip over named tokens', { [AT]: indexed([...reserved(6), '<a>', '<b>', ...reserved(7, 8)], 5) }],
      ['a family that descends', { [AT]: indexed(reserved(9, 8, 7), 5) }],
      ['a family that carries meaning', { [AT]: indexed(['<loc_5>', '<loc_1>', '<loc_9>'], 5) }],
    ],
  },
  'unmatchable-marker': {
    faults: [
      [
        'single_word on a marker',
        folderWith({ '<|im_start|>': { single_word: true } }),
        `warning ${TC}: "single_word": true`,
        { fix: /single_word/, gives: SOUND },
      ],
      [
        'normalized under a normalizer that prepends',
        template('{{ messages[0].content }}<|user|>', llamaFolder([{ content: '<|user|>', normalized: true }])),
        `warning ${TC}: "normalized": true`,
        { fix: /normalized/ },
      ],
    ],
    quiet: [
      [
        'the pad token and a plain word',
        folderWith({ '<|pad|>': { single_word: true }, '<|note|>': ['note', { single_word: true }] }),
      ],
      ['normalized with no normalizer', folderWith({ '<|im_start|>': { normalized: true } })],
    ],
  },
  'id-conflict': {
    faults: [
      [
        'a rename in the config alone',
        retyped(TC, 'reserved_2', 'tool'),
        `error ${TC}: <|tool|>`,
        { says: 'untrained ID 273', fix: /Finish/, gives: folderWith({ '<|reserved_2|>': '<|tool|>' }) },
      ],
      ['the same, undone', retyped(TC, 'reserved_2', 'tool'), `error ${TC}: <|tool|>`, { fix: /Undo/, gives: SOUND }],
      [
        'a rename that misses the vocabulary',
        retyped(
          TJ,
          '"<|tool|>": 268',
          '"<|reserved_2|>": 268',
          folderWith({ '<|reserved_2|>': '<|tool|>' }, { inVocabulary: true }),
        ),
        `error ${TJ}: <|tool|>`,
        { fix: /Finish/ },
      ],
      [
        'another ID in the config',
        retyped(TC, '"272"', '"290"'),
        `error ${TC}: 290`,
        { fix: /Write 272/, gives: SOUND },
      ],
      [
        'a copy that nothing reads',
        retyped(AT, '272', '290'),
        `warning ${AT}: 290`,
        { fix: /Write 272/, gives: SOUND },
      ],
      [
        'a renamed piece of a SentencePiece model',
        {
          'tokenizer.model': sentencePiece(),
          [TC]: { added_tokens_decoder: { 4: { content: '<|tool|>' } }, tokenizer_class: 'LlamaTokenizer' },
        },
        `error ${TC}: <|tool|>`,
        { says: 'ID 10' },
      ],
    ],
    quiet: [['a stale vocab.json beside tokenizer.json', { ...SOUND, 'vocab.json': { '<|pad|>': 0 } }]],
  },
  'id-shift': {
    faults: [
      [
        'a deleted placeholder',
        gap(),
        `error ${TJ}: 270`,
        { says: 'loads as 269', fix: /Fill/, gives: folderWith({ '<|note|>': null }) },
      ],
      [
        'the same, accepted',
        gap(),
        `error ${TJ}: 270`,
        { fix: /Write the IDs that load/, leaves: ['placeholder-numbering'] },
      ],
      [
        'entries out of order',
        tokenizer(({ added_tokens: all }) => all.splice(4, 2, all[5], all[4])),
        `error ${TJ}: 266`,
        { says: 'order', fix: /Sort/, gives: SOUND },
      ],
      [
        'missing from the table that a rebuilding class takes',
        changed((files) => delete files[TC].added_tokens_decoder[272], config({ tokenizer_class: 'GPT2Tokenizer' })),
        `error ${TJ}: 272`,
        { says: 'not loaded at all', fix: /Add 1 missing/ },
      ],
      [
        'only in a file that is never opened',
        changed((files) => (files[AT]['<|new|>'] = 273)),
        `warning ${AT}: 273`,
        { fix: /Add 1 missing/, gives: chatFolder([...TOKENS, ['<|new|>', { normalized: true, special: false }]]) },
      ],
    ],
    quiet: [
      ['vocab.json and merges.txt', slowFolder()],
      ['WordPiece', bertFolder()],
    ],
  },
  'flag-conflict': {
    faults: [
      [
        'rstrip in the config alone',
        changed((files) => (files[TC].added_tokens_decoder[272].rstrip = true)),
        `warning ${TC}: "rstrip": true`,
        { fix: /from tokenizer.json/, gives: SOUND },
      ],
    ],
    quiet: [['the same flag in both', folderWith({ '<|note|>': { rstrip: true } })]],
  },
  'role-conflict': {
    faults: [
      [
        'the config wins',
        retyped(SM, 'im_end', 'endoftext'),
        `warning ${SM}: <|endoftext|>`,
        { says: `${TC} wins`, fix: /Take/, gives: SOUND },
      ],
      [
        'the map wins',
        retyped(
          TC,
          '"eos_token": "<|im_end|>"',
          '"eos_token": "<|note|>"',
          changed((files) => delete files[TC].added_tokens_decoder),
        ),
        `warning ${TC}: <|note|>`,
        { says: `${SM} wins`, fix: /Take/ },
      ],
    ],
    quiet: [['the map leaves the role out', changed((files) => delete files[SM].pad_token)]],
  },
  'undefined-token': {
    faults: [
      [
        'lookalike characters',
        role('eos_token', '<｜im_end｜>'),
        `warning ${TC}: <｜im_end｜>`,
        { says: '"<|im_end|>"', fix: /Use/, gives: SOUND },
      ],
      ['other punctuation', role('pad_token', '<pad>'), `warning ${TC}: <pad>`, { fix: /Use "<\|pad/, gives: SOUND }],
      [
        'a token in the list of T5 that is no sentinel',
        {
          'spiece.model': sentencePiece(['<unk>', '</s>', '<pad>', 'a'], 'Unigram'),
          [TC]: { additional_special_tokens: ['<tool>'], tokenizer_class: 'T5Tokenizer' },
        },
        `warning ${TC}: <tool>`,
      ],
      [
        'a listed token',
        config({ additional_special_tokens: ['<|tool|>'] }),
        `warning ${TC}: <|tool|>`,
        { says: 'ID 273', fix: /Claim/ },
      ],
    ],
    quiet: [
      ['no vocabulary', only(role('pad_token', '[PAD]'), TC)],
      [
        "T5's sentinels",
        {
          'spiece.model': sentencePiece(['<unk>', '</s>', '<pad>', 'a'], 'Unigram'),
          [TC]: { additional_special_tokens: ['<extra_id_0>'], extra_ids: 1, tokenizer_class: 'T5Tokenizer' },
        },
      ],
    ],
  },
  'config-id-mismatch': {
    faults: [
      [
        'a stale EOS',
        changed((files) => (files[MC].eos_token_id = 2)),
        `warning ${MC}: 2`,
        { says: '"#"', fix: /264/, gives: SOUND },
      ],
      [
        'a stop ID that is not the end of turn, which is the EOS',
        changed((files) => (files[GC].eos_token_id = 262)),
        `warning ${GC}: 262`,
        { says: 'does not stop', fix: /Stop on/ },
      ],
      [
        'a model that does not generate',
        changed(
          (files) => Object.assign(files[MC], { eos_token_id: 2, architectures: ['CLIPTextModel'] }),
          without(chatFolder(), GC),
        ),
        `info ${MC}: 2`,
      ],
      [
        'a stale pad under text_config',
        changed((files) => (files[MC].text_config = { pad_token_id: 0 })),
        `info ${MC}: 0`,
        { fix: /265/ },
      ],
    ],
    quiet: [
      ["the template's end of turn", role('eos_token', '<|endoftext|>')],
      ['a role that is unset', changed((files) => (files[MC].bos_token_id = 1))],
    ],
  },
  'beyond-vocab-size': {
    faults: [
      ['too few rows', changed((files) => (files[MC].vocab_size = 270)), `warning ${MC}: 270`, { says: '273 rows' }],
    ],
    quiet: [['just enough rows', changed((files) => (files[MC].vocab_size = 273))]],
  },
  'post-processor-id': {
    faults: [
      [
        'a stale ID',
        tokenizer((json) => (json.post_processor = bosProcessor('<|endoftext|>', 0))),
        `error ${TJ}: 0`,
        { says: '262', fix: /262/ },
      ],
      [
        'the saved padding',
        tokenizer((json) => (json.padding = { pad_id: 0, pad_token: '<|pad|>' })),
        `warning ${TJ}: 0`,
        { also: ['info saved-truncation'], fix: /265/, leaves: ['saved-truncation'] },
      ],
      [
        'an undeclared token',
        tokenizer((json) => (json.post_processor.special_tokens = {}), withBos()),
        `error ${TJ}: <|endoftext|>`,
        { fix: /Declare/, gives: withBos() },
      ],
      [
        "another token than the role's",
        role('bos_token', '<|note|>', withBos()),
        `warning ${TJ}: <|endoftext|>`,
        { fix: /add "<\|note/ },
      ],
    ],
    quiet: [['the right ID', withBos()]],
  },
  'broken-merge': {
    faults: [
      [
        'a result that is missing',
        tokenizer(({ model }) => model.merges.push(['q', 'z'], ['z', 'q'])),
        `error ${TJ}: [\n        "q",\n        "z"\n      ]`,
        { says: '"qz"', fix: /Remove 2 merges/, gives: SOUND },
      ],
      [
        'a cut-off merges.txt',
        { ...slowFolder(), 'merges.txt': mergesText().slice(0, -4) },
        'error merges.txt: us',
        { says: 'cut off' },
      ],
      ['mixed forms', tokenizer(({ model }) => (model.merges[1] = 'h e')), `error ${TJ}: "h e"`],
    ],
    quiet: [
      ['merges as strings', tokenizer(({ model }) => (model.merges = model.merges.map((merge) => merge.join(' '))))],
      ['a broken merges.txt that nothing reads', { ...SOUND, 'merges.txt': 'x' }],
    ],
  },
  'missing-unk': {
    faults: [
      [
        'an incomplete alphabet',
        tokenizer(({ model }) => (model.unk_token = '[UNK]'), llamaFolder()),
        `error ${TJ}: [UNK]`,
      ],
    ],
    quiet: [['a complete alphabet', tokenizer(({ model }) => (model.unk_token = '<unk>'))]],
  },
  'class-mismatch': {
    faults: [
      [
        "Llama's class over byte-level",
        llamaClass(),
        `error ${TC}: "LlamaTokenizerFast"`,
        { fix: /PreTrainedTokenizerFast/ },
      ],
      [
        'another splitting',
        config({ tokenizer_class: 'Qwen2Tokenizer' }),
        `info ${TC}: "Qwen2Tokenizer"`,
        { fix: /PreTrainedTokenizerFast/ },
      ],
    ],
    quiet: [
      [
        'a model type that forces the generic class',
        changed((files) => (files[MC].model_type = 'mistral'), llamaClass()),
      ],
    ],
  },
  'version-skew': {
    faults: [
      [
        'a list as version 5 saves it',
        config({ extra_special_tokens: ['<|note|>'] }),
        `error ${TC}: "extra_special_tokens"`,
        { ...V4, fix: /additional_special_tokens/ },
      ],
      [
        'the class of version 5',
        config({ tokenizer_class: 'TokenizersBackend' }),
        `error ${TC}: "TokenizersBackend"`,
        { ...V4, fix: /PreTrained/, gives: SOUND },
      ],
      [
        'the same, outside the targets',
        config({ tokenizer_class: 'TokenizersBackend' }),
        `info ${TC}: "TokenizersBackend"`,
      ],
      [
        'a list that version 5 drops',
        config({ additional_special_tokens: ['<|x|>'], extra_special_tokens: {} }),
        `error ${TC}: <|x|>`,
        { also: ['info undefined-token'] },
      ],
      [
        'merges.txt without its first line',
        retyped('merges.txt', /#.*\n/, '', slowFolder()),
        'error merges.txt: Ġ t',
        { ...V4, fix: /Add the line/, gives: slowFolder() },
      ],
      [
        'a BOS in version 4 alone',
        config({ add_bos_token: true }, llamaFolder()),
        `warning ${TC}: true`,
        { ...V4, fix: /post-processor add "<s>"/ },
      ],
    ],
    quiet: [
      [
        'a folder that version 5 saved, mended',
        config({ tokenizer_class: 'PreTrainedTokenizerFast', extra_special_tokens: {} }, v5Folder()),
      ],
    ],
  },
  'pad-is-eos': {
    faults: [
      [
        'one token in both roles',
        without(role('pad_token', '<|im_end|>'), MC, GC),
        `info ${TC}: <|im_end|>`,
        { fix: /Pad with "<\|reserved_0/ },
      ],
    ],
    quiet: [['pad is bos', role('bos_token', '<|pad|>')]],
  },
  'saved-truncation': {
    faults: [
      [
        'truncation',
        tokenizer(
          (json) => (json.truncation = { direction: 'Right', max_length: 8, strategy: 'LongestFirst', stride: 0 }),
        ),
        `info ${TJ}: "truncation"`,
        { fix: /null/, gives: SOUND },
      ],
    ],
    quiet: [['no such keys', tokenizer((json) => delete json.truncation)]],
  },
  'template-syntax': {
    faults: [
      ['an unclosed block', retyped(JINJA, '{% endfor %}', ''), `error ${JINJA}: for`],
      [
        'inside a JSON string, after escapes',
        config({ chat_template: '"é😀"\n{{ messages | lenght }}' }, without(chatFolder(), JINJA)),
        `error ${TC}: lenght`,
      ],
      ['a tag of an extension', template('{% do messages.append(1) %}'), `error ${JINJA}: do`],
    ],
    quiet: [
      [
        'what only Python accepts',
        template(
          '{% with a = 1 %}{{ a ** 2 }}{% endwith %}{% raw %}{{{% endraw %}{% if a %}{{ a | fromjson }}{% endif %}',
        ),
      ],
    ],
  },
  'template-token': {
    faults: [
      [
        'a misspelt marker',
        retyped(JINJA, 'start|>assistant', 'strat|>assistant'),
        `warning ${JINJA}: <|im_strat|>`,
        { fix: /im_start/, gives: SOUND },
      ],
      ['a marker that is near no token', template(`<|system|>${CHATML}`), `info ${JINJA}: <|system|>`],
    ],
    quiet: [['tags in a prompt, and a comment', template(`<tools></tools>{# <|im_strat|> #}${CHATML}`)]],
  },
  'template-conflict': {
    faults: [
      [
        'a stale copy in the config',
        config({ chat_template: 'old' }),
        `warning ${TC}: old`,
        { fix: /Take/, gives: config({ chat_template: CHATML }) },
      ],
    ],
    quiet: [['only the line ends differ', config({ chat_template: `${CHATML}\r\n` })]],
  },
  'missing-stop-token': {
    faults: [
      [
        'a base model with a template',
        role(
          'eos_token',
          '<|endoftext|>',
          changed((files) => (files[GC].eos_token_id = 262)),
        ),
        `warning ${GC}: 262`,
        { says: '<|im_end|>', fix: /Stop on/ },
      ],
      [
        'a generation config without the key',
        changed((files) => delete files[GC].eos_token_id),
        `warning ${GC}: {`,
        { fix: /Stop on/ },
      ],
      [
        'no model config',
        without(role('eos_token', '<|endoftext|>'), MC, GC),
        `info ${TC}: <|endoftext|>`,
        { fix: /eos token/, gives: without(SOUND, MC, GC) },
      ],
    ],
    quiet: [
      [
        'a turn that ends in plain text',
        template(
          '{% for m in messages %}{{ m.content }}\n###{% endfor %}',
          changed((files) => delete files[GC].eos_token_id),
        ),
      ],
      [
        'a reward model',
        changed(
          (files) => (files[MC].architectures = ['LlamaForSequenceClassification']),
          changed((files) => delete files[GC].eos_token_id),
        ),
      ],
    ],
  },
  'marker-eats-space': {
    faults: [
      [
        'rstrip before a line break',
        folderWith({ '<|im_end|>': { rstrip: true } }),
        `info ${TC}: "rstrip": true`,
        { fix: /rstrip/, gives: SOUND },
      ],
    ],
    quiet: [['rstrip before a word', folderWith({ '<|im_start|>': { rstrip: true } })]],
  },
  'marker-not-special': {
    faults: [
      [
        'the start of a turn',
        folderWith({ '<|im_start|>': { special: false } }),
        `info ${TC}: "special": false`,
        { fix: /special/, gives: SOUND },
      ],
    ],
    quiet: [['a think tag', template(`<think>${CHATML}`, folderWith({ '<|note|>': ['<think>', { special: false }] }))]],
  },
  'double-bos': {
    faults: [['both add it', template(`{{ bos_token }}${CHATML}`, withBos()), `info ${JINJA}: bos_token`]],
    quiet: [['only the template adds it', template(`{{ bos_token }}${CHATML}`, role('bos_token', '<|endoftext|>'))]],
  },
};
