import { lostIn, type Said } from '../../analysis/dataset/said';
import type { Turn } from '../../analysis/dataset/shapes';
import { quote } from '../../text/wording';
import type { Flaw, Rule } from '../rule';

export const rowTextLost: Rule = {
  name: 'row-text-lost',
  severity: 'warning',
  when: 'A message, a tool call or the reasoning of the last reply never reaches the text. It is info for the reasoning of earlier turns, which many templates drop on purpose.',
  checkRow(row) {
    const flaws = row.examples.flatMap((example) =>
      lostIn(row, example).map((said) => flawOf(said, example.side.turns ?? [])),
    );
    return flaws.find(({ severity }) => severity !== 'info') ?? flaws[0];
  },
};

function flawOf({ kind, turn, text, path }: Said, turns: Turn[]): Flaw {
  const lead = 'The chat template leaves out';
  if (kind === 'call')
    return {
      cause: kind,
      path,
      fact: `${lead} the call of ${quote(text)}, so the model does not learn to make it.`,
      remedy: 'Use a template that prints tool calls.',
    };
  if (kind === 'text')
    return {
      cause: turn.role,
      path,
      fact: `${lead} a message of the role ${quote(turn.role)}, so the model never sees it.`,
      remedy: 'Move its text into another message, or use a template that prints it.',
    };
  return turns.slice(turns.indexOf(turn)).some(({ role }) => role === 'user')
    ? {
        cause: kind,
        severity: 'info',
        path,
        fact: `${lead} the reasoning of earlier turns, so it is not trained.`,
        remedy: 'To train it, make a row of each turn.',
      }
    : {
        cause: kind,
        path,
        fact: `${lead} the reasoning of the last reply, so the model does not learn to reason.`,
        remedy: 'Use a template that prints it, or the field that this one reads.',
      };
}
