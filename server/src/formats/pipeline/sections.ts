// The sections of tokenizer.json and the steps of the tokenizers library: what reading, checks, hovers and `diff` know of them.
import { get, isSet, itemsOf, stringOf, type JsonNode } from '../../syntax/json/nodes';
import { entryOf } from '../../text/collections';
import { DECODERS } from './decoders';
import { MODELS } from './models';
import { NORMALIZERS } from './normalizers';
import { POST_PROCESSORS } from './post-processors';
import { PRE_TOKENIZERS } from './pre-tokenizers';
import { choice, needed, nullable, optional, type Step, type StepField } from './step';

export interface PipelineSection {
  /** Markdown. */
  doc: string;
  /** It holds a step, named by its `type`. */
  steps?: Record<string, Step>;
  /** It holds these fields. */
  fields?: Step['fields'];
}

const side = (field: StepField): StepField => choice(field, 'Left', 'Right');

/** By top-level key, in the order in which the library saves them. */
export const SECTIONS: Record<string, PipelineSection> = {
  version: { doc: 'The format\'s version. It must be `"1.0"`.' },
  truncation: {
    doc: 'Saved truncation. The tokenizers library applies it to every text; transformers only on request.',
    fields: {
      direction: side(optional('choice', 'The end that is cut off.', 'Right')),
      max_length: needed('integer', 'The most tokens that are kept.'),
      strategy: choice(
        needed('choice', 'Which text of a pair is cut.', 'LongestFirst'),
        'LongestFirst',
        'OnlyFirst',
        'OnlySecond',
      ),
      stride: needed('integer', 'How many tokens the part that is cut off repeats.', 0),
    },
  },
  padding: {
    doc: 'Saved padding. The tokenizers library applies it to every text; transformers only on request.',
    fields: {
      strategy: needed('other', '`"BatchLongest"`, or `{"Fixed": length}`.', 'BatchLongest'),
      direction: side(needed('choice', 'The end that is padded.', 'Right')),
      pad_to_multiple_of: nullable('integer', 'The length is rounded up to a multiple of this.'),
      pad_id: needed('integer', 'The ID that is padded with. It is used as written.'),
      pad_type_id: needed('integer', 'The type ID of the padding.', 0),
      pad_token: needed('string', 'The text of the padding token.'),
    },
  },
  added_tokens: {
    doc: 'Tokens that are matched whole before the model splits the text. Those not in the vocabulary are numbered in the order of this list.',
  },
  normalizer: { doc: 'Changes the text before it is split.', steps: NORMALIZERS },
  pre_tokenizer: { doc: 'Cuts the text into words, which the model then splits.', steps: PRE_TOKENIZERS },
  post_processor: {
    doc: 'Puts tokens such as BOS around an encoded text, under the IDs written here.',
    steps: POST_PROCESSORS,
  },
  decoder: { doc: 'Turns tokens back into text.', steps: DECODERS },
  model: { doc: 'The algorithm and its vocabulary.', steps: MODELS },
};

export const stepType = (node: JsonNode | undefined): string | undefined => stringOf(get(node, 'type'));

export const stepNamed = (section: string, type: unknown): Step | undefined =>
  typeof type === 'string' ? entryOf(entryOf(SECTIONS, section)?.steps ?? {}, type) : undefined;

/** The fields that an object of a section may have. */
export const fieldsFor = (section: string, node: JsonNode | undefined): Step['fields'] | undefined =>
  entryOf(SECTIONS, section)?.fields ?? stepNamed(section, stepType(node))?.fields;

/** The key under which a section's sequence lists its steps. */
export const sequenceKey = (section: string): string =>
  Object.keys(stepNamed(section, 'Sequence')?.fields ?? {})[0] ?? '';

/** The steps of a section of tokenizer.json, with sequences laid flat. */
export function stepsOf(root: JsonNode | undefined, section: string): JsonNode[] {
  const flatten = (node: JsonNode | undefined): JsonNode[] =>
    stepType(node) === 'Sequence' ? itemsOf(get(node, sequenceKey(section))).flatMap(flatten) : [node].filter(isSet);
  return flatten(get(root, section));
}

export type PlainStep = Record<string, unknown>;

/** The same for a section as plain values, in one spelling for the forms that different releases save. */
export function canonicalSteps(section: string, value: unknown): PlainStep[] {
  if (typeof value !== 'object' || value === null) return [];
  const written = value as PlainStep;
  const inner = written.type === 'Sequence' ? written[sequenceKey(section)] : undefined;
  if (Array.isArray(inner)) return inner.flatMap((item) => canonicalSteps(section, item));
  const known = stepNamed(section, written.type);
  const fields = Object.entries(known?.modernize?.(written) ?? written).filter(
    ([key, field]) => !saysNothing(known?.fields[key], field),
  );
  // Any fixed order serves, and `localeCompare` would first load a collator.
  return [Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1)))];
}

function saysNothing(field: StepField | undefined, value: unknown): boolean {
  if (field?.isInert) return true;
  return field && 'usual' in field ? value === field.usual : value === null || value === false || value === '';
}
