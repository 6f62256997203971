import { expect, test } from 'vitest';
import { rowOf } from '../../server/src/analysis/weights/rows';
import { planRequest } from '../../server/src/edits/requests';
import { check } from '../../server/src/engine/check';
import { bytesInMemory } from '../../server/src/formats/binary-file';
import { hover } from '../../server/src/ide/hover';
import { references } from '../../server/src/ide/navigation';
import { compare } from '../../server/src/inspect/compare';
import { idMap } from '../../server/src/inspect/id-map';
import { readRow } from '../../server/src/syntax/safetensors/values';
import { changed, chatFolder, JINJA, MODEL_CONFIG, TOKENIZER_CONFIG, TOKENS } from '../support/fixtures.mjs';
import { edited, folderOf, jsonOf, offsetOf, textsOf } from '../support/harness.mjs';
import { llamaFolder, pieceFolder, sentencePiece, visionFolder } from '../support/other-models.mjs';
import { randomSource, seeds } from '../support/random.mjs';
import { folderWith, withSettings } from '../support/variations.mjs';
import { DECAYED, rows, WEIGHTS, withWeights } from '../support/weights.mjs';

const BASE = withWeights(rows(280, { 263: DECAYED, 266: DECAYED }));
const MODEL = 'tokenizer.model';
const rename = (token, name) => ({ kind: 'rename', token, name });

test.each([
  ['BF16', [0x3f80, 0xc020, 0x0000], [1, -2.5, 0]],
  ['F16', [0x3c00, 0xc100, 0x0001], [1, -2.5, 2 ** -24]],
])('a row of %s is read', (dtype, bits, values) => {
  const { read } = bytesInMemory(new Uint8Array(Uint16Array.from([9, 9, 9, ...bits]).buffer));
  expect([...readRow({ dtype, shape: [2, 3], start: 0 }, 1, Infinity, read)]).toEqual(values);
});

test('a hover, the list of tokens and the map tell of a row', () => {
  const folder = folderOf(BASE);
  const said = (token) => hover(folder, TOKENIZER_CONFIG, offsetOf(folder, TOKENIZER_CONFIG, token)).markdown;
  expect([said('<|im_start|>'), said('<|note|>')]).toEqual([
    expect.stringContaining('never trained'),
    expect.stringContaining('looks trained'),
  ]);
  expect(rowOf(folder, 263)).toEqual({ norm: expect.closeTo(0), untrained: true });
  expect(
    idMap(folder)
      .filter(({ isUntrained }) => isUntrained)
      .map(({ first, last }) => [first, last]),
  ).toEqual([
    [263, 263],
    [266, 266],
  ]);
});

test('add and diff go by the real rows, and add says what to train', () => {
  const note = (files, request) =>
    planRequest(folderOf(files), { kind: 'add', tokens: ['<x>'], ...request }).notes.at(-1);
  expect(note(BASE)).toMatch(/keeps its size.*never trained.*"embed_tokens": \[263, 266\]/);
  expect(note(withWeights(rows(273)), { append: true })).toContain('must grow from 273 to 274 rows');
  expect(compare(folderOf(withWeights(rows(273))), folderOf(chatFolder([...TOKENS, '<x>']))).verdict).toBe('resize');
});

test('a keystroke reads nothing from the weights', () => {
  const folder = folderOf(BASE);
  check(folder);
  folder.file(WEIGHTS).read = () => expect.fail('It was read again.');
  const typed = folder.edited([{ file: JINJA, start: 0, end: 0, text: '{# a #}' }]);
  expect(check(typed).map(({ rule }) => rule)).toEqual(['untrained-token']);
});

test('no damage to a binary file makes a reader or a rule throw', () => {
  for (const seed of seeds(400)) {
    const { below, chance } = randomSource(seed);
    const [files, name] = seed % 2 ? [BASE, WEIGHTS] : [pieceFolder(), MODEL];
    const bytes = Buffer.from(files[name]);
    for (let flips = below(4); flips >= 0; flips--)
      bytes[below(Math.min(bytes.length, 260))] = chance(0.5) ? 0x30 + below(10) : below(256);
    const folder = folderOf({ ...files, [name]: chance(0.2) ? bytes.subarray(0, below(300)) : bytes });
    expect(
      check(folder).filter(({ message }) => message.includes('Please report')),
      `seed ${seed}`,
    ).toEqual([]);
    expect(folder.file(name).facts.fileProblem, `seed ${seed}`).toBeUndefined();
  }
});

