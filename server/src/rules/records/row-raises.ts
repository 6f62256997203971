import { isConversational, type JsonPath } from '../../analysis/dataset/shapes';
import { type Unfit } from '../../analysis/dataset/tokenized';
import type { Obstacle, TextRecord } from '../../analysis/dataset/trainer';
import { Folder } from '../../folder/folder';
import { describeFailure } from '../../phrases/results';
import { Str } from '../../syntax/jinja/runtime/str';
import { count, shorten, visible } from '../../text/wording';
import type { Flaw, Rule } from '../rule';
import { SHAPE_KEYS } from './unreadable-row';

export const rowRaises: Rule = {
  name: 'row-raises',
  severity: 'error',
  when: 'The chat template, the tokenizer or TRL raises on a row. TRL does so on a stray `prompt` beside `messages` or `text`, on `conversations` without `from` and `value`, and on `assistant_only_loss` with anything but messages, on `chat_template_kwargs` in only some rows, on a text `prompt` beside lists in a pair, and on a column of dates; such rows are still counted. With `assistant_only_loss` and a template that marks no replies, it is a warning.',
  quiet: 'We cannot tell what the template prints. The rows are then counted under "Not checked".',
  harm: ['makes the trainer raise', 'make the trainer raise'],
  checkRecord: (record) => (record.obstacle ? blocked(record, record.obstacle) : refusedByTrl(record)),
};

export const libraryRaises = (error: string): Flaw => ({
  cause: error,
  fact: `The tokenizer raises: ${visible(shorten(error, 200))}.`,
  remedy: 'Remove the row, or mend the tokenizer.',
});

function blocked({ sides }: TextRecord, obstacle: Obstacle): Flaw | undefined {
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

function refusedByTrl({ fields, sides, trainer }: TextRecord): Flaw | undefined {
  const { shape, hasSwitches, dates } = trainer.layout;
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
  if (shape === 'preference' && fields.field('prompt') instanceof Str)
    return flaw(
      '"prompt" is a text, but "chosen" and "rejected" are lists of messages, so TRL raises.',
      'Remove the column "prompt": both sides start with it.',
      ['prompt'],
    );
  const switches = fields.field('chat_template_kwargs');
  if (switches === null || (switches !== undefined) !== hasSwitches)
    return flaw(
      `${switches ? 'Most rows lack "chat_template_kwargs", so it is null in them' : '"chat_template_kwargs" is null in this row'}, and TRL raises on that.`,
      'Give every row the same keys there, or none.',
      ['chat_template_kwargs'],
    );
  if (dates !== undefined)
    return {
      ...flaw(
        `The texts in "${dates}" are dates, so datasets turns them into timestamps, and TRL raises.`,
        'Load the file with "features" that say that this column is a string.',
        [dates],
      ),
      isOfFile: true,
    };
  if (!trainer.settings.assistantOnly) return undefined;
  if (isConversational(shape) && shape !== 'conversations')
    return trainer.marked.size > 0 ? unmarked(trainer.folder) : undefined;
  return flaw(
    `TRL raises on assistant_only_loss with rows that have ${SHAPE_KEYS[shape]}.`,
    'Write them as "messages" with "role" and "content", or train without that setting.',
  );
}

const unmarked = ({ commands }: Folder): Flaw => ({
  cause: 'unmarked',
  severity: 'warning',
  isOfFile: true,
  fact: 'The chat template has no {% generation %}, so TRL raises on assistant_only_loss, unless it knows this very template and swaps in its own.',
  remedy: `Run ${commands.markReplies} on the model.`,
});

export const unfitting = ({ column, length, wanted }: Unfit): Flaw => ({
  cause: column,
  path: [column],
  fact: `"${column}" has ${count(length, 'number')} for ${count(wanted, 'token')}, so the trainer raises.`,
  remedy: 'Where your script builds it, give it one number for each token of the prompt and the reply together.',
});
