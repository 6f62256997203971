import { isReply, saidIn } from '../../analysis/dataset/said';
import type { Turn } from '../../analysis/dataset/shapes';
import { Str } from '../../syntax/jinja/runtime/str';
import { asText, isNumber, isTrue } from '../../syntax/jinja/runtime/values';
import type { Rule } from '../rule';

const NO_SPEECH = ['role', 'content', 'name', 'weight', 'loss', 'train'];

/** A reply may speak through a field that we do not know, or in parts that are no text. */
const isEmpty = (turn: Turn): boolean =>
  saidIn(turn).length === 0 &&
  turn.message.entries.every(
    ([key, value]) => (value instanceof Str && NO_SPEECH.includes(asText(key))) || !isTrue(value) || isNumber(value),
  );

export const emptyReply: Rule = {
  name: 'empty-reply',
  severity: 'warning',
  when: 'A reply, a completion or a text is empty, or only white space.',
  quiet: 'The reply calls a tool, or has reasoning.',
  harm: ['has an empty reply', 'have an empty reply'],
  checkRecord({ examples }) {
    const [path] = examples.flatMap(({ source: side }) => {
      if (!side.turns) return side.text.trim() === '' ? [side.path] : [];
      return side.turns
        .slice(side.promptTurns)
        .filter((turn) => isReply(turn) && isEmpty(turn))
        .map(({ contentPath }) => contentPath);
    });
    const what = path?.[0] === 'text' ? 'The text' : 'A reply';
    return (
      path && {
        path,
        fact: `${what} is empty, so the row teaches the model to say nothing.`,
        remedy: 'Fill it in, or remove the row.',
      }
    );
  },
};
