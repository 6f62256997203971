// The sections of tokenizer.json and the steps of the tokenizers library: what reading, hovers and `diff` know of them.
import { booleanOf, get, isSet, itemsOf, membersOf, stringOf, type JsonNode } from '../syntax/json/nodes';

export interface StepField {
  type: 'boolean' | 'string' | 'integer' | 'number' | 'table' | 'pattern' | 'steps';
  /** The library refuses the step without it. */
  required?: boolean;
  /** The value that a missing field has. Without this: null, false or empty. */
  usual?: unknown;
  /** It changes neither IDs nor decoded text. */
  isInert?: boolean;
  /** Markdown. */
  doc?: string;
}

export interface Step {
  fields: Record<string, StepField>;
  /** What a normalizer certainly does to a text. */
  normalize?: (text: string, step: JsonNode) => string;
  /** How a pre-tokenizer splits, in the terms of classes.json. Without this: its name. */
  splitting?: (step: JsonNode) => string[];
  /** Brings the form that an older release saved up to date. */
  modernize?: (fields: Record<string, unknown>) => Record<string, unknown>;
}

export interface PipelineSection {
  /** Markdown. */
  doc: string;
  steps?: Record<string, Step>;
}

const needed = (type: StepField['type'], doc?: string): StepField => ({ type, required: true, doc });
const sequence = (key: string): Step => ({ fields: { [key]: needed('steps') } });
const unicode = (form: string): Step => ({ fields: {}, normalize: (text) => text.normalize(form) });
const INERT: StepField = { type: 'boolean', isInert: true };

const BYTE_LEVEL: Step = {
  fields: { add_prefix_space: needed('boolean'), trim_offsets: INERT, use_regex: { type: 'boolean', usual: true } },
  splitting: (step) => (booleanOf(get(step, 'use_regex')) === false ? ['ByteLevel'] : ['ByteLevel', 'GPT-2 words']),
};

const METASPACE: Step = {
  fields: {
    replacement: needed('string'),
    prepend_scheme: { type: 'string', usual: 'always' },
    split: { type: 'boolean', usual: true },
    str_rep: { type: 'string', isInert: true },
  },
  modernize: ({ add_prefix_space: prefixes, ...fields }) => ({
    ...fields,
    prepend_scheme: fields.prepend_scheme ?? (prefixes === false ? 'never' : 'always'),
  }),
};

const VOCAB = needed('table', 'The base vocabulary. Added tokens are numbered from the count of its entries.');
const UNKNOWN = needed(
  'string',
  'Stands for text that the vocabulary cannot spell. It must be in the vocabulary itself.',
);
const BYTE_FALLBACK: StepField = {
  type: 'boolean',
  doc: 'Whether unknown characters are spelt with the `<0xNN>` tokens.',
};

