import { Tokenizer } from 'tokenizers';
import { expect, test } from 'vitest';
import { play } from '../../server/src/inspect/playground';
import { TOKENIZER_CONFIG, writeFolder } from '../support/fixtures.mjs';
import { folderOf } from '../support/harness.mjs';
import { WITHOUT_LIBRARY } from '../support/library.mjs';
import { randomSource, seeds } from '../support/random.mjs';
import { randomFolder } from '../support/random-folders.mjs';
import { judge, VERSIONS } from './judge.mjs';

const TEXTS = ['abc ab', ' a  B\n', 'a<s> b </s>c', ' <A> a<B>[SEP] <pad>é', ''];

function withRandomSettings(seed) {
  const [files, { chance, pick }] = [randomFolder(seed), randomSource(~seed)];
  for (const key of ['add_prefix_space', 'legacy', 'do_lower_case', 'add_eos_token']) {
    if (typeof files[TOKENIZER_CONFIG] === 'object' && chance(0.2))
      files[TOKENIZER_CONFIG][key] = pick([true, true, false, false, null]);
  }
  return files;
}

/** What we would hand to the library for a text, if we claim to know. */
function handedOver(files, target, text) {
  let json;
  const encode = ({ tokenizer }) => (
    (json = Buffer.concat(tokenizer.json().map((part) => Buffer.from(part))).toString()),
    { when: 'starting', error: '' }
  );
  play(folderOf(files, {}, { ...WITHOUT_LIBRARY, encode }), { text, target, addSpecialTokens: true });
  return json;
}

test.concurrent.each(VERSIONS)(
  '%s encodes awkward texts with random folders as we do, unless we say that we cannot know',
  async (version) => {
    const all = seeds(1500).map(withRandomSettings);
    const real = await judge(
      version,
      all.map((files) => ({ folder: writeFolder(files), texts: TEXTS })),
    );
    const [wrong, tally] = [[], { encoded: 0, answered: 0 }];
    for (const [seed, files] of all.entries()) {
      for (const [index, text] of TEXTS.entries()) {
        const theirs = real[seed].encoded?.[index];
        const json = Array.isArray(theirs) && ++tally.encoded && handedOver(files, version, text);
        if (!json) continue;
        tally.answered++;
        const ours = await Promise.resolve()
          .then(() => Tokenizer.fromString(json))
          .then((tokenizer) => (tokenizer.disablePadding(), tokenizer.encode(text)))
          .then((encoding) => encoding.getIds(), String);
        if (String(ours) !== String(theirs))
          wrong.push(
            `seed ${seed} ${files[TOKENIZER_CONFIG]?.tokenizer_class} ${Object.keys(files)[0]}, ${JSON.stringify(text)}: ${ours}; really: ${theirs}`,
          );
      }
    }

    expect(wrong.slice(0, 25)).toEqual([]);
    expect(tally.answered).toBeGreaterThan(tally.encoded / 2);
  },
);
