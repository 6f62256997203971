import { isTrained } from '../../analysis/dataset/example';
import { quote } from '../../text/wording';
import { type Rule } from '../rule';
import { inScripts, quoteFrom } from './wording';

export const labelsShifted: Rule = {
  name: 'labels-shifted',
  severity: 'warning',
  when: 'Most labels are the next token, or some other one, and not their own. transformers shifts the labels itself.',
  quiet: 'A few differ, as with `efficient_eos` in LLaMA-Factory.',
  harm: ['has wrong labels', 'have wrong labels'],
  checkExamples: (examples, run) =>
    inScripts(examples, (example) => {
      const { ids, labels, survey } = example;
      if (survey.mislabelled < 2 || 2 * survey.mislabelled <= survey.trained) return undefined;
      const at = labels.findIndex((label, index) => isTrained(label) && label !== ids[index]);
      const pair = `${quoteFrom(run, example, at, at + 1)} has the label ${quote(run.signs.decode(labels.subarray(at, at + 1)))}`;
      const ahead = labels.filter((label, index) => label === ids[index + 1]).length;
      return 2 * ahead >= survey.trained
        ? {
            fact: `Each label is the next token: ${pair}. transformers shifts the labels once more, so the model learns to skip a token.`,
            remedy:
              'Take out the shift, such as labels = input_ids[1:]. Only a trainer that does not shift, such as torchtune, wants them so.',
          }
        : {
            cause: 'other',
            fact: `The labels are not the row's own tokens: ${pair}. A causal model then learns to write unrelated text.`,
            remedy:
              'Where your script tokenizes the answer into labels, put it after the prompt in input_ids, and make labels a copy of those with -100 on the prompt.',
          };
    }),
};
