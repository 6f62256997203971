import { loadsOf } from '../../loaders/loads';
import { groupBy, runsIn, zip } from '../../text/collections';
import { encodeSmall } from '../pipeline/small-encoding';
import { type Example, isTrained } from './example';
import { Signs } from './signs';

// What the first examples of a file tell about the script that made all of them.

const MOST_ENCODED = 24;
const TOKENS_ENCODED = 96;
const FEWEST_JUDGED = 8;
/** Of an example's tokens. Joints that we cannot see, as between a header and its text, change fewer. */
const FOREIGN_SHARE = 0.05;

export interface Habits {
  /** An example that shows that the IDs are another tokenizer's, if most do. */
  foreign: Example | undefined;
  /** The length at which the script has cut examples off. A longer one was cut too. */
  cutAt: number;
  /** They are blocks of one long stream, so they start and end anywhere. */
  areBlocks: boolean;
  /** Most have the template's header before a reply. */
  followTemplate: boolean;
  trainsAny: boolean;
}

/** It probes. */
export function habitsOf(signs: Signs, examples: Example[]): Habits {
  const isUsual = (some: Example[], share = 0.5) => some.length > share * examples.length;
  const longest = Math.max(0, ...examples.map(({ ids }) => ids.length));
  const full = examples.filter(({ ids }) => ids.length === longest);
  const isOpen = ({ ids, survey }: Example) =>
    !survey.notable.some((index) => index >= ids.length - 3 && signs.closers.has(ids[index] ?? NaN));
  const areShorterOpen = isUsual(
    examples.filter((example) => example.ids.length < longest && isOpen(example)),
    0.1,
  );
  const isLimit = !areShorterOpen && (examples.length > 1 || longest % 32 === 0);
  const startAlike = [...groupBy(examples, ({ ids }) => ids[0]).values()].some((same) => isUsual(same));
  const tokenless = examples.filter(({ survey }) => survey.tokenless !== undefined);
  return {
    foreign: isUsual(tokenless) ? tokenless[0] : encodedOtherwise(signs, examples),
    cutAt: isLimit ? longest : Infinity,
    areBlocks: examples.length > 2 && isUsual(full, 0.8) && !startAlike,
    trainsAny: examples.some(({ survey }) => survey.trained > 0),
    followTemplate: isUsual(examples.filter((example) => example.replies().length > 0)),
  };
}

/** The runs of ordinary tokens, cut at every joint at which a script may have put two texts together. */
function ordinaryRuns(signs: Signs, { ids, labels }: Example): number[][] {
  const tokens = zip(ids.subarray(0, 8 * TOKENS_ENCODED), labels).map(([id, label]) => ({
    id,
    isAdded: signs.isAdded(id),
    isTrained: isTrained(label),
  }));
  let room = TOKENS_ENCODED;
  return runsIn(tokens, (a, b) => a.isAdded === b.isAdded && a.isTrained === b.isTrained)
    .filter(([{ isAdded }]) => !isAdded)
    .map((run) => run.map(({ id }) => id))
    .sort((a, b) => b.length - a.length)
    .map((run) => run.slice(0, Math.max(0, (room -= run.length) + run.length)))
    .filter((run) => run.length > 4);
}

/** A tokenizer gives the text of its own IDs the same IDs again. */
function encodedOtherwise(signs: Signs, examples: Example[]): Example | undefined {
  const recipe = loadsOf(signs.folder).known?.recipe();
  if (!recipe || 'unknown' in recipe || recipe.model.dropout) return undefined;
  const sample = examples.slice(0, MOST_ENCODED).map((example) => ({ example, runs: ordinaryRuns(signs, example) }));
  const texts = sample.flatMap(({ runs }) => runs.map((run) => signs.decode(run)));
  const encodings = texts.length ? (encodeSmall(signs.folder, recipe, texts) ?? []) : [];
  const judged = sample.flatMap(({ example, runs }) => {
    const kept = zip(runs, encodings.splice(0, runs.length)).flatMap(([run, { ids }]) =>
      run.slice(2, -2).map((id) => ids.includes(id)),
    );
    const lost = kept.filter((isKept) => !isKept).length;
    return kept.length < FEWEST_JUDGED ? [] : [{ example, differs: lost > 1 && lost > FOREIGN_SHARE * kept.length }];
  });
  const differing = judged.filter(({ differs }) => differs);
  return 2 * differing.length > judged.length ? differing[0]?.example : undefined;
}
