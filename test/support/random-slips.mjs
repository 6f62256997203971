// Sound folders of many shapes, and slips of the fingers in them.
import {
  ADDED_TOKENS,
  chatFolder,
  MODEL_CONFIG,
  only,
  TOKENIZER_CONFIG,
  textOf,
  TOKENIZER,
  without,
  WORDS,
} from './fixtures.mjs';
import { v5Folder } from './other-models.mjs';

const FAMILIES = [
  (number) => `<|reserved_${number}|>`,
  (number) => `<unused${number}>`,
  (number) => `<|dummy_${String(number).padStart(2, '0')}|>`,
  (number) => `[control_${number}]`,
];
const MARKERS = ['<|endoftext|>', '<|im_start|>', '<|im_end|>', '<|pad|>'];
const OTHERS = ['<|note|>', '<|tool_call|>', '<|vision|>', '<|fim_middle|>'];

const sortedAsText = (table) => Object.fromEntries(Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1)));
const lifted = (table, lift) => Object.fromEntries(Object.entries(table).map(([name, id]) => [name, id + lift]));

const LAYOUTS = {
  'every file': (tokens) => chatFolder(tokens),
  'in the vocabulary too': (tokens) => chatFolder(tokens, { inVocabulary: true }),
  'two tables': (tokens) => without(chatFolder(tokens), ADDED_TOKENS),
  'as version 5 saves': (tokens) => {
    const files = v5Folder(chatFolder(tokens));
    return {
      ...files,
      [TOKENIZER_CONFIG]: {
        ...without(files[TOKENIZER_CONFIG], 'extra_special_tokens'),
        tokenizer_class: 'PreTrainedTokenizerFast',
      },
    };
  },
  'tokenizer.json alone': (tokens) => only(chatFolder(tokens), TOKENIZER),
  'the config alone': (tokens) => only(chatFolder(tokens), TOKENIZER_CONFIG),
  'added_tokens.json alone': (tokens, lift) => ({ [ADDED_TOKENS]: lifted(chatFolder(tokens)[ADDED_TOKENS], lift) }),
  'added_tokens.json sorted as text': (tokens, lift) => ({
    [ADDED_TOKENS]: sortedAsText(lifted(chatFolder(tokens)[ADDED_TOKENS], lift)),
  }),
};

/** Named tokens stand before, among and after a family, which counts or skips them. */
export function soundFolder(random, { layout: turn, lift = 32000 } = {}) {
  const nameOf = random.pick(FAMILIES);
  const [counts, others] = [random.chance(0.5), [...OTHERS]];
  const tokens = [...MARKERS];
  let number = random.pick([0, 1, 6]);
  for (let left = 8 + random.below(6); left > 0; left--) {
    tokens.push(nameOf(number++));
    if (others.length === 0 || !random.chance(0.15)) continue;
    tokens.push(others.pop());
    if (counts) number++;
  }
  // Folders that are asked for in turn have each layout, and some end in a named token.
  const layouts = Object.keys(LAYOUTS);
  if (turn % 3 === 0) tokens.push('<|last|>');
  const layout = turn === undefined ? random.pick(layouts) : layouts[turn % layouts.length];
  const values = LAYOUTS[layout](tokens, lift);
  if (MODEL_CONFIG in values) values[MODEL_CONFIG].vocab_size = 320;
  const files = Object.entries(values).map(([name, content]) => [name, textOf(content)]);
  return { layout, files: Object.fromEntries(files), isPlaceholder: (name) => name.startsWith(nameOf(0).slice(0, 6)) };
}

const KEYSTROKES = {
  swapped: (text, at) => text.slice(0, at) + text.charAt(at + 1) + text[at] + text.slice(at + 2),
  dropped: (text, at) => text.slice(0, at) + text.slice(at + 1),
  doubled: (text, at) => text.slice(0, at) + text[at] + text.slice(at),
  replaced: (text, at, random) =>
    text.slice(0, at) + (/\d/.test(text[at]) ? random.below(10) : random.pick([...'aeoxs'])) + text.slice(at + 1),
};

const ID = /(?<=^\s*(?:".*": |"))\d+(?=,?$|": \{$)/;
const NAME = /(?<=^\s*(?:"content": )?")[<[].{4,}?(?=",$|": \d+,?$)/;

/** The lines of the tables that hold an ID or a name, with the token that each belongs to. */
export function typedValues(files) {
  return [TOKENIZER, TOKENIZER_CONFIG, ADDED_TOKENS].flatMap((file) => {
    const lines = files[file]?.split('\n') ?? [];
    return lines.flatMap((text, line) =>
      Object.entries({ id: ID, name: NAME })
        .filter(([, pattern]) => pattern.test(text))
        .map(([field, pattern]) => ({ file, line, field, pattern, value: pattern.exec(text)[0] }))
        // Of the base vocabulary a few entries will do.
        .filter(({ field, value }) => field === 'name' || Number(value) >= WORDS.length || line % 50 === 0),
    );
  });
}

/** `files` with one keystroke wrong in a value; nothing if that changed nothing or broke the JSON. */
export function mistyped(files, { file, line, field, pattern, value }, random) {
  const typed = KEYSTROKES[random.pick(Object.keys(KEYSTROKES))](value, random.below(value.length), random);
  if (typed === value || (field === 'id' && !/^[1-9]\d*$/.test(typed))) return undefined;
  const lines = files[file].split('\n');
  return {
    typed,
    files: {
      ...files,
      [file]: lines
        .with(
          line,
          lines[line].replace(pattern, () => typed),
        )
        .join('\n'),
    },
  };
}
