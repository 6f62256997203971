// The scanners take short cuts through regular entries. None of those may show.
import { parseTree } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { LARGEST_FILE } from '../../server/src/formats/facts';
import { TextFile } from '../../server/src/formats/text-file';
import { Entries, EntryKind } from '../../server/src/syntax/json/entries';
import { Capacity } from '../../server/src/syntax/json/kernel/layout';
import { useMemory } from '../../server/src/syntax/json/kernel/machine';
import { hashOf } from '../../server/src/syntax/json/kernel/symbols';
import { parseJson } from '../../server/src/syntax/json/parser';
import { StringPool } from '../../server/src/syntax/json/string-pool';
import { Twin } from '../../server/src/syntax/json/twin';
import { TextBuffer } from '../../server/src/text/text-buffer';
import { encode, wordsOf } from '../../server/src/text/utf8';
import { randomSource, runs, seeds } from '../support/random.mjs';

const factsOf = (name, text) => new TextFile(name, TextBuffer.from(text)).facts;
const withModel = (model, indent) =>
  JSON.stringify({ added_tokens: [], model: { type: 'BPE', ...model } }, null, indent);

const FLAGS = '"single_word": false, "lstrip": false, "rstrip": false, "normalized": false';
const IDS = ['0', '07', '1.5', '-1', '4294967296', '1e3', '"7"', 'null', '12345678901234567890'];
const CONTENTS = ['""', '"é😀"', '"a\\"b"', '"\\n"', '"\\u00e9"', '"a\tb"', '7', 'true'];
const RESTS = [
  `${FLAGS}, "special": false`,
  `${FLAGS}, "special": "true"`,
  `${FLAGS}, "special": 1`,
  `${FLAGS}, "speical": true`,
  `${FLAGS}, "special": true, "content": "again"`,
  `${FLAGS}, "special": true, "__type": "AddedToken"`,
  `${FLAGS}, "special": true, "more": [1]`,
  FLAGS,
];

/** Runs of entries that are spelled alike, with now and then an odd ID or text. */
function randomTable(random, isKeyed) {
  let rest = `${FLAGS}, "special": true`;
  return Array.from({ length: 14 }, (_, index) => {
    if (random.chance(0.2)) rest = random.pick(RESTS);
    const id = random.chance(0.1) ? random.pick(IDS) : String(index * 7);
    const content = random.chance(0.2) ? random.pick(CONTENTS) : `"<${'t'.repeat(random.below(9))}>"`;
    return (space) =>
      isKeyed
        ? `"${id.replaceAll('"', '')}": {${space}"content": ${content}, ${rest}}`
        : `{${space}"id": ${id}, "content": ${content}, ${rest}}`;
  });
}

test.each([
  ['tokenizer.json', (entries) => `{"added_tokens": [${entries}], "model": {"vocab": {}}}`],
  ['tokenizer_config.json', (entries) => `{"added_tokens_decoder": {${entries}}}`],
])('twins in %s say what entries say that are each spelled their own way', (name, fileWith) => {
  const spansOf = ({ start, end, members = [] }) => [
    start,
    end,
    members.map(({ key, value, ...span }) => [span, key, value.value, spansOf(value)]),
  ];
  const view = ({ table, syntaxProblems, valueProblems, keyProblems }) => [
    table.entries.map(({ entry, object, ...rest }) => [rest, entry.start, entry.end, spansOf(object)]),
    syntaxProblems,
    valueProblems.map(({ start, end, problem }) => [start, end, problem]),
    keyProblems.map(({ member, meant }) => [member.start, meant]),
  ];
  const twinsIn = ({ table }) => table.entries.filter(({ object }) => object instanceof Twin).length;
  let twins = 0;
  for (const seed of seeds(150)) {
    const table = randomTable(randomSource(seed), name !== 'tokenizer.json');
    const alike = factsOf(name, fileWith(table.map((spell) => spell(' ')).join(',\n')));
    const apart = factsOf(name, fileWith(table.map((spell, line) => spell(' \t'[line % 2])).join(',\n')));
    expect(view(alike), `seed ${seed}`).toEqual(view(apart));
    expect(twinsIn(apart)).toBe(0);
    twins += twinsIn(alike);
  }
  expect(twins).toBeGreaterThan(runs(500));
});

test('a vocabulary that is spelled like the object before it is still a table', () => {
  const { vocabulary } = factsOf('tokenizer.json', '{"model": {"other": {"a": 1}, "vocab": {"a": 0}, "merges": []}}');
  expect(vocabulary.idOf('a')).toBe(0);
});

test.each([0, 1, 2, 3, 4, 5, '\t'])('with an indent of %j, each wrong byte between the merges is seen', (indent) => {
  const text = withModel({ vocab: { a: 0, b: 1, ab: 2 }, merges: Array(6).fill(['a', 'b']) }, indent);
  const merges = parseTree(text).children[1].children[1].children[2].children[1].children;
  const problemsIn = (json) => parseJson(Buffer.from(json)).syntaxProblems;
  expect(problemsIn(text)).toEqual([]);
  for (let at = merges[2].offset; at < merges[3].offset; at++)
    if (!'ab'.includes(text[at]))
      expect(problemsIn(`${text.slice(0, at)}!${text.slice(at + 1)}`), `at ${at}`).not.toEqual([]);
});

