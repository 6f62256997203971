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

/** The trainer's fields that name a renamed piece. */
function rolePieces(bytes: Uint8Array, spec: Span, renames: Map<string, string>): Map<number, string> {
  const fields = fieldsIn(bytes, spec);
  const changed = [...Object.values(ROLE_FIELDS), PAD_FIELDS].flatMap(({ piece, usual }) => {
    const field = fields.findLast(({ number }) => number === piece);
    const name = renames.get(field ? decode(bytes, field.start, field.end) : usual);
    return name === undefined ? [] : [[piece, name] as const];
  });
  return new Map(changed);
}
