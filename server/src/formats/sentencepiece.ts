import { PbfReader } from 'pbf';
import { RowKind, Rows } from '../json/rows';
import { StringPool } from '../json/string-pool';
import type { Reading } from './reading';
import { Vocabulary } from './vocabulary';

// Field numbers of sentencepiece_model.proto.
const [PIECES, TRAINER_SPEC, PIECE_TEXT] = [1, 2, 1];
const LENGTH_DELIMITED = 2;
const NOWHERE = { start: 0, end: 0 };

/** A `.model` file that is something else, such as tiktoken's ranks, gives no vocabulary. */
export function readSentencePiece({ file, text: { bytes }, facts }: Reading): void {
  const rows = new Rows('scores', new StringPool());
  const reader = new PbfReader(bytes);
  let hasTrainer = false;
  const readPiece = (field: number) => {
    if (field !== PIECE_TEXT) return;
    const text = reader.readBytes();
    rows.push(0, 0, RowKind.Plain, rows.pool.intern(text, 0, text.length), 0, 0);
  };
  try {
    reader.readFields((field) => {
      if (reader.type !== LENGTH_DELIMITED) throw new RangeError('not a SentencePiece model');
      if (field === PIECES) reader.readMessage(readPiece, undefined);
      hasTrainer ||= field === TRAINER_SPEC;
    }, undefined);
  } catch {
    return;
  }
  if (!hasTrainer || rows.count === 0 || reader.pos !== bytes.length) return;
  facts.vocabulary = new Vocabulary(file, 'sentencepiece', rows, NOWHERE, () => ({ nameAt: NOWHERE, entry: NOWHERE }));
}
