import { keysOf, type Shape, shapeOf } from '../../analysis/dataset/shapes';
import type { SourceRow } from '../../analysis/dataset/source-row';
import type { Obstacle } from '../../analysis/dataset/trainer';
import { Dict, type Value } from '../../syntax/jinja/runtime/values';
import { LONGEST_ROW } from '../../syntax/json/row-splitter';
import { list, quote } from '../../text/wording';
import type { Flaw, Rule } from '../rule';

export const SHAPE_KEYS: Record<Shape, string> = {
  messages: '"messages"',
  conversations: '"conversations"',
  'prompt-completion': '"prompt" and "completion" as messages',
  'prompt-completion-text': '"prompt" and "completion" as text',
  text: '"text"',
  instruction: '"instruction" and "output"',
  preference: '"chosen" and "rejected" as messages',
  'preference-text': '"chosen" and "rejected" as text',
};

const KNOWN_KEYS =
  '"messages", "conversations", "text", "prompt" and "completion", "instruction" and "output", or "chosen" and "rejected"';

export const unreadableRow: Rule = {
  name: 'unreadable-row',
  severity: 'error',
  when: 'A row is not JSON, not UTF-8, or not of the shape that most of the first hundred rows have. Or a text or a list of messages in it is something else.',
  checkRow({ obstacle, shape }) {
    switch (obstacle?.kind) {
      case 'not-json':
        return { cause: 'json', fact: obstacle.error.replace(/^It/, 'The row'), remedy: 'Mend or remove it.' };
      case 'other-shape':
        return otherShape(obstacle.value, shape);
      case 'wrong-value':
        return wrongValue(obstacle);
      case 'half-character':
        return {
          cause: 'half',
          fact: 'The row holds half of a character, as when an emoji such as \\ud83d\\ude42 is cut in two, so the trainer raises.',
          remedy: 'Remove that half.',
        };
      default:
        return undefined;
    }
  },
};

function otherShape(value: Value, shape: Shape | undefined): Flaw {
  const keys = value instanceof Dict ? keysOf(value).map(quote) : [];
  const own = value instanceof Dict ? shapeOf(value) : undefined;
  const has = own
    ? `has ${SHAPE_KEYS[own]}`
    : keys.length
      ? `has the ${keys.length > 1 ? 'keys' : 'key'} ${list(keys, 8)}`
      : 'is no object with keys';
  return shape
    ? {
        cause: 'shape',
        fact: `The row ${has}, but the other rows have ${SHAPE_KEYS[shape]}.`,
        remedy: 'Give all rows one shape.',
      }
    : {
        cause: 'shape',
        fact: `The row ${has}, which is no shape that trainers know.`,
        remedy: `Give each row ${KNOWN_KEYS}.`,
      };
}

function wrongValue({ path, wanted }: Obstacle & { kind: 'wrong-value' }): Flaw {
  const key = quote(String(path[0]));
  const texts: Record<typeof wanted, [string, string]> = {
    text: [`${key} is no text`, 'Write it in quotes, or remove the row.'],
    messages: [`${key} is no list of messages`, 'Write it as [{"role": …, "content": …}].'],
    role: [`A message in ${key} has no "role"`, 'Write each message as {"role": …, "content": …}.'],
  };
  const [fact, remedy] = texts[wanted];
  return { cause: `${wanted} ${key}`, fact: `${fact}, so the trainer raises.`, remedy, path };
}

const IN_FILE: Record<NonNullable<SourceRow['problem']>, [string, string]> = {
  'too-long': [
    `The row is longer than ${LONGEST_ROW / 2 ** 20} MB, and was not read.`,
    'If a line break or a bracket was lost, put it back.',
  ],
  'not-utf8': ['The row is not UTF-8, so loading the file raises.', 'Save the file as UTF-8.'],
  'missing-comma': ['No comma stands before this row, so loading the file raises.', 'Add one.'],
  'stray-comma': ['A comma too many stands before this place, so loading the file raises.', 'Remove it.'],
  'unclosed-list': [
    'The list has no closing ], so loading the file raises.',
    'If the file was cut off, copy it again; or else add the bracket.',
  ],
};

/** What showed before the row was parsed. */
export function flawInFile(problem: NonNullable<SourceRow['problem']>): Flaw {
  const [fact, remedy] = IN_FILE[problem];
  return { cause: problem, fact, remedy };
}
