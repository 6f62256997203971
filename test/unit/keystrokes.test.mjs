// Much is kept from one keystroke to the next. None of it may show.
import { expect, test } from 'vitest';
import { check } from '../../server/src/engine/check';
import { TextFile } from '../../server/src/formats/text-file';
import { TextBuffer } from '../../server/src/text/text-buffer';
import { changed, chatFolder, textOf, TOKENIZER, TOKENIZER_CONFIG, TOKENS } from '../support/fixtures.mjs';
import { folderOf, textsOf } from '../support/harness.mjs';
import { randomSource, seeds } from '../support/random.mjs';

/** Enough entries for several blocks of entries. */
const withLongVocabulary = (files) => {
  const { vocab, merges } = files[TOKENIZER].model;
  const size = Object.keys(vocab).length;
  for (let index = 0; index < 2500; index++) vocab[index % 50 ? `w${index}` : `<unused${index / 50}>`] = size + index;
  for (let index = 101; index < 2500; index++)
    if (`w${index}` in vocab && `w${Math.floor(index / 10)}` in vocab)
      merges.push([`w${Math.floor(index / 10)}`, String(index % 10)]);
};

/** A change that mostly leaves the JSON whole, and the one that takes it back. Offsets count bytes. */
function randomChange(random, { bytes }) {
  const text = Buffer.from(bytes).toString('latin1');
  const pattern = random.pick([/\d/g, /\d/g, /(?<=<\|?)\w/g, /(?<=[a-z_]"): (true|false)/g, /^ +"[^"]+": \d+,\n/gm]);
  const matches = [...text.matchAll(pattern)];
  const { 0: found, index: start } = random.pick(random.chance(0.5) ? matches : matches.slice(0, 200)) ?? [''];
  const old = Buffer.from(found, 'latin1').toString();
  const digit = String(random.below(10));
  const now = old.startsWith(':')
    ? `: ${old.endsWith('false')}`
    : random.pick(old.length > 1 ? ['', old + old] : [digit, digit, old + digit, '']);
  const at = start ?? 0;
  return [
    { start: at, end: at + found.length, text: now },
    { start: at, end: at + Buffer.byteLength(now), text: old },
  ];
}

function view(folder) {
  const { vocabulary } = folder.facts('tokenizer');
  const entries = Array.from({ length: vocabulary?.entries.count ?? 0 }, (_, at) => at);
  return [
    check(folder).map(({ rule, at, message }) => [rule, at, message]),
    vocabulary && [vocabulary.size, vocabulary.highestId, vocabulary.repeatedIds, vocabulary.repeatedTexts],
    entries
      .map((at) => [vocabulary.entries.from(at), vocabulary.idOf(vocabulary.contentAt(at)), vocabulary.contentOf(at)])
      .join(),
  ];
}

test.each([
  ['after the vocabulary', chatFolder()],
  ['in a long vocabulary', changed(withLongVocabulary, chatFolder(TOKENS, { inVocabulary: true }))],
])('with the added tokens %s, a run of keystrokes gives what a fresh open gives', (_, files) => {
  for (const seed of seeds(12)) {
    const random = randomSource(seed);
    const open = new Map(
      [TOKENIZER, TOKENIZER_CONFIG].map((name) => [name, new TextFile(name, TextBuffer.from(textOf(files[name])))]),
    );
    const first = folderOf(files);
    const snapshot = () => {
      const current = new Map(open);
      return first.withFiles((file) => current.get(file.name) ?? file);
    };
    const type = (name, splice) => {
      const { text } = open.get(name);
      open.set(name, open.get(name).next(text, text.patch(splice)));
      const folder = snapshot();
      expect(view(folder), `seed ${seed}: ${JSON.stringify(splice)}`).toEqual(view(folderOf(textsOf(folder))));
    };
    view(snapshot());
    for (let step = 0; step < 5; step++) {
      const name = random.chance(0.8) ? TOKENIZER : TOKENIZER_CONFIG;
      const [change, undo] = randomChange(random, open.get(name).text);
      type(name, change);
      if (random.chance(0.5)) type(name, undo);
    }
  }
});
