import { fieldsIn } from '../../syntax/protobuf/fields';
import { type ByteSplice, splicedBytes, withValues } from '../../syntax/protobuf/writing';
import { byStart, type Edit, type Span } from '../../text/span';
import { decode } from '../../text/utf8';
import { MODEL, PAD_FIELDS, PIECE, PIECE_TYPE, ROLE_FIELDS } from './proto';

/** The model with new texts for some pieces. Each edit's span is a piece's text, and all other fields keep their bytes. */
export function withPieces(bytes: Uint8Array, edits: Edit[]): Uint8Array {
  const whole = { start: 0, end: bytes.length };
  const ordered = edits.toSorted(byStart);
  const renames = new Map(edits.map(({ start, end, text }) => [decode(bytes, start, end), text]));
  const changes: ByteSplice[] = [];

  let next = 0;
  for (const field of fieldsIn(bytes, whole)) {
    const edit = ordered[next];
    if (field.number === MODEL.trainerSpec)
      changes.push(...withValues(bytes, field, rolePieces(bytes, field, renames)));
    if (!edit || edit.start > field.end) continue;

    const values = new Map<number, string | number>([[PIECE.text, edit.text]]);
    if (edit.matchesWhole) values.set(PIECE.type, PIECE_TYPE.userDefined);
    changes.push(...withValues(bytes, field, values));
    next++;
  }
  return splicedBytes(bytes, whole, changes);
}

const NAME_FIELDS = [...Object.values(ROLE_FIELDS), PAD_FIELDS];

/** The trainer's fields that name a renamed piece. A model that left the usual names unsaid gets back to that. */
function rolePieces(bytes: Uint8Array, spec: Span, renames: Map<string, string>): Map<number, string | undefined> {
  const fields = new Map(fieldsIn(bytes, spec).map((field) => [field.number, field]));
  const saysAll = NAME_FIELDS.every(({ piece }) => fields.has(piece));
  const changed = NAME_FIELDS.flatMap(({ piece, usual }) => {
    const field = fields.get(piece);
    const name = renames.get(field ? decode(bytes, field.start, field.end) : usual);
    return name === undefined ? [] : [[piece, name === usual && !saysAll ? undefined : name] as const];
  });
  return new Map(changed);
}
