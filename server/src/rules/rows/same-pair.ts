import { count } from '../../text/wording';
import type { Rule } from '../rule';

export const samePair: Rule = {
  name: 'same-pair',
  severity: 'warning',
  when: '`chosen` and `rejected` are the same tokens, or become so by the cut.',
  checkRow({ examples: [chosen, rejected], trainer }) {
    if (!chosen || !rejected) return undefined;
    const { maxLength } = trainer.settings;
    const areSame = (length?: number) => chosen.ids.slice(0, length).join() === rejected.ids.slice(0, length).join();
    const effect = 'so the row teaches no preference';
    const same = { path: ['rejected'], explainsRest: true };
    if (areSame())
      return { ...same, fact: `"chosen" and "rejected" are the same tokens, ${effect}.`, remedy: 'Remove the row.' };
    if (maxLength === undefined || !areSame(maxLength)) return undefined;
    return {
      ...same,
      cause: 'cut',
      isCut: true,
      fact: `"chosen" and "rejected" differ only after the cut at ${count(maxLength, 'token')}, ${effect}.`,
      remedy: 'Raise the length, or shorten the row.',
    };
  },
};
