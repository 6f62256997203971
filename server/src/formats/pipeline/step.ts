import type { JsonNode } from '../../syntax/json/nodes';

export interface StepField {
  /** `token` is a `[text, ID]` pair. `other` is left to the library. */
  type:
    | 'boolean'
    | 'string'
    | 'character'
    | 'integer'
    | 'number'
    | 'choice'
    | 'pattern'
    | 'token'
    | 'steps'
    | 'table'
    | 'other';
  /** Markdown. */
  doc: string;
  choices?: string[];
  /** The library refuses the step without it. */
  required?: boolean;
  isNullable?: boolean;
  /** The value that a missing field has. Without this: null, false or empty. */
  usual?: unknown;
  /** What a fix writes for a required field that is missing. */
  common?: unknown;
  /** It changes neither IDs nor decoded text. */
  isInert?: boolean;
}

export interface Step {
  /** Markdown. */
  doc: string;
  fields: Record<string, StepField>;
  /** What a normalizer certainly does to a text. */
  normalize?: (text: string, step: JsonNode) => string;
  /** How a pre-tokenizer splits, in the terms of classes.json. Without this: its name. */
  splitting?: (step: JsonNode) => string[];
  /** Brings the form that an older release saved up to date. */
  modernize?: (fields: Record<string, unknown>) => Record<string, unknown>;
}

export const needed = (type: StepField['type'], doc: string, common?: unknown): StepField => ({
  type,
  doc,
  required: true,
  common,
});
export const optional = (type: StepField['type'], doc: string, usual?: unknown): StepField => ({
  type,
  doc,
  ...(usual !== undefined && { usual }),
});
export const nullable = (type: StepField['type'], doc: string): StepField => ({ type, doc, isNullable: true });
const inert = (field: StepField): StepField => ({ ...field, isInert: true });
export const choice = (field: StepField, ...choices: string[]): StepField => ({ ...field, choices });
export const step = (doc: string, fields: Step['fields'] = {}, more: Partial<Step> = {}): Step => ({
  doc,
  fields,
  ...more,
});
export const sequence = (key: string): Step =>
  step('Runs several steps, one after another.', { [key]: needed('steps', 'The steps, in order.') });

export const PATTERN = needed(
  'pattern',
  '`{"String": "…"}` for a plain text, or `{"Regex": "…"}` for a regular expression.',
);
export const REPLACE_FIELDS = { pattern: PATTERN, content: needed('string', 'What stands in its place.') };

export const BYTE_LEVEL_FIELDS = {
  add_prefix_space: needed(
    'boolean',
    'Whether a space is put before the text, so that its first word is split like any other.',
    false,
  ),
  trim_offsets: inert(
    needed('boolean', "Whether a token's offsets leave out its leading space. IDs do not change.", true),
  ),
  use_regex: optional('boolean', "Whether the text is first cut into words by GPT-2's pattern.", true),
};

/** After the model, none of these changes an ID or a text. */
export const INERT_BYTE_LEVEL_FIELDS = {
  add_prefix_space: inert(BYTE_LEVEL_FIELDS.add_prefix_space),
  trim_offsets: BYTE_LEVEL_FIELDS.trim_offsets,
  use_regex: inert(BYTE_LEVEL_FIELDS.use_regex),
};

export const metaspace = (doc: string): Step =>
  step(
    doc,
    {
      replacement: needed('character', 'The character that stands for a space.', '▁'),
      prepend_scheme: choice(
        optional(
          'choice',
          'Whether one is put before every stretch of text, only before the first, or never.',
          'always',
        ),
        'always',
        'first',
        'never',
      ),
      split: {
        ...optional('boolean', 'Whether the text is cut into words at that character.', true),
        isNullable: true,
      },
      str_rep: inert(nullable('string', 'A leftover of old releases. It has no effect.')),
    },
    {
      modernize: ({ add_prefix_space: prefixes, ...fields }) => ({
        ...fields,
        prepend_scheme: fields.prepend_scheme ?? (prefixes === false ? 'never' : 'always'),
      }),
    },
  );
