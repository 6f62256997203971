import { Tokenizer } from 'tokenizers';
import { expect, test } from 'vitest';
import { check } from '../../server/src/engine/check';
import { loadsOf } from '../../server/src/loaders/loads';
import { TOKENIZER } from '../support/fixtures.mjs';
import { folderOf } from '../support/harness.mjs';
import { randomTokenizerJson } from '../support/random-folders.mjs';
import { seeds } from '../support/random.mjs';

function realIds(text) {
  try {
    const tokenizer = Tokenizer.fromString(text);
    return (content) => tokenizer.tokenToId(content) ?? undefined;
  } catch {
    return undefined;
  }
}

test('the Rust library gives random tokenizer.json files the IDs and the verdict that we do', () => {
  const verdicts = seeds(1500).map((seed) => {
    const text = randomTokenizerJson(seed);
    const folder = folderOf({ [TOKENIZER]: text }, { targets: ['tokenizers'] });
    const load = loadsOf(folder).of('tokenizers');
    const [verdict, idOf] = [load.verdict, realIds(text)];
    expect(verdict, `seed ${seed}`).toBe(idOf ? 'loads' : 'raises');
    const hasError = check(folder).some(({ severity }) => severity === 'error');
    const entries = idOf ? (JSON.parse(text).added_tokens ?? []).filter(({ content }) => content) : [];
    expect(
      entries.map(({ content }) => load.added.idOf(content)),
      `seed ${seed}`,
    ).toEqual(entries.map(({ content }) => idOf(content)));
    if (!idOf || entries.some(({ id, content }) => idOf(content) !== id)) expect(hasError, `seed ${seed}`).toBe(true);
    return verdict;
  });
  expect(new Set(verdicts)).toEqual(new Set(['loads', 'raises']));
});
