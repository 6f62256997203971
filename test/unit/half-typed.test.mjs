import { expect, test } from 'vitest';
import { Refusal } from '../../server/src/edits/plan';
import { check } from '../../server/src/engine/check';
import { vet } from '../../server/src/engine/gate';
import { refactorsAt } from '../../server/src/ide/actions';
import { completions } from '../../server/src/ide/completion';
import { hover } from '../../server/src/ide/hover';
import { inlayHints } from '../../server/src/ide/inlay-hints';
import { references } from '../../server/src/ide/navigation';
import { folds, outline } from '../../server/src/ide/outline';
import { idMap } from '../../server/src/inspect/id-map';
import { randomKeystroke } from '../support/damaged-json.mjs';
import { chatFolder, textOf } from '../support/fixtures.mjs';
import { fixesOf, folderOf } from '../support/harness.mjs';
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
      // A folder in memory has no file that cannot be opened, so that finding is a reader's crash.
      expect(findings.filter(({ rule }) => rule === 'internal-error' || rule === 'unreadable-file')).toEqual([]);
      for (const { plan } of [
        ...findings.flatMap((finding) => fixesOf(folder, finding)),
        ...refactorsAt(folder, name, splice.start),
      ])
        attempt(folder, plan);
      for (const feature of [hover, completions, references, outline, folds, idMap])
        feature(folder, name, splice.start);
      inlayHints(folder, name, { start: 0, end: 1e6 });
    };
    expect(use, `seed ${seed}`).not.toThrow();
  }
});
