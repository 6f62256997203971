import { Tokenizer } from 'tokenizers';
import { expect, test } from 'vitest';
import { slotsOf } from '../../server/src/folder/slots';
import { loadsOf } from '../../server/src/loaders/loads';
import { TOKENIZER } from '../support/fixtures.mjs';
import { edited, summarize, textsOf } from '../support/harness.mjs';
import { mayVanish, randomEdits } from '../support/random-edits.mjs';
import { seeds } from '../support/random.mjs';

const isDefaultRole = (folder, content) =>
  [...loadsOf(folder).main.specials.roles.values()].some((role) => role.content === content && !role.mention);

test('after any edits the folder loads, no other token has moved, and there is no error', () => {
  const kinds = new Set();
  for (const seed of seeds(80)) {
    for (const { request, before, after } of randomEdits(seed)) {
      const context = `seed ${seed}: ${JSON.stringify(request)}`;
      kinds.add(request.kind);
      expect(
        summarize(after).filter((finding) => /^error|internal/.test(finding)),
        context,
      ).toEqual([]);
      // Renaming a class's default role writes the role out, and that stays.
      if (
        request.kind === 'rename' &&
        !isDefaultRole(before, request.token) &&
        !textsOf(before)['chat_template.jinja']?.includes(request.name)
      ) {
        expect(textsOf(edited(after, { kind: 'rename', token: request.name, name: request.token })), context).toEqual(
          textsOf(before),
        );
      }
      if (!after.names.includes(TOKENIZER)) continue;
      const [old, now] = [before, after].map((folder) => Tokenizer.fromString(folder.textOf(TOKENIZER).toString()));
      const kept = [...slotsOf(before).map(({ content }) => content), 'a', 'user'].filter(
        (content) => !mayVanish(request, content),
      );
      expect(
        kept.map((content) => now.tokenToId(content)),
        context,
      ).toEqual(kept.map((content) => old.tokenToId(content)));
      if (request.kind === 'rename') expect(now.tokenToId(request.name), context).toBe(old.tokenToId(request.token));
      if (request.kind !== 'add' && request.kind !== 'remove')
        expect(now.getVocabSize(), context).toBe(old.getVocabSize());
    }
  }
  expect(kinds.size).toBe(7);
});
