import { type Example, firstTrainedIn } from '../../analysis/dataset/example';
import { type TrainingRun } from '../../analysis/dataset/training-run';
import { count, quote } from '../../text/wording';
import { type Flaw, type Rule } from '../rule';
import { quoteFrom, quoteUpTo } from './wording';

export const nothingTrained: Rule = {
  name: 'nothing-trained',
  severity: 'error',
  when: 'No token of a row gets a loss. If the cut comes before the reply, TRL drops the row without a word, and it is a warning, as it is where every label is -100. If only replies are trained and the row has none, TRL raises.',
  quiet: 'The rows are blocks of one long stream.',
  harm: ['trains nothing', 'train nothing'],
  checkRecord: ({ examples }) =>
    examples.some(({ lacksReply }) => lacksReply)
      ? {
          fact: 'The row has no reply to train on, so the trainer raises.',
          remedy: 'Add a message of the role "assistant", or remove the row.',
          explainsRest: true,
        }
      : undefined,
  checkExamples(examples, run) {
    const sides = examples[0].side ? examples.map((example) => [example]) : [examples];
    const [bare] = sides.find((side) => side.every(({ survey }) => survey.trained === 0)) ?? [];
    const flaw = bare ? untrained(bare, run) : cutBeforeReply(examples, run);
    return flaw && { ...flaw, severity: 'warning', explainsRest: true };
  },
};

function untrained(example: Example, run: TrainingRun): Flaw | undefined {
  if (example.madeBy === 'trl')
    return {
      fact: 'No token follows the prompt, so the trainer drops the row without a word.',
      remedy: 'Fill the completion in, or remove the row.',
    };
  const { signs, habits } = run;
  if (habits?.areBlocks && habits.trainsAny) return undefined;
  const reply = example.replies().find(({ first, last }) => first < last);
  if (!reply && example.ids.length >= (habits?.cutAt ?? Infinity) && habits?.trainsAny)
    return {
      cause: 'cut',
      fact: `Every label is -100, since the row ends after ${count(example.ids.length, 'token')}, at ${quoteUpTo(run, example, example.ids.length)}, before its reply.`,
      remedy: 'Raise the max_length that your script truncates to, or filter such rows out.',
    };
  const marker =
    signs.header === undefined ? 'the text that opens a reply' : `${quote(signs.header)} as it is tokenized in a chat`;
  return {
    fact: `Every label is -100, so nothing is learnt from ${quoteFrom(run, example, reply?.first ?? 0)}.`,
    remedy: `The line that looks for the start of the reply, such as response_template or response_part, probably finds none: make it look for ${marker}.`,
  };
}

function cutBeforeReply(examples: Example[], { cut }: TrainingRun): Flaw | undefined {
  const start = examples
    .filter(({ ids }) => ids.length > cut.at)
    .map((example) => firstTrainedIn(example))
    .find((index) => index >= cut.at);
  if (start === undefined) return undefined;
  return {
    cause: 'cut',
    isCut: true,
    fact: `The reply starts after ${count(start, 'token')}, past ${cut.name}, so ${examples[0]?.madeBy === 'trl' ? 'the trainer drops the row without a word' : 'nothing is learnt from the row'}.`,
    remedy: 'Raise the length, or shorten the question.',
  };
}
