// Seeded tokenizer.json texts in many spellings, and keystrokes that damage them.
const PIECES = ['a', 'b', 'ab', 'é', '你', '😀', '"', '\\', '\n', ' ', '\uFEFF', '#version', '/', 'Ġ'];
const TYPED = [
  '',
  '',
  '"',
  '\\',
  ',',
  ':',
  '{',
  '}',
  '[',
  ']',
  ' ',
  '\n',
  '\r',
  '\t',
  '0',
  '7',
  '-',
  '.',
  'e',
  'a',
  'é',
  '😀',
  '//',
  '/*',
  "'",
  '\\u00e9',
  '\\ud83d',
  'True',
  'null',
  '"x": 1,',
  '["a", "b"],',
  '"a b",',
];

export function randomDocument(random) {
  const word = () =>
    Array.from({ length: random.below(3) + Number(random.chance(0.9)) }, () => random.pick(PIECES)).join('');
  const several = (make) => Array.from({ length: random.below(9) }, (_, index) => make(index));
  const asPairs = random.chance(0.5);
  const model = random.chance(0.3)
    ? { type: 'Unigram', vocab: several(() => [word(), random.pick([0, -1.5, -2e-7, 1e21])]) }
    : {
        type: 'BPE',
        vocab: Object.fromEntries(several((id) => [word(), id * 37])),
        merges: several(() => (asPairs ? [word(), word()] : `${word()} ${word()}`)),
      };
  const parts = [
    ['added_tokens', several((id) => ({ id, content: word(), special: true })).slice(0, 3)],
    ['model', model],
    ['version', '1.0'],
  ];
  let text = JSON.stringify(
    Object.fromEntries(random.chance(0.7) ? parts : parts.reverse()),
    null,
    random.pick([0, 1, 4, '\t']),
  );
  if (random.chance(0.3))
    text = text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return random.chance(0.2) ? text.replaceAll('\n', '\r\n') : text;
}

/** A splice in bytes, at whole characters, and the text that it gives. */
export function randomKeystroke(random, text) {
  const characters = [...text];
  const from = random.below(characters.length + 1);
  const to = Math.min(characters.length, from + random.pick([0, 0, 1, 1, 2, 12]));
  const [before, removed, after] = [characters.slice(0, from), characters.slice(from, to), characters.slice(to)].map(
    (part) => part.join(''),
  );
  const typed = random.pick(TYPED);
  const start = Buffer.byteLength(before);
  return {
    splice: { start, end: start + Buffer.byteLength(removed), text: typed },
    undo: { start, end: start + Buffer.byteLength(typed), text: removed },
    text: before + typed + after,
  };
}
