import { PbfReader } from 'pbf';
import { RowKind, Rows } from '../json/rows';
import { StringPool } from '../json/string-pool';
import type { Reading } from './reading';
import { Vocabulary } from './vocabulary';

/** What a SentencePiece model says of how it was trained. */
export interface Trainer {
  isBpe: boolean;
  roles: Record<string, string>;
}

// Field numbers of sentencepiece_model.proto.
const [PIECES, TRAINER_SPEC, PIECE_TEXT, MODEL_TYPE] = [1, 2, 1, 3];
const ROLE_FIELDS = {
  unk: { id: 40, piece: 45, usual: '<unk>' },
  bos: { id: 41, piece: 46, usual: '<s>' },
  eos: { id: 42, piece: 47, usual: '</s>' },
};
const BPE = 2;
const LENGTH_DELIMITED = 2;
const NOWHERE = { start: 0, end: 0 };

/** A `.model` file that is something else, such as tiktoken's ranks, gives no vocabulary. */
export function readSentencePiece({ file, text: { bytes }, facts }: Reading): void {
  const rows = new Rows('scores', new StringPool());
  const reader = new PbfReader(bytes);
  let trainer: Trainer | undefined;
  const readPiece = (field: number) => {
    if (field !== PIECE_TEXT) return;
    const text = reader.readBytes();
    rows.push(0, 0, RowKind.Plain, rows.pool.intern(text, 0, text.length), 0, 0);
  };
  try {
    reader.readFields((field) => {
      if (reader.type !== LENGTH_DELIMITED) throw new RangeError('not a SentencePiece model');
      if (field === PIECES) reader.readMessage(readPiece, undefined);
      else if (field === TRAINER_SPEC) trainer = readTrainer(reader);
    }, undefined);
  } catch {
    return;
  }
  if (!trainer || rows.count === 0 || reader.pos !== bytes.length) return;
  facts.trainer = trainer;
  facts.vocabulary = new Vocabulary(file, 'sentencepiece', rows, NOWHERE, () => ({ nameAt: NOWHERE, entry: NOWHERE }));
}

function readTrainer(reader: PbfReader): Trainer {
  const fields = new Map<number, number | string>();
  const roles = Object.entries(ROLE_FIELDS);
  reader.readMessage((field) => {
    if (field === MODEL_TYPE || roles.some(([, { id }]) => id === field)) fields.set(field, reader.readVarint(true));
    else if (roles.some(([, { piece }]) => piece === field)) fields.set(field, reader.readString());
  }, undefined);
  const present = roles.filter(([, { id }]) => Number(fields.get(id) ?? 0) >= 0);
  return {
    isBpe: fields.get(MODEL_TYPE) === BPE,
    roles: Object.fromEntries(present.map(([role, { piece, usual }]) => [role, String(fields.get(piece) || usual)])),
  };
}