/** By top-level key, in the order in which the library saves them. */
export const SECTIONS: Record<string, PipelineSection> = {
  version: { doc: 'The format\'s version. It must be `"1.0"`.' },
  truncation: {
    doc: 'Saved truncation. The tokenizers library applies it to every text; transformers only on request.',
  },
  padding: { doc: 'Saved padding. The tokenizers library applies it to every text; transformers only on request.' },
  added_tokens: {
    doc: 'Tokens that are matched whole before the model splits the text. Those not in the vocabulary are numbered in the order of this list.',
  },
  normalizer: {
    doc: 'Changes the text before it is split.',
    steps: {
      Sequence: sequence('normalizers'),
      NFC: unicode('NFC'),
      NFD: unicode('NFD'),
      NFKC: unicode('NFKC'),
      NFKD: unicode('NFKD'),
      Lowercase: { fields: {}, normalize: (text) => text.toLowerCase() },
      BertNormalizer: {
        // Null leaves accents to `lowercase`, so it is not the same as false.
        fields: { lowercase: needed('boolean'), strip_accents: { type: 'boolean', usual: null } },
        normalize: (text, step) => (booleanOf(get(step, 'lowercase')) ? text.toLowerCase() : text),
      },
      Prepend: {
        fields: { prepend: needed('string') },
        normalize: (text, step) => (stringOf(get(step, 'prepend')) ?? '') + text,
      },
      Replace: {
        fields: { pattern: needed('pattern'), content: needed('string') },
        normalize(text, step) {
          const replaced = stringOf(get(get(step, 'pattern'), 'String'));
          return replaced ? text.split(replaced).join(stringOf(get(step, 'content')) ?? '') : text;
        },
      },
    },
  },
  pre_tokenizer: {
    doc: 'Cuts the text into words, which the model then splits.',
    steps: {
      Sequence: sequence('pretokenizers'),
      ByteLevel: BYTE_LEVEL,
      Metaspace: METASPACE,
      Split: {
        fields: { pattern: needed('pattern') },
        splitting: (step) => membersOf(get(step, 'pattern')).map(({ value }) => stringOf(value) ?? ''),
      },
    },
  },
  post_processor: {
    doc: 'Puts tokens such as BOS around an encoded text, under the IDs written here.',
    steps: { Sequence: sequence('processors'), ByteLevel: BYTE_LEVEL },
  },
  decoder: {
    doc: 'Turns tokens back into text.',
    steps: {
      Sequence: sequence('decoders'),
      ByteLevel: { fields: { add_prefix_space: INERT, trim_offsets: INERT, use_regex: INERT } },
      Metaspace: METASPACE,
    },
  },
  model: {
    doc: 'The algorithm and its vocabulary.',
    steps: {
      BPE: {
        fields: {
          vocab: VOCAB,
          merges: needed(
            'table',
            'The pairs that BPE joins, the first one first. Both parts and the result must be in the vocabulary.',
          ),
          unk_token: { ...UNKNOWN, required: false },
          byte_fallback: BYTE_FALLBACK,
          ignore_merges: {
            type: 'boolean',
            doc: 'Whether a word that is in the vocabulary is taken whole, without merging.',
          },
        },
      },
      WordPiece: {
        fields: {
          vocab: VOCAB,
          unk_token: UNKNOWN,
          continuing_subword_prefix: needed('string'),
          max_input_chars_per_word: needed('integer'),
        },
      },
      WordLevel: { fields: { vocab: VOCAB, unk_token: UNKNOWN } },
      Unigram: { fields: { vocab: VOCAB, unk_id: { type: 'integer' }, byte_fallback: BYTE_FALLBACK } },
    },
  },
};

export const typeOf = (step: JsonNode | undefined): string | undefined => stringOf(get(step, 'type'));

export function stepNamed(section: string, type: unknown): Step | undefined {
  const steps = SECTIONS[section]?.steps ?? {};
  return typeof type === 'string' && Object.hasOwn(steps, type) ? steps[type] : undefined;
}

/** The steps of a section of tokenizer.json, with sequences laid flat. */
export function stepsOf(root: JsonNode | undefined, section: string): JsonNode[] {
  const [listKey = ''] = Object.keys(stepNamed(section, 'Sequence')?.fields ?? {});
  const flatten = (node: JsonNode | undefined): JsonNode[] =>
    typeOf(node) === 'Sequence' ? itemsOf(get(node, listKey)).flatMap(flatten) : [node].filter(isSet);
  return flatten(get(root, section));
}

/** One spelling for the forms of a step that different releases save: fields that say nothing are left out. */
export function canonicalStep(section: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => canonicalStep(section, item));
  if (typeof value !== 'object' || value === null) return value;
  const written = value as Record<string, unknown>;
  const step = stepNamed(section, written.type);
  const fields = Object.entries(step?.modernize?.(written) ?? written).filter(
    ([key, field]) => !saysNothing(step?.fields[key], field),
  );
  return Object.fromEntries(
    fields.sort(([a], [b]) => a.localeCompare(b)).map(([key, field]) => [key, canonicalStep(section, field)]),
  );
}

export function saysNothing(field: StepField | undefined, value: unknown): boolean {
  if (field?.isInert) return true;
  return field && 'usual' in field ? value === field.usual : value === null || value === false || value === '';
}
