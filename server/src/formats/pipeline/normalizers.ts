import { booleanOf, get, stringOf } from '../../syntax/json/nodes';
import { needed, nullable, REPLACE_FIELDS, sequence, step, type Step } from './step';

const unicode = (form: string, doc: string): Step => step(doc, {}, { normalize: (text) => text.normalize(form) });

export const NORMALIZERS: Record<string, Step> = {
  Sequence: sequence('normalizers'),
  NFC: unicode('NFC', 'Joins a letter and its accents into one character, where Unicode has one.'),
  NFD: unicode('NFD', 'Takes accented letters apart into the letter and its accents.'),
  NFKC: unicode('NFKC', 'As NFC, and gives lookalikes their plain form: `ﬁ` becomes `fi`.'),
  NFKD: unicode('NFKD', 'As NFD, and gives lookalikes their plain form: `ﬁ` becomes `fi`.'),
  Lowercase: step('Makes all letters small.', {}, { normalize: (text) => text.toLowerCase() }),
  StripAccents: step('Drops accents that stand apart, so it belongs after NFD or NFKD.'),
  Nmt: step('Drops control characters, and turns unusual white space into spaces.'),
  ByteLevel: step('Spells each byte of the text as one visible character.'),
  BertNormalizer: step(
    "BERT's cleaning of a text.",
    {
      clean_text: needed(
        'boolean',
        'Whether control characters are dropped, and all white space becomes spaces.',
        true,
      ),
      handle_chinese_chars: needed('boolean', 'Whether each Chinese character becomes a word of its own.', true),
      strip_accents: {
        ...nullable('boolean', 'Whether accents are dropped. With `null`, they are if `lowercase` is on.'),
        usual: null,
      },
      lowercase: needed('boolean', 'Whether all letters are made small.'),
    },
    { normalize: (text, node) => (booleanOf(get(node, 'lowercase')) ? text.toLowerCase() : text) },
  ),
  Strip: step('Takes white space off the ends of the text.', {
    strip_left: needed('boolean', 'Whether at its start.', false),
    strip_right: needed('boolean', 'Whether at its end.', false),
  }),
  Prepend: step(
    'Puts a text before each stretch between added tokens.',
    { prepend: needed('string', 'What is put there.') },
    { normalize: (text, node) => (stringOf(get(node, 'prepend')) ?? '') + text },
  ),
  Replace: step('Replaces every match of a pattern.', REPLACE_FIELDS, {
    normalize(text, node) {
      const replaced = stringOf(get(get(node, 'pattern'), 'String'));
      return replaced ? text.split(replaced).join(stringOf(get(node, 'content')) ?? '') : text;
    },
  }),
  Precompiled: step("Applies a SentencePiece model's own table of replacements.", {
    precompiled_charsmap: needed('string', 'That table, in Base64. It cannot be edited by hand.'),
  }),
};
