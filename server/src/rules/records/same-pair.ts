import { type Rule } from '../rule';

export const samePair: Rule = {
  name: 'same-pair',
  severity: 'warning',
  when: '`chosen` and `rejected` are the same tokens, or become so by the cut.',
  harm: ['teaches no preference', 'teach no preference'],
  checkExamples([chosen, rejected], { cut }) {
    if (rejected?.side !== 'rejected') return undefined;
    const areSame = (length: number) =>
      Math.min(length, chosen.ids.length) === Math.min(length, rejected.ids.length) &&
      chosen.ids.every((id, index) => index >= length || id === rejected.ids[index]);
    const effect = 'so the row teaches no preference';
    const same = { path: ['rejected'], explainsRest: true };
    if (areSame(Infinity))
      return { ...same, fact: `"chosen" and "rejected" are the same tokens, ${effect}.`, remedy: 'Remove the row.' };
    if (!areSame(cut.at)) return undefined;
    return {
      ...same,
      cause: 'cut',
      isCut: true,
      fact: `"chosen" and "rejected" differ only after ${cut.name}, ${effect}.`,
      remedy: 'Raise the length, or shorten the row.',
    };
  },
};
