import { parseTree } from 'jsonc-parser';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { TextFile } from '../../server/src/formats/text-file';
import { parseJson } from '../../server/src/syntax/json/parser';
import { EntryKind } from '../../server/src/syntax/json/entries';
import { TextBuffer } from '../../server/src/text/text-buffer';
import { randomDocument, randomKeystroke } from '../support/damaged-json.mjs';
import { randomSource, seeds } from '../support/random.mjs';

const bytesOf = (text) => new TextEncoder().encode(text);

function rowsOf({ entries }) {
  const text = (symbol) => entries.pool.text(symbol);
  return Array.from({ length: entries.count }, (_, at) => {
    if (entries.kind(at) >= EntryKind.Header) return 'no entry';
    if (entries.shape === 'merges') return [text(entries.first(at)), text(entries.second(at)), text(entries.third(at))];
    return entries.shape === 'ids' ? [text(entries.first(at)), entries.second(at)] : text(entries.first(at));
  });
}

/** A tree as plain data; with `spans`, every offset too. */
function flatten(node, spans) {
  const inner = (child) => flatten(child, spans);
  const value =
    node?.type === 'object'
      ? node.members.map((member) => [inner(member.key), inner(member.value)])
      : node?.type === 'array'
        ? node.items.map(inner)
        : node?.type === 'table'
          ? rowsOf(node)
          : (node?.value ?? null);
  const starts =
    node?.type === 'table' && spans ? Array.from({ length: node.entries.count }, (_, at) => node.entries.from(at)) : [];
  return spans ? [node?.type, node?.start, node?.end, node?.sound, starts, value] : value;
}

/** The same, from jsonc-parser's tree. */
function flattenTheirs(node, text, path = '') {
  const children = node.children ?? [];
  if (path === '/model/vocab' && node.type === 'object') {
    const isId = ({ offset, length, value }) =>
      /^(-0|\d+)$/.test(text.slice(offset, offset + length)) && value < 2 ** 32;
    return children.map(({ children: [key, id] }) => (isId(id) ? [key.value, Math.abs(id.value)] : 'no entry'));
  }
  const types = (entry) => (entry.type === 'array' ? entry.children.map(({ type }) => type).join() : entry.type);
  if (path === '/model/vocab' && node.type === 'array')
    return children.map((entry) => (types(entry) === 'string,number' ? entry.children[0].value : 'no entry'));
  if (path === '/model/merges' && node.type === 'array') {
    return children.map((entry) => {
      const parts =
        types(entry) === 'string,string'
          ? entry.children.map(({ value }) => value)
          : entry.type === 'string' && !entry.value.startsWith('#version')
            ? entry.value.split(' ')
            : [];
      return parts.length === 2 ? [...parts, parts.join('')] : 'no entry';
    });
  }
  if (node.type === 'object')
    return children.map(({ children: [key, value] }) => [
      key.value,
      flattenTheirs(value, text, `${path}/${key.value}`),
    ]);
  return node.type === 'array' ? children.map((child) => flattenTheirs(child, text, `${path}/*`)) : node.value;
}

function expectAgreement(text) {
  const errors = [];
  const theirs = parseTree(text, errors, { disallowComments: true });
  const { root, syntaxProblems } = parseJson(bytesOf(text));
  const halves = syntaxProblems.filter(({ kind }) => kind === 'surrogate').length;
  if (syntaxProblems.length > halves !== errors.length > 0)
    expect.fail(`The verdicts differ on ${JSON.stringify(text)}`);
  if (syntaxProblems.length === 0 && !isDeepStrictEqual(flatten(root), flattenTheirs(theirs, text)))
    expect(flatten(root), text).toEqual(flattenTheirs(theirs, text));
}

test('our scanner agrees with jsonc-parser on sound and damaged text', () => {
  for (const random of seeds(3000).map(randomSource)) {
    let text = randomDocument(random);
    for (let damage = random.below(3); damage > 0; damage--) text = randomKeystroke(random, text).text;
    expectAgreement(text);
  }
});

test('after any keystrokes, the incremental result equals a fresh read', () => {
  const view = ({ facts }) => [
    flatten(facts.root, true),
    facts.syntaxProblems,
    facts.valueProblems.map(({ start, problem }) => [start, problem]),
    facts.mentions.map(({ content, nameAt }) => [content, nameAt]),
  ];
  for (const seed of seeds(1000)) {
    const random = randomSource(seed);
    let text = randomDocument(random);
    const buffer = TextBuffer.from(text);
    let file = new TextFile('tokenizer.json', buffer);
    const type = (splice) => {
      file = file.next(buffer, buffer.patch(splice));
      // Some versions are never read, so changes pile up.
      if (random.chance(0.3)) return;
      const fresh = new TextFile('tokenizer.json', TextBuffer.from(buffer.toString()));
      if (!isDeepStrictEqual(view(file), view(fresh))) expect(view(file), `seed ${seed}`).toEqual(view(fresh));
    };
    view(file);
    for (let step = 0; step < 4; step++) {
      const keystroke = randomKeystroke(random, text);
      type(keystroke.splice);
      if (random.chance(0.6)) type(keystroke.undo);
      else text = keystroke.text;
      expect(buffer.toString()).toBe(text);
    }
  }
});

test('a keystroke in the vocabulary rereads neither the added tokens nor the merges', () => {
  const buffer = TextBuffer.from('{"added_tokens": [], "model": {"vocab": {"a": 0, "b": 1}, "merges": ["a b"]}}');
  const before = new TextFile('tokenizer.json', buffer);
  const { table, merges } = before.facts;
  const after = before.next(buffer, buffer.patch({ start: 43, end: 43, text: 'x' })).facts;
  expect(after.vocabulary.idOf('ax')).toBe(0);
  expect(after.table).toBe(table);
  expect(after.merges.entries).toBe(merges.entries);
});

test.each([
  ['longer than the kernel takes', 'é'.repeat(9000)],
  ['longer than a window of the lexer', `${'x'.repeat(3_000_000)}😀`],
])('a token %s is read whole', (_, token) => {
  expectAgreement(JSON.stringify({ note: token, model: { vocab: { [token]: 1, b: 2 } } }));
});
