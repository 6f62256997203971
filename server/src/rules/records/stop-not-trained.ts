import { endingOf } from '../../analysis/dataset/endings';
import { quote } from '../../text/wording';
import { type Rule } from '../rule';
import { inScripts, quoteUpTo } from './wording';

export const stopNotTrained: Rule = {
  name: 'stop-not-trained',
  severity: 'warning',
  when: 'A reply is trained, and the token that closes it is missing or has the label -100.',
  quiet: 'The length limit cut it, which is `reply-cut`.',
  harm: ['does not teach to stop', 'do not teach to stop'],
  checkExamples: (examples, run) =>
    inScripts(examples, (example) => {
      const { kind, at = 0 } = endingOf(example, run) ?? {};
      const [closer] = run.signs.closers;
      if (kind === 'masked')
        return {
          cause: kind,
          fact: `The last token of ${quoteUpTo(run, example, at + 1)} has the label -100, so the model never learns to stop.`,
          remedy:
            'Mostly the pad token is EOS, and the collator masks it by its ID, as DataCollatorForLanguageModeling does. Give the tokenizer a pad token of its own, or make the labels yourself and use DataCollatorForSeq2Seq.',
        };
      if (kind !== 'missing' || closer === undefined) return undefined;
      return {
        cause: kind,
        fact: `The reply ends with ${quoteUpTo(run, example, at + 1)}, and no ${quote(run.signs.decode([closer]))} follows, so the model never learns to stop.`,
        remedy:
          'Where your script tokenizes the reply, append that token, or render the whole chat with apply_chat_template.',
      };
    }),
};
