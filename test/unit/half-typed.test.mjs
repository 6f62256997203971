import { expect, test } from 'vitest';
import { Refusal } from '../../server/src/edits/plan';
import { check } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import { refactorsAt } from '../../server/src/features/actions';
import { completions } from '../../server/src/features/completion';
import { hover } from '../../server/src/features/hover';
import { idMap } from '../../server/src/features/id-map';
import { inlayHints } from '../../server/src/features/inlay-hints';
import { references } from '../../server/src/features/navigation';
import { folds, outline } from '../../server/src/features/outline';
import { randomKeystroke } from '../support/damaged-json.mjs';
import { chatFolder, textOf } from '../support/fixtures.mjs';
import { folderOf } from '../support/harness.mjs';
import { randomFolder } from '../support/random-folders.mjs';
import { randomSource, seeds } from '../support/random.mjs';

function attempt(folder, plan) {
  try {
    vet(folder, plan, false);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

test('no rule, fix or feature throws on faulty and half-typed folders', () => {
  for (const seed of seeds(300)) {
    const random = randomSource(seed);
    const files = seed % 2 ? randomFolder(seed) : chatFolder();
    const name = random.pick(Object.keys(files).filter((candidate) => !candidate.endsWith('.model')));
    if (!name) continue;
    const { text, splice } = randomKeystroke(random, textOf(files[name]));
    const folder = folderOf(seed % 4 === 1 ? files : { ...files, [name]: text });
    const use = () => {
      const findings = check(folder);
      expect(findings.filter(({ rule }) => rule === 'internal-error')).toEqual([]);
      for (const { plan } of [...findings.flatMap(({ fixes }) => fixes), ...refactorsAt(folder, name, splice.start)])
        attempt(folder, plan);
      for (const feature of [hover, completions, references, outline, folds, idMap])
        feature(folder, name, splice.start);
      inlayHints(folder, name, { start: 0, end: 1e6 });
    };
    expect(use, `seed ${seed}`).not.toThrow();
  }
});
