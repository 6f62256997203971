import { count, grouped } from '../../text/wording';
import type { Rule } from '../rule';

export const nothingTrained: Rule = {
  name: 'nothing-trained',
  severity: 'error',
  when: 'No token of a row gets a loss. If the cut comes before the reply, TRL drops the row without a word, and it is a warning. If only replies are trained and the row has none, TRL raises.',
  checkRow({
    examples,
    trainer: {
      settings: { maxLength = Infinity },
    },
  }) {
    if (examples.some(({ lacksReply }) => lacksReply))
      return {
        fact: 'The row has no reply to train on, so the trainer raises.',
        remedy: 'Add a message of the role "assistant", or remove the row.',
        explainsRest: true,
      };

    const starts = examples.map(({ mask }) => mask.indexOf(true));
    const dropped = { severity: 'warning', explainsRest: true } as const;
    if (starts.includes(-1))
      return {
        ...dropped,
        fact: 'No token follows the prompt, so the trainer drops the row without a word.',
        remedy: 'Fill the completion in, or remove the row.',
      };
    const start = starts.find((index) => index >= maxLength);
    if (start === undefined) return undefined;
    return {
      ...dropped,
      cause: 'cut',
      isCut: true,
      fact: `The reply starts after ${count(start, 'token')}, past the cut at ${grouped(maxLength)}, so the trainer drops the row without a word.`,
      remedy: 'Raise the length, or shorten the question.',
    };
  },
};
