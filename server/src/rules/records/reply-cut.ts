import { endingOf } from '../../analysis/dataset/endings';
import { type Example } from '../../analysis/dataset/example';
import { type TrainingRun } from '../../analysis/dataset/training-run';
import { count } from '../../text/wording';
import { type Flaw, type Rule } from '../rule';
import { quoteUpTo } from './wording';

export const replyCut: Rule = {
  name: 'reply-cut',
  severity: 'warning',
  when: 'The cut takes the token that closes a reply, so the row teaches the model not to stop. In rows of token IDs, the cut is where the longest ones end. It is info if the cut falls between two replies, or in a `text` row.',
  quiet: 'The cut takes only what follows the last closing token.',
  harm: ['loses its end', 'lose their end'],
  checkExamples(examples, run) {
    for (const example of examples) {
      const flaw = example.ids.length > run.cut.at ? yetToBeCut(example, run) : cutAlready(example, run);
      if (flaw) return flaw;
    }
    return undefined;
  },
};

function yetToBeCut(example: Example, { cut }: TrainingRun): Flaw | undefined {
  const replies = example.replies();
  const reply = replies.find(({ last }) => last >= cut.at);
  if (!reply) return undefined;
  const lead = `The row has ${count(example.ids.length, 'token')}, and ${cut.name} takes`;
  const flaw = { path: reply.path, isCut: true, remedy: 'Raise the length, or shorten the row.' };
  if (reply.isPlainText) return { ...flaw, severity: 'info', fact: `${lead} the end of its text, with the eos token.` };
  if (reply.first < cut.at)
    return { ...flaw, fact: `${lead} the end of a reply, so it teaches the model not to stop.` };
  return reply === replies[0]
    ? { ...flaw, fact: `${lead} the whole reply, so it teaches neither to answer nor to stop.` }
    : { ...flaw, severity: 'info', fact: `${lead} its later replies, which are never trained.` };
}

function cutAlready(example: Example, run: TrainingRun): Flaw | undefined {
  const { length } = example.ids;
  if (example.madeBy === 'trl' || endingOf(example, run)?.kind !== 'cut') return undefined;
  return {
    cause: 'made',
    fact: `The example ends after ${count(length, 'token')}, inside its reply, at ${quoteUpTo(run, example, length)}, so it teaches the model not to stop.`,
    remedy: 'Raise the max_length that your script truncates to, or filter such rows out.',
  };
}
