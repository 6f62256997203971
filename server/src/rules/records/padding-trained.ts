import { countTrained, isTrained } from '../../analysis/dataset/example';
import { count, grouped } from '../../text/wording';
import { type Rule } from '../rule';
import { inScripts, quoteFrom } from './wording';

export const paddingTrained: Rule = {
  name: 'padding-trained',
  severity: 'warning',
  when: 'Padding has labels.',
  quiet: 'The pad token is EOS, and only the first of them has one.',
  harm: ['trains its padding', 'train their padding'],
  checkExamples: (examples, run) =>
    inScripts(examples, ({ padding, survey }) => {
      const side = [padding.after, padding.before].find(({ labels }) => labels.some(isTrained));
      if (!side) return undefined;
      const trained = countTrained(side);
      return {
        fact: `${count(trained, 'token')} of padding, ${quoteFrom(run, side, 0, 1)}, ${trained > 1 ? 'have' : 'has'} a label, beside ${grouped(survey.trained)} of the text. The loss looks better than it is, and the model learns to pad.`,
        remedy:
          'Where your script copies input_ids into labels, write -100 wherever attention_mask is 0, or leave the padding to DataCollatorForSeq2Seq.',
      };
    }),
};
