import { lostIn } from '../../analysis/dataset/lost';
import { isReply, type Said } from '../../analysis/dataset/said';
import type { Turn } from '../../analysis/dataset/shapes';
import { type TextRecord } from '../../analysis/dataset/trainer';
import { Str } from '../../syntax/jinja/runtime/str';
import { Dict, type Value } from '../../syntax/jinja/runtime/values';
import { quote, shorten } from '../../text/wording';
import type { Flaw, Rule } from '../rule';
import { FOR_OTHER_TRAINERS } from './wording';

export const rowTextLost: Rule = {
  name: 'row-text-lost',
  severity: 'warning',
  when: 'A message, a tool call or the reasoning of the last reply never reaches the text. Or a part, or a column such as `history` or `system`, holds text of the chat and is not read; or a reply with `weight: 0` is trained all the same. It is info for the reasoning of earlier turns, which many templates drop on purpose.',
  harm: ['loses text', 'lose text'],
  checkRecord(record) {
    const flaws = record.examples.flatMap((example) =>
      lostIn(record, example).map((said) => flawOf(said, example.source.turns ?? [])),
    );
    flaws.push(...unreadColumns(record), ...unheededWeights(record));
    return flaws.find(({ severity }) => severity !== 'info') ?? flaws[0];
  },
};

function firstText(value: Value | undefined): string {
  if (value instanceof Str) return value.text.trim();
  if (value instanceof Dict) return firstText(value.field('content') ?? value.field('value'));
  return Array.isArray(value) ? firstText(value[0]) : '';
}

const unreadColumns = ({ fields, examples }: TextRecord): Flaw[] =>
  ['history', 'system'].flatMap((column) => {
    const said = firstText(fields.field(column));
    if (
      examples.every(({ text, source }) => text.includes(said) || source.turns?.some(({ path }) => path[0] === column))
    )
      return [];
    return {
      cause: column,
      path: [column],
      fact: `TRL does not read the column "${column}", so the model never sees ${quote(shorten(said, 30))}.`,
      remedy: `Write the whole chat as "messages". ${FOR_OTHER_TRAINERS}`,
    };
  });

const unheededWeights = ({ examples }: TextRecord): Flaw[] =>
  examples
    .flatMap(({ source }) => source.turns?.slice(source.promptTurns) ?? [])
    .filter((turn) => isReply(turn) && [0n, 0].some((zero) => turn.message.field('weight') === zero))
    .map(({ path }) => ({
      cause: 'weight',
      path: [...path, 'weight'],
      fact: 'TRL does not read "weight", so this reply is trained though its weight is 0.',
      remedy: `Put all that is not to be trained into "prompt", and the rest into "completion". ${FOR_OTHER_TRAINERS}`,
    }));

function flawOf({ kind, turn, text, path }: Said, turns: Turn[]): Flaw {
  const lead = 'The chat template leaves out';
  if (kind === 'call')
    return {
      cause: kind,
      path,
      fact: `${lead} the call of ${quote(text)}, so the model does not learn to make it.`,
      remedy: 'Use a template that prints tool calls.',
    };
  if (kind === 'part')
    return {
      cause: kind,
      path,
      fact: `The text ${quote(shorten(text, 30))} stands in a part without the key "text", so the template prints an empty turn.`,
      remedy: 'Write each part as {"type": "text", "text": …}, or the content as one text.',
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
