import { INERT_BYTE_LEVEL_FIELDS, needed, sequence, step, type Step } from './step';

const ENDS = {
  cls: needed('token', 'The token before the text, as `[text, ID]`.'),
  sep: needed('token', 'The token after each text, as `[text, ID]`.'),
};

export const POST_PROCESSORS: Record<string, Step> = {
  Sequence: sequence('processors'),
  TemplateProcessing: step('Puts tokens around a text, by a pattern.', {
    single: needed(
      'other',
      'The pattern for one text: a list of `SpecialToken` entries, and `Sequence` `A` for the text.',
    ),
    pair: needed('other', 'The pattern for two texts, `A` and `B`.'),
    special_tokens: needed(
      'other',
      'The IDs that each `SpecialToken` of the patterns stands for. They are used as written.',
      {},
    ),
  }),
  BertProcessing: step('Gives `cls` text `sep`.', ENDS),
  RobertaProcessing: step('Gives `cls` text `sep`, with two `sep` between a pair.', {
    ...ENDS,
    trim_offsets: INERT_BYTE_LEVEL_FIELDS.trim_offsets,
    add_prefix_space: INERT_BYTE_LEVEL_FIELDS.add_prefix_space,
  }),
  ByteLevel: step("Adds no token. It only trims the tokens' offsets.", INERT_BYTE_LEVEL_FIELDS),
};
