import { looksLikePlaceholder } from '../../analysis/placeholders/placeholder-names';
import { conflictsOf } from '../../analysis/tokens/conflicts';
import { type PieceConflict, pieceConflicts, piecesIn } from '../../analysis/tokens/pieces';
import { pieceEdits } from '../../edits/pieces';
import type { Plan } from '../../edits/plan';
import { unifyNames } from '../../edits/unify-names';
import type { Folder } from '../../folder/folder';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import { zip } from '../../text/collections';
import { likewise, quote } from '../../text/wording';
import type { Draft } from '../rule';

const MOST_MENDED = 10_000;

/** tokenizer.json and the SentencePiece model give IDs to different texts. */
export function pieceConflictDrafts(folder: Folder): Draft[] {
  const { first: conflicts, total } = pieceConflicts(folder, MOST_MENDED);
  const [first] = conflicts;
  // Where the JSON files disagree too, that finding's fixes reach the model.
  const model = first && piecesIn(folder);
  if (!model || conflictsOf(folder).length > 0) return [];
  const isSlot = ({ id, piece }: PieceConflict) =>
    model.trainer.types[id] !== PIECE_TYPE.normal || looksLikePlaceholder(piece, folder.configuration);
  const areRenames = total === conflicts.length && conflicts.every(isSlot);
  const plan = (): Plan => {
    const changes = conflicts.map(({ id, piece, content }) => ({ id, content: piece, newContent: content }));
    const isClaimed = ({ piece, content }: PieceConflict) =>
      looksLikePlaceholder(piece, folder.configuration) && !looksLikePlaceholder(content, folder.configuration);
    const edits = zip(pieceEdits(folder, changes), conflicts).map(([edit, conflict]) => ({
      ...edit,
      matchesWhole: isClaimed(conflict),
    }));
    return { edits, intent: { frees: conflicts.flatMap(({ piece, content }) => [piece, content]), realigns: true } };
  };

  const { file } = model.vocabulary;
  const takeFromPieces = {
    title: `Take the ${total > 1 ? 'names' : 'name'} from ${file}`,
    plan: () => unifyNames(folder, new Map(conflicts.map(({ piece, content }) => [content, piece]))),
  };
  return [
    {
      at: first.at(),
      token: first.content,
      severity: 'warning',
      message: `ID ${first.id} is ${quote(first.content)} in tokenizer.json but ${quote(first.piece)} in ${file}, which converters such as llama.cpp's read.${likewise(total - 1, 'ID')} ${areRenames ? 'Use one name in both.' : `Replace ${file} with this model's own, or delete it.`}`,
      fixes: areRenames
        ? [{ title: `Write the ${total > 1 ? 'names' : 'name'} into ${file}`, plan }, takeFromPieces]
        : [],
    },
  ];
}
