// The kernel runs as WebAssembly or as JavaScript, on one window of a file at a time. Neither may show.
import { afterEach, expect, test, vi } from 'vitest';
import { Kernel } from '../../server/src/syntax/json/kernel';
import { Capacity, Shape } from '../../server/src/syntax/json/kernel/layout';
import { parseJson } from '../../server/src/syntax/json/parser';
import { StringPool } from '../../server/src/syntax/json/string-pool';
import { decode, encode } from '../../server/src/text/utf8';
import { randomDocument, randomKeystroke } from '../support/damaged-json.mjs';
import { randomSource, runs, seeds } from '../support/random.mjs';

afterEach(() => vi.restoreAllMocks());

const RUNTIMES = ['webassembly', 'javascript'];
const ROOM = { count: 50_000, length: 2 ** 20 };

test('WebAssembly and JavaScript read sound and damaged tables alike', () => {
  const kernels = RUNTIMES.map((runtime) => new Kernel(runtime, ROOM));
  let cellsRead = 0;
  for (const seed of seeds(1500)) {
    const random = randomSource(seed);
    let text = randomDocument(random);
    for (let damage = random.below(3); damage > 0; damage--) text = randomKeystroke(random, text).text;
    for (const table of text.split(/(?<="(?:vocab|merges)": ?[[{])/).slice(1))
      for (const shape of [Shape.Ids, Shape.Scores, Shape.Merges]) {
        const [compiled, plain] = kernels.map((kernel) =>
          kernel.readEntries(encode(table), shape, seed, Capacity.Entries),
        );
        expect([...compiled.cells, compiled.kinds], `seed ${seed}`).toEqual([...plain.cells, plain.kinds]);
        cellsRead += plain.cells.length;
      }
  }
  const [compiled, plain] = kernels.map(({ bytes, starts, end }) => decode(bytes, starts[0], end));
  expect(compiled).toBe(plain);
  expect(cellsRead).toBeGreaterThan(runs(15_000));
});

const ESCAPED = String.raw`a\"\\\/\b\f\n\r\t\u0000\u00E9\u4f60\ud83d\uDE00é😀`;

test.each(RUNTIMES)('in %s, a window may end anywhere in a string', (runtime) => {
  const kernel = new Kernel(runtime);
  for (let spare = 0; spare <= encode(ESCAPED).length; spare++) {
    const written = `${'x'.repeat(Capacity.Window - spare)}${ESCAPED}"`;
    const first = kernel.decode(encode(written).subarray(0, Capacity.Window));
    const head = first.text.slice();
    const { text } = kernel.decode(encode(written).subarray(first.taken));
    expect(Buffer.concat([head, text]).toString()).toBe(JSON.parse(`"${written}`));
  }
});

test.each(
  RUNTIMES.flatMap((runtime) => [
    [runtime, Shape.Ids, `\n    "${ESCAPED}": 120,`],
    [runtime, Shape.Scores, `\r\n\t["${ESCAPED}", -12.5e-7 ] ,`],
    [runtime, Shape.Merges, `\n      [\n        "${ESCAPED}",\n        "b"\n      ],`],
    [runtime, Shape.Merges, `"${ESCAPED} b",`],
  ]),
)('in %s, an entry that its window cuts off is left whole (%#)', (runtime, shape, written) => {
  const kernel = new Kernel(runtime, ROOM);
  const entry = encode(written);
  // The whole entry goes first, so its bytes are still there behind each shorter window.
  for (let length = entry.length; length >= 0; length--) {
    const { cells } = kernel.readEntries(entry.subarray(0, length), shape, 0, Capacity.Entries);
    expect(cells.length > 0, `${length} bytes`).toBe(length === entry.length);
  }
});

test.each([300, 700, 1100, 1500, 1900])('a pool makes room for merges of new parts of %i bytes', (length) => {
  const merges = Array.from({ length: 300 }, (_, index) =>
    [`l${index}`, `r${index}`].map((part) => part.padEnd(length, '.')),
  );
  const { pool } = parseJson(encode(JSON.stringify({ model: { merges } })));
  expect(new Set(pool.texts())).toEqual(new Set(merges.flatMap((pair) => [...pair, pair.join('')])));
});

test.each([0, 1, 2, 3, 4, 5])('a pool takes a text that would end %i bytes before its memory does', (spare) => {
  const pool = new StringPool();
  pool.internText('a');
  const text = encode('x'.repeat(pool.bytes.length - pool.starts[1] - spare));
  expect([pool.intern(text, 0, text.length), pool.intern(text, 0, text.length)]).toEqual([1, 1]);
});

const TOKENS = Array.from({ length: 30_000 }, (_, id) => `${['', 'é', '\n', '"'][id % 4]}${id.toString(36)}`);
const MERGES = TOKENS.map((token, id) => [token, TOKENS.at(-id)]);
const LARGE = { vocab: Object.fromEntries(TOKENS.map((token, id) => [`#${token}`, id])), merges: MERGES };

function expectLargeModelRead() {
  const { root, pool } = parseJson(encode(JSON.stringify({ model: LARGE }, null, 1)));
  const [vocab, merges] = root.members[0].value.members.map(({ value }) => value.entries);
  const texts = pool.texts();
  const vocabRead = Array.from({ length: vocab.count }, (_, entry) => [texts[vocab.first(entry)], vocab.second(entry)]);
  const mergesRead = Array.from({ length: merges.count }, (_, entry) =>
    [merges.first(entry), merges.second(entry), merges.third(entry)].map((symbol) => texts[symbol]),
  );
  expect(JSON.stringify(vocabRead)).toBe(JSON.stringify(Object.entries(LARGE.vocab)));
  expect(JSON.stringify(mergesRead)).toBe(JSON.stringify(MERGES.map((pair) => [...pair, pair.join('')])));
  expect(new Set(texts).size).toBe(pool.size);
}

test('a large model is read in WebAssembly, and a small one without it', () => {
  const { Instance } = WebAssembly;
  const started = vi.spyOn(WebAssembly, 'Instance').mockImplementation(function (module, imports) {
    return new Instance(module, imports);
  });
  parseJson(encode('{"model": {"vocab": {"a": 0, "b": 1}}}'));
  expect(started).not.toHaveBeenCalled();
  expectLargeModelRead();
  expect(started).toHaveBeenCalled();
});
