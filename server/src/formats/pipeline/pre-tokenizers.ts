import { booleanOf, get, membersOf, stringOf } from '../../syntax/json/nodes';
import {
  BYTE_LEVEL_FIELDS,
  choice,
  metaspace,
  needed,
  optional,
  PATTERN,
  sequence,
  step,
  type Step,
  type StepField,
} from './step';

const behavior = (field: StepField): StepField =>
  choice(field, 'Removed', 'Isolated', 'MergedWithPrevious', 'MergedWithNext', 'Contiguous');
const WHAT_BECOMES =
  'What becomes of a match: it is dropped, stands alone, joins the word before or after it, or joins the matches beside it.';

export const PRE_TOKENIZERS: Record<string, Step> = {
  Sequence: sequence('pretokenizers'),
  ByteLevel: step(
    'Spells each byte as one visible character, so that no text is unknown. A space becomes `Ġ`.',
    BYTE_LEVEL_FIELDS,
    {
      splitting: (node) => (booleanOf(get(node, 'use_regex')) === false ? ['ByteLevel'] : ['ByteLevel', 'GPT-2 words']),
    },
  ),
  Metaspace: metaspace('Writes `▁` for each space, as SentencePiece does.'),
  Split: step(
    'Cuts the text at every match of a pattern.',
    {
      pattern: PATTERN,
      behavior: behavior(needed('choice', WHAT_BECOMES, 'Isolated')),
      invert: needed('boolean', 'Whether the pattern matches the words, and not what lies between them.', false),
    },
    { splitting: (node) => membersOf(get(node, 'pattern')).map(({ value }) => stringOf(value) ?? '') },
  ),
  Whitespace: step('Cuts the text into words and runs of punctuation, and drops the white space.'),
  WhitespaceSplit: step('Cuts the text at white space, and drops it.'),
  BertPreTokenizer: step('Cuts the text at white space, which it drops, and around each punctuation mark.'),
  Punctuation: step('Cuts the text at punctuation.', {
    behavior: behavior(optional('choice', WHAT_BECOMES, 'Isolated')),
  }),
  Digits: step('Cuts numbers off from the text around them.', {
    individual_digits: needed('boolean', 'Whether each digit stands alone.'),
  }),
  CharDelimiterSplit: step('Cuts the text at one character, and drops it.', {
    delimiter: needed('character', 'That character.'),
  }),
  UnicodeScripts: step('Cuts the text wherever its script changes.'),
  FixedLength: step('Cuts the text into parts of one length.', {
    length: optional('integer', 'How many characters each has.', 5),
  }),
};
