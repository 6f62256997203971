import { type FileLayout } from '../../analysis/dataset/layout';
import { type Shape } from '../../analysis/dataset/shapes';
import type { SourceRecord } from '../../analysis/dataset/source-record';
import type { Obstacle } from '../../analysis/dataset/trainer';
import { type CommandNames } from '../../folder/audience';
import { LONGEST_RECORD } from '../../syntax/json/record-splitter';
import { entryOf } from '../../text/collections';
import { list, quote } from '../../text/wording';
import type { Flaw, Rule } from '../rule';
import { FOR_OTHER_TRAINERS } from './wording';

export const SHAPE_KEYS: Record<Shape, string> = {
  messages: '"messages"',
  conversations: '"conversations"',
  'prompt-completion': '"prompt" and "completion" as messages',
  'prompt-completion-text': '"prompt" and "completion" as text',
  text: '"text"',
  instruction: '"instruction" and "output"',
  preference: '"chosen" and "rejected" as messages',
  'preference-text': '"chosen" and "rejected" as text',
  tokens: '"input_ids"',
};

const KNOWN_KEYS =
  '"input_ids", "messages", "conversations", "text", "prompt" and "completion", "instruction" and "output", or "chosen" and "rejected"';

export const unreadableRow: Rule = {
  name: 'unreadable-row',
  severity: 'error',
  when: 'A row is not JSON, not UTF-8, or not of the shape that most of the first hundred rows have. Or a text or a list of messages in it is something else.',
  harm: ['cannot be read', 'cannot be read'],
  checkRecord({ obstacle, trainer: { layout, folder } }) {
    switch (obstacle?.kind) {
      case 'not-json':
        return notJson(obstacle.error);
      case 'other-shape':
        return otherShape(obstacle, layout.shape, folder.commands);
      case 'wrong-value':
        return wrongValue(obstacle, layout);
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

const LISTS_IN_CSV = 'CSV keeps a list as a text, so save the rows as JSONL.';

export const notJson = (error: string): Flaw => ({
  cause: 'json',
  fact: `The row ${error}`,
  remedy: 'Mend or remove it.',
});

export const noListOfIds = (theirs: string, ours: string, { isSpreadsheet }: FileLayout): Flaw => ({
  cause: ours,
  path: [ours],
  fact: `${quote(theirs)} is no flat list of whole numbers, so the trainer raises.`,
  remedy: isSpreadsheet
    ? LISTS_IN_CSV
    : 'If your script passes return_tensors to the tokenizer, take that out: it puts the list into another one.',
});

export function otherShape(
  { keys: names = [], shape: own }: Obstacle & { kind: 'other-shape' },
  shape: Shape | undefined,
  commands: CommandNames,
): Flaw {
  const keys = names.map(quote);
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
        fact: `The row ${has}, which is no shape that TRL knows: ${KNOWN_KEYS}.`,
        remedy: `${commands.nameColumns}. ${FOR_OTHER_TRAINERS}`,
        isOfFile: true,
      };
}

function wrongValue(
  { path, wanted }: Obstacle & { kind: 'wrong-value' },
  { isSpreadsheet, columns = {} }: FileLayout,
): Flaw {
  const key = quote(entryOf(columns, String(path[0])) ?? String(path[0]));
  const texts: Record<typeof wanted, [string, string]> = {
    text: isSpreadsheet
      ? [
          `${key} is empty, or a word such as "None" or "NA" that datasets reads as empty`,
          'Fill it in, or load the file with keep_default_na=False.',
        ]
      : [`${key} is no text`, 'Write it in quotes, or remove the row.'],
    'shared start': [
      '"chosen" and "rejected" start with no message in common that could be their prompt',
      'Add a "prompt".',
    ],
    messages: [
      `${key} is no list of messages`,
      isSpreadsheet ? LISTS_IN_CSV : 'Write it as [{"role": …, "content": …}].',
    ],
    role: [`A message in ${key} has no "role"`, 'Write each message as {"role": …, "content": …}.'],
  };
  const [fact, remedy] = texts[wanted];
  return { cause: `${wanted} ${key}`, fact: `${fact}, so the trainer raises.`, remedy, path };
}

const IN_FILE: Record<NonNullable<SourceRecord['problem']>, [string, string]> = {
  'too-long': [
    `The row is longer than ${LONGEST_RECORD / 2 ** 20} MB, and was not read.`,
    'If a line break or a bracket was lost, put it back.',
  ],
  'not-utf8': ['The row is not UTF-8, so loading the file raises.', 'Save the file as UTF-8.'],
  'extra-cell': [
    'The row has more cells than the first line has names, so loading the file raises or shifts its columns.',
    'Put a text that holds the separator in quotes.',
  ],
  'missing-comma': ['No comma stands before this row, so loading the file raises.', 'Add one.'],
  'stray-comma': ['A comma too many stands before this place, so loading the file raises.', 'Remove it.'],
  'unclosed-list': [
    'The list has no closing ], so loading the file raises.',
    'If the file was cut off, copy it again; or else add the bracket.',
  ],
};

/** What showed before the row was parsed. */
export function flawInFile(problem: NonNullable<SourceRecord['problem']>): Flaw {
  const [fact, remedy] = IN_FILE[problem];
  return { cause: problem, fact, remedy };
}
