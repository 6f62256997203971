import { INERT_BYTE_LEVEL_FIELDS, metaspace, needed, REPLACE_FIELDS, sequence, step, type Step } from './step';

const CLEANUP = needed('boolean', 'Whether spaces before punctuation and in English contractions are removed.', true);

export const DECODERS: Record<string, Step> = {
  Sequence: sequence('decoders'),
  ByteLevel: step('Turns the characters that stand for bytes back into text.', INERT_BYTE_LEVEL_FIELDS),
  Metaspace: metaspace('Turns `▁` back into spaces.'),
  WordPiece: step('Joins tokens with spaces, but for those that continue a word.', {
    prefix: needed('string', 'What marks those.', '##'),
    cleanup: CLEANUP,
  }),
  BPEDecoder: step('Puts a space where a word ends.', {
    suffix: needed('string', "What marks a word's last token.", '</w>'),
  }),
  CTC: step('Drops repeats and padding, for speech models.', {
    pad_token: needed('string', 'The token that stands for no sound.', '<pad>'),
    word_delimiter_token: needed('string', 'The token between words.', '|'),
    cleanup: CLEANUP,
  }),
  Replace: step('Replaces every match of a pattern in each token.', REPLACE_FIELDS),
  ByteFallback: step('Turns `<0xNN>` tokens back into characters.'),
  Fuse: step('Joins all tokens into one text, so that the next step sees it whole.'),
  Strip: step('Takes a character off the ends of each token.', {
    content: needed('character', 'That character.'),
    start: needed('integer', 'How many are taken off the start.', 0),
    stop: needed('integer', 'How many are taken off the end.', 0),
  }),
};