test('the pool tells texts of every length apart by any one byte, and by zeros at their end', () => {
  const texts = Array.from({ length: 26 }, (_, length) => [
    '\0'.repeat(length),
    ...Array.from({ length }, (__, at) => 'x'.padStart(at + 1, '\0').padEnd(length, '\0')),
  ]).flat();
  const pool = new StringPool();
  const symbols = texts.map((_, index) => index);
  expect(texts.map((text) => pool.internText(text))).toEqual(symbols);
  expect(texts.toReversed().map((text) => pool.findText(text))).toEqual(symbols.toReversed());
});

test('an entry keeps its end and its kind, also when it is empty or has no end', () => {
  const written = [
    [5, 5, EntryKind.Plain],
    [5, 0, EntryKind.Malformed],
    [9, LARGEST_FILE, EntryKind.Header],
  ];
  const entries = new Entries('scores', new StringPool());
  for (const [from, next, kind] of written) entries.push(from, next, kind, 0, 0, 0);
  expect(written.map((_, entry) => [entries.from(entry), entries.next(entry), entries.kind(entry)])).toEqual(written);
});

test('the pool keeps every symbol as it grows', () => {
  const texts = Array.from({ length: 30_000 }, (_, index) => `${'é'.repeat(index % 40)}${index}`);
  const pool = new StringPool();
  expect(texts.map((text) => pool.internText(text))).toEqual([...texts.keys()]);
  expect(texts.map((text) => pool.findText(text))).toEqual([...texts.keys()]);
  expect(pool.texts()).toEqual(texts);
});

test('a text may end anywhere near the end of its file or of a window', () => {
  const lengths = [...Array(20).keys(), ...Array.from({ length: 40 }, (_, index) => Capacity.Window - 30 + index)];
  for (const left of lengths.map((length) => `\n${'a'.repeat(length)}`)) {
    const vocab = { [left]: 0, b: 1, [`${left}b`]: 2 };
    for (const merge of [[left, 'b'], `${left} b`]) {
      const facts = factsOf('tokenizer.json', withModel({ vocab, merges: [merge, merge] }));
      expect(facts.merges.partsOf(0)).toEqual([left, 'b', `${left}b`]);
      expect(facts.merges.check(facts.vocabulary).stranded).toEqual([]);
    }
  }
});

test.each([0, 9, 90])('every entry of a long table keeps its text, with %i bytes after an escape', (length) => {
  const texts = Array.from({ length: 700 }, (_, index) => (index % 3 ? `\n${'a'.repeat(length)}${index}` : `${index}`));
  const pairs = texts.map((text, index) => [text, texts.at(-index)]);
  const vocab = Object.fromEntries(texts.map((text, id) => [text, id]));
  for (const written of [pairs, pairs.map((pair) => pair.join(' '))]) {
    const { vocabulary, merges } = factsOf('tokenizer.json', withModel({ vocab, merges: written }));
    expect(texts.map((text) => vocabulary.idOf(text))).toEqual([...texts.keys()]);
    expect(pairs.map((_, entry) => merges.partsOf(entry))).toEqual(pairs.map((pair) => [...pair, pair.join('')]));
  }
});

const LOOKALIKES = ['tokena2kqucn', 'tokenanjimob'];

test('a merge takes the part that it spells, though another text has its hash', () => {
  const [one, other] = LOOKALIKES.map((text) => {
    useMemory(wordsOf(encode(`${text}....`)));
    return hashOf(0, text.length);
  });
  expect(one).toBe(other);
  const texts = ['!', ...LOOKALIKES, ...LOOKALIKES.map((text) => `${text}!`)];
  const pairs = [...LOOKALIKES, ...LOOKALIKES].map((text) => [text, '!']);
  const vocab = Object.fromEntries(texts.map((text, id) => [text, id]));
  const { vocabulary, merges } = factsOf('tokenizer.json', withModel({ vocab, merges: pairs }));

  expect(texts.map((text) => vocabulary.idOf(text))).toEqual([0, 1, 2, 3, 4]);
  expect(pairs.map((_, entry) => merges.partsOf(entry).slice(0, 2))).toEqual(pairs);
});

test('odd merges are still found after a keystroke has moved them to another block', () => {
  const merges = Array(2500).fill(['a', 'b']).with(1023, 'a b').with(2047, ['a']);
  const text = withModel({ vocab: { a: 0, b: 1, ab: 2 }, merges });
  const buffer = TextBuffer.from(text);
  const before = new TextFile('tokenizer.json', buffer);
  const oddIn = ({ facts }) => facts.merges.check(facts.vocabulary);
  expect(oddIn(before)).toEqual({ otherForm: [1023], malformed: [2047], stranded: [] });

  const start = text.indexOf('["a","b"]');
  const after = before.next(buffer, buffer.patch({ start, end: start, text: '["a","b"],["b","a"],' }));
  expect(oddIn(after)).toEqual({ otherForm: [1025], malformed: [2049], stranded: [1] });
});

test('a merge is broken though its missing part has the key of a token', () => {
  const [present, missing] = LOOKALIKES;
  const vocab = { '!': 0, [present]: 1, [`${present}!`]: 2, [`${missing}!`]: 3 };
  const merges = [present, missing, present].map((text) => [text, '!']);
  const facts = factsOf('tokenizer.json', withModel({ vocab, merges }));
  expect(facts.merges.check(facts.vocabulary).stranded).toEqual([1]);
});
