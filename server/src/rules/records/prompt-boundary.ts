import { sharedStart } from '../../analysis/chat/turns';
import { quote, shorten } from '../../text/wording';
import type { Rule } from '../rule';

export const promptBoundary: Rule = {
  name: 'prompt-boundary',
  severity: 'warning',
  when: "The prompt's tokens are not the first tokens of the whole row. TRL masks as many tokens as the prompt has, so the start of the completion is hidden, or the model is trained on another prompt than it will get.",
  harm: ['is masked in the wrong place', 'are masked in the wrong place'],
  checkRecord({ examples }) {
    const example = examples.find(({ ids, promptIds }) => promptIds?.some((id, index) => id !== ids[index]));
    if (!example) return undefined;
    const { text, prompt = '', source: side } = example;
    const effect = 'so the mask starts in the wrong place';
    if (!text.startsWith(prompt)) {
      const same = sharedStart(prompt, text);
      return {
        cause: 'template',
        fact: `The prompt alone goes on with ${quote(shorten(prompt.slice(same), 30))} where the whole row has ${quote(shorten(text.slice(same), 30))}, ${effect}.`,
        remedy: 'Make the template print the same before a reply as in its generation prompt.',
      };
    }
    return {
      path: side.turns ? side.turns[side.promptTurns ?? 0]?.contentPath : ['prompt'],
      fact: `The prompt ends with ${quote(prompt.slice(-12).toWellFormed())}, which gets other tokens when the completion follows it, ${effect}.`,
      remedy: side.turns
        ? 'Take the white space off the start of the reply.'
        : prompt.endsWith(' ')
          ? 'Move the space to the start of the completion.'
          : 'End the prompt with a line break, or start the completion with a space.',
    };
  },
};
