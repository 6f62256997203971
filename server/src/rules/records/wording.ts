import { type Example, type Labelled } from '../../analysis/dataset/example';
import { type TrainingRun } from '../../analysis/dataset/training-run';
import { quote } from '../../text/wording';
import { type Flaw } from '../rule';

export const FOR_OTHER_TRAINERS =
  'If another trainer than TRL reads these rows, check the token IDs that it saves: with "tokenized_path" in LLaMA-Factory, "axolotl preprocess", or train_dataset.save_to_disk().';

const QUOTED_TOKENS = 14;

/** The decoded text from an index on, for a message. */
export const quoteFrom = (
  { signs }: TrainingRun,
  { ids }: Labelled,
  start: number,
  end = start + QUOTED_TOKENS,
): string =>
  quote(
    signs.decode(ids.subarray(start, Math.min(end, start + QUOTED_TOKENS))) +
      (Math.min(end, ids.length) > start + QUOTED_TOKENS ? '…' : ''),
  );

/** The same, up to an index. */
export function quoteUpTo({ signs }: TrainingRun, { ids }: Labelled, end: number): string {
  const text = signs.decode(ids.subarray(Math.max(0, end - QUOTED_TOKENS), end));
  return quote((end > QUOTED_TOKENS || text.length > 60 ? '…' : '') + [...text].slice(-60).join(''));
}

/** The first flaw among the examples that a script made. What else is wrong with their record follows from it. */
export function inScripts(examples: Example[], find: (example: Example) => Flaw | undefined): Flaw | undefined {
  for (const example of examples) {
    const flaw = example.madeBy === 'script' ? find(example) : undefined;
    if (flaw) return { ...flaw, explainsRest: true };
  }
  return undefined;
}
