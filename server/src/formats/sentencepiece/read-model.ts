import { Entries, EntryKind } from '../../syntax/json/entries';
import { StringPool } from '../../syntax/json/string-pool';
import { fieldsIn } from '../../syntax/protobuf/fields';
import { once } from '../../text/keeping';
import type { Span } from '../../text/span';
import { decode, wordsOf } from '../../text/utf8';
import type { Facts, Trainer } from '../facts';
import { Vocabulary } from '../vocabulary';
import { BPE_MODEL, MODEL, NORMALIZER, PIECE, PIECE_TYPE, ROLE_FIELDS, TRAINER } from './proto';

type ModelFacts = Pick<Facts, 'trainer' | 'vocabulary' | 'fieldAt'>;

/** In bytes, with its score. */
const USUAL_PIECE = 15;

/** Nothing for a message that lacks the pieces or the trainer's settings. Throws `NotProtobuf`. */
export function readPieces(file: string, bytes: Uint8Array): ModelFacts | undefined {
  const whole = { start: 0, end: bytes.length };
  const entries = new Entries('scores', new StringPool(bytes.length / USUAL_PIECE));
  const view = wordsOf(bytes);
  const scores: number[] = [];
  const types: number[] = [];
  const specs = new Map<number, Span>();

  for (const field of fieldsIn(bytes, whole)) {
    if (!field.isDelimited) return undefined;
    if (field.number !== MODEL.pieces) {
      specs.set(field.number, field);
      continue;
    }

    let text: Span = { start: field.start, end: field.start };
    let score: number = 0;
    let type: number = PIECE_TYPE.normal;
    for (const inner of fieldsIn(bytes, field)) {
      if (inner.number === PIECE.text) text = inner;
      if (inner.number === PIECE.score && inner.end - inner.start === 4) score = view.getFloat32(inner.start, true);
      if (inner.number === PIECE.type) type = inner.integer ?? PIECE_TYPE.normal;
    }
    entries.push(text.start, text.end, EntryKind.Plain, entries.pool.intern(bytes, text.start, text.end), 0, 0);
    scores.push(score);
    types.push(type);
  }
  const trainerSpec = specs.get(MODEL.trainerSpec);
  if (!trainerSpec || entries.count === 0) return undefined;

  const table = fieldsIn(bytes, specs.get(MODEL.normalizerSpec) ?? { start: 0, end: 0 }).find(
    ({ number }) => number === NORMALIZER.charsmap,
  );
  const charsmap = once(() => (table && base64(bytes.subarray(table.start, table.end))) || undefined);
  const trainer = { ...readTrainer(bytes, trainerSpec), scores, types, charsmap };
  const vocabulary = new Vocabulary(file, 'sentencepiece', entries, whole, (entry) => {
    const text = { start: entries.from(entry), end: entries.next(entry) };
    return { nameAt: text, entry: text };
  });
  const fieldAt = (offset: number) => {
    const entry = vocabulary.entryAt(offset);
    return entry < 0 ? undefined : `piece ${entry}`;
  };
  return { trainer, vocabulary, fieldAt };
}

const base64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

function readTrainer(bytes: Uint8Array, spec: Span): Pick<Trainer, 'isBpe' | 'roles'> {
  const fields = new Map(fieldsIn(bytes, spec).map((field) => [field.number, field]));
  const textOf = (field: Span | undefined) => field && decode(bytes, field.start, field.end);
  const used = Object.entries(ROLE_FIELDS).filter(([, { id }]) => (fields.get(id)?.integer ?? 0) >= 0);
  return {
    isBpe: fields.get(TRAINER.modelType)?.integer === BPE_MODEL,
    roles: Object.fromEntries(used.map(([role, { piece, usual }]) => [role, textOf(fields.get(piece)) || usual])),
  };
}
