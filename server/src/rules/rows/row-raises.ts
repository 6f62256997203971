import { isConversational, type JsonPath } from '../../analysis/dataset/shapes';
import type { Obstacle, TrainingRow } from '../../analysis/dataset/trainer';
import { describeFailure } from '../../phrases/results';
import { Str } from '../../syntax/jinja/runtime/str';
import { shorten, visible } from '../../text/wording';
import type { Flaw, Rule } from '../rule';
import { SHAPE_KEYS } from './unreadable-row';

export const rowRaises: Rule = {
  name: 'row-raises',
  severity: 'error',
  when: 'The chat template, the tokenizer or TRL raises on a row. TRL does so on a stray `prompt` beside `messages` or `text`, on `conversations` without `from` and `value`, and on `assistant_only_loss` with anything but messages; such rows are still counted.',
  quiet: 'We cannot tell what the template prints. The rows are then counted under "Not checked".',
  checkRow: (row) => (row.obstacle ? blocked(row, row.obstacle) : refusedByTrl(row)),
};

export const libraryRaises = (error: string): Flaw => ({
  cause: error,
  fact: `The tokenizer raises: ${visible(shorten(error, 200))}.`,
  remedy: 'Run "check" on the model.',
});

function blocked({ sides }: TrainingRow, obstacle: Obstacle): Flaw | undefined {
  const flaw = (fact: string, remedy: string, path?: JsonPath): Flaw => ({ cause: fact, fact, remedy, path });
  switch (obstacle.kind) {
    case 'template': {
      const { failure } = obstacle;
      if (failure.kind === 'unknown' || failure.kind === 'stopped') return undefined;
      const odd = sides
        .flatMap(({ turns = [] }) => turns)
        .find(({ message }) => !(message.field('content') instanceof Str));
      return odd && failure.kind === 'raises'
        ? flaw(describeFailure(failure), 'Give each message a text as its "content".', odd.contentPath)
        : flaw(describeFailure(failure), 'Mend or remove the row.');
    }
    case 'arguments':
      return flaw(`${obstacle.error.slice(0, -1)}, so the trainer raises.`, 'Mend or remove it.');
    case 'library':
      return libraryRaises(obstacle.error);
    case 'no-messages':
      return flaw('A list of messages is empty, so the trainer raises.', 'Remove the row.');
    case 'no-template':
      return flaw(
        'The model has no chat template, so the trainer raises on messages.',
        'Give it one, or write the rows as "text".',
      );
    case 'no-eos':
      return flaw('The model has no eos token for the trainer to end the text with, so it raises.', 'Set one.');
    default:
      return undefined;
  }
}

function refusedByTrl({ shape, fields, sides, trainer }: TrainingRow): Flaw | undefined {
  const flaw = (fact: string, remedy: string, path?: JsonPath): Flaw => ({ cause: fact, fact, remedy, path });
  if (!shape) return undefined;
  if (['messages', 'conversations', 'text'].includes(shape) && fields.field('prompt') !== undefined)
    return flaw(
      'TRL takes a row with "prompt" for a prompt and a completion, and raises since it has no "completion".',
      'Remove the column "prompt".',
      ['prompt'],
    );
  if (shape === 'conversations' && sides[0]?.turns?.[0]?.rolePath.at(-1) === 'role')
    return flaw(
      'TRL reads "conversations" only with "from" and "value", and raises on this row.',
      'Rename the column to "messages".',
    );
  if (!trainer.settings.assistantOnly || (isConversational(shape) && shape !== 'conversations')) return undefined;
  return flaw(
    `TRL raises on assistant_only_loss with rows that have ${SHAPE_KEYS[shape]}.`,
    'Write them as "messages" with "role" and "content", or train without that setting.',
  );
}