test('a claimed piece is renamed and matched whole, and a rename back restores every byte', () => {
  const { vocabulary, trainer } = edited(pieceFolder(), { kind: 'add', tokens: ['<think>'] }).facts('sentencePiece');
  expect([vocabulary.contentOf(10), trainer.types.slice(10, 12)]).toEqual(['<think>', [4, 3]]);

  const long = `<${'é'.repeat(100)}>`;
  const back = edited(edited(pieceFolder(), rename('<unused1>', long)), rename(long, '<unused1>'));
  expect([...textsOf(back)[MODEL]]).toEqual([...pieceFolder()[MODEL]]);
});

test("where a class's IDs are unknown outside the targets, a piece is renamed but no role is set", () => {
  const files = pieceFolder('GemmaTokenizer');
  expect(edited(files, rename('<unused0>', '<a>')).editedNames).toContain(MODEL);
  expect(() => edited(files, { kind: 'set-role', role: 'eos', token: '<unused0>' })).toThrow(
    'which IDs transformers 4',
  );
});

test('a family can be claimed to its last member', () => {
  const after = ['<a>', '<b>', '<c>', '<d>'].reduce(
    (folder, name) => edited(folder, { kind: 'add', tokens: [name] }),
    pieceFolder(),
  );
  expect(after.facts('sentencePiece').vocabulary.idOf('<d>')).toBe(13);
});

test('a reserved piece that no table lists is claimed, and declared', () => {
  const after = edited(pieceFolder('LlamaTokenizer', /^<(unk|\/?s)>/), {
    kind: 'add',
    tokens: ['<think>'],
    slot: '<unused1>',
  });
  expect([
    after.facts('sentencePiece').vocabulary.idOf('<think>'),
    jsonOf(after, TOKENIZER_CONFIG).added_tokens_decoder[11].content,
  ]).toEqual([11, '<think>']);
});

test('a model beside tokenizer.json follows a rename, with its name for the role', () => {
  const after = edited({ ...llamaFolder(), [MODEL]: sentencePiece() }, rename('</s>', '<|end|>'));
  expect([
    after.facts('sentencePiece').vocabulary.contentOf(2),
    after.facts('sentencePiece').trainer.roles.eos,
  ]).toEqual(['<|end|>', '<|end|>']);
  expect([...textsOf(edited(after, rename('<|end|>', '</s>')))[MODEL]]).toEqual([...sentencePiece()]);
  expect(() => edited(pieceFolder(), rename('ab', 'ba'))).toThrow('ordinary text');
});

test('with a vocabulary whose IDs are unknown, no token is changed, though a template is', () => {
  const files = withSettings({ auto_map: { AutoTokenizer: ['a.B'] } });
  expect(() => edited(files, { kind: 'add', tokens: ['<x>'] })).toThrow(/cannot tell.*"targets"/);
  expect(edited(files, { kind: 'add', tokens: ['<x>'] }, { targets: ['tokenizers'] }).editedNames).toContain(
    TOKENIZER_CONFIG,
  );
  expect(edited(files, { kind: 'set-template', source: '{{ messages[0].content }}' }).editedNames).toEqual([JINJA]);
});

test("a processor's tokens are mentions, and follow a rename and a role", () => {
  const folder = folderOf(visionFolder());
  expect(references(folder, MODEL_CONFIG, offsetOf(folder, MODEL_CONFIG, '272')).map(({ file }) => file)).toContain(
    'processor_config.json',
  );
  expect(jsonOf(edited(folder, rename('<|note|>', '<img>')), 'processor_config.json').image_token).toBe('<img>');

  const named = withSettings({ extra_special_tokens: { image_token: '<|note|>' } }, visionFolder());
  const after = edited(named, { kind: 'set-role', role: 'image_token', token: '<|reserved_0|>' });
  expect([jsonOf(after, MODEL_CONFIG).image_token_index, jsonOf(after, 'processor_config.json').image_token]).toEqual([
    266,
    '<|reserved_0|>',
  ]);
});

test("a name in a processor's code is written out where it can be, and else kept", () => {
  const llava = changed(
    (files) => delete files['processor_config.json'].image_token,
    visionFolder(folderWith({ '<|note|>': '<image>' })),
  );
  expect(jsonOf(edited(llava, rename('<image>', '<img>')), 'processor_config.json').image_token).toBe('<img>');

  const qwen = withSettings({ processor_class: 'Qwen2_5_VLProcessor' }, folderWith({ '<|note|>': '<|image_pad|>' }));
  expect(() => edited(qwen, rename('<|image_pad|>', '<img>'))).toThrow('Qwen2_5_VLProcessor looks');
});
