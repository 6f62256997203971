import { expect, test } from 'vitest';
import { TOKENIZER_CONFIG, writeFolder } from '../support/fixtures.mjs';
import { textsOf } from '../support/harness.mjs';
import { mayVanish, randomEdits } from '../support/random-edits.mjs';
import { seeds } from '../support/random.mjs';
import { judge, VERSIONS } from './judge.mjs';

const steps = seeds(400).flatMap((seed) => randomEdits(seed).map((step) => ({ ...step, seed })));
const jobs = steps
  .flatMap(({ before, after }) => [before, after])
  .map((folder) => ({ folder: writeFolder(textsOf(folder)) }));

test.concurrent.each(VERSIONS)(
  'after each random edit, %s loads the folder and no other token has moved',
  async (version) => {
    const results = await judge(version, jobs);
    const loaded = steps
      .map((step, index) => ({ ...step, old: results[2 * index], now: results[2 * index + 1] }))
      // With no config, version 4 guesses the class from the folder's path, which is random here.
      .filter(({ old, before }) => !old.raises && (version === 'v5' || before.names.includes(TOKENIZER_CONFIG)));
    expect(loaded.length).toBeGreaterThan(steps.length / 2);
    for (const { seed, request, old, now } of loaded) {
      const context = `seed ${seed}: ${JSON.stringify(request)}`;
      expect(now.raises, context).toBeUndefined();
      const [was, is] = [old, now].map(({ ids }) => new Map(Object.entries(ids)));
      expect(
        [...was].filter(([content, id]) => is.get(content) !== id && !mayVanish(request, content)),
        context,
      ).toEqual([]);
      if (request.kind === 'rename') expect(is.get(request.name), context).toBe(was.get(request.token));
      if (request.kind === 'set-role') expect(now.roles[`${request.role}_token`], context).toBe(request.token);
      if (request.kind === 'add')
        expect(
          request.tokens.filter((content) => !Object.hasOwn(now.flags, content)),
          context,
        ).toEqual([]);
      // The last appended token is taken out, and leaves no placeholder.
      else expect(request.kind === 'remove' ? [was.size, was.size - 1] : [was.size], context).toContain(is.size);
    }
  },
);
