import fs from 'node:fs';
import path from 'node:path';
import { randomSource } from '../support/random.mjs';

const FLAGS = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
const LETTERS = [...'etaoinshrdlucmfw▁éя你'];

/**
 * Writes a sound BPE tokenizer. At scale 1 it has Gemma 3's counts: 262,144 entries, 514,906 merges and 6,415 added
 * tokens. `spoil` may damage it before it is saved.
 */
export function generateFolder(directory, scale = 1, spoil = () => {}) {
  const [entries, mergeCount, addedCount] = [262_144, 514_906, 6_415].map((count) => Math.round(count * scale));
  const random = randomSource(1);
  const added = Array.from({ length: addedCount }, (_, id) => ({
    id,
    content: ['<pad>', '<eos>', '<bos>'][id] ?? `<unused${id - 3}>`,
    ...FLAGS,
  }));
  const vocab = new Map([...added.map(({ content }) => content), ...LETTERS].map((content, id) => [content, id]));
  const words = [...LETTERS];
  const merges = [];
  while (vocab.size < entries) {
    const word = words[Math.floor(random.next() ** 2 * words.length)] + random.pick(LETTERS);
    if (vocab.has(word) || word.length > 12) continue;
    vocab.set(word, vocab.size);
    words.push(word);
    const splits = Array.from({ length: word.length - 1 }, (_, index) => [
      word.slice(0, index + 1),
      word.slice(index + 1),
    ]);
    merges.push(...splits.filter((parts) => parts.every((part) => vocab.has(part))));
  }
  const step = merges.length / Math.min(mergeCount, merges.length);
  const kept = Array.from(
    { length: Math.min(mergeCount, merges.length) },
    (_, index) => merges[Math.floor(index * step)],
  );
  const tokenizer = {
    version: '1.0',
    added_tokens: added,
    model: { type: 'BPE', vocab: Object.fromEntries(vocab), merges: kept },
  };
  const config = {
    added_tokens_decoder: Object.fromEntries(added.map(({ id, ...token }) => [id, token])),
    eos_token: '<eos>',
    pad_token: '<pad>',
    tokenizer_class: 'PreTrainedTokenizerFast',
  };
  spoil(tokenizer, config);
  fs.mkdirSync(directory, { recursive: true });
  fs.writeFileSync(path.join(directory, 'tokenizer.json'), JSON.stringify(tokenizer, null, 2));
  fs.writeFileSync(path.join(directory, 'tokenizer_config.json'), JSON.stringify(config, null, 2));
  return directory;
}
