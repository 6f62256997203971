import type { Folder } from '../../folder/folder';
import type { Facts } from '../../formats/facts';
import { FILE } from '../../formats/file-kinds';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import type { Vocabulary } from '../../formats/vocabulary';
import { present } from '../../text/collections';

/** The SentencePiece model, whether or not a loader reads it. */
export const piecesIn = (folder: Folder): Facts | undefined => {
  const facts = folder.facts('sentencePiece');
  return facts?.trainer && facts;
};

/** Whether the folder loads from a SentencePiece model that has this as a piece which is matched whole. */
export function isWholePiece(folder: Folder, content: string): boolean {
  const { vocabulary, trainer } = (!folder.nameOf('tokenizer') && piecesIn(folder)) || {};
  const type = trainer?.types[present(vocabulary).idOf(content) ?? -1];
  return type === PIECE_TYPE.control || type === PIECE_TYPE.userDefined;
}

/** An ID that tokenizer.json gives to another text than the SentencePiece model does. */
export interface PieceConflict {
  id: number;
  piece: string;
  content: string;
}

/** Classes such as XLM-RoBERTa's put tokens of their own before the pieces. None of them reads a `tokenizer.model`. */
function isOffset(pieces: Vocabulary, vocabulary: Vocabulary): boolean {
  const offsets = [0.4, 0.6, 0.8]
    .map((share) => Math.floor(share * pieces.rows.count))
    .map((row) => (vocabulary.idOf(pieces.contentAt(row)) ?? NaN) - row);
  return pieces.file !== FILE.sentencePiece && offsets.every((offset) => offset !== 0 && offset === offsets[0]);
}

/** The first few, and how many there are. */
export function pieceConflicts(folder: Folder, most: number): { first: PieceConflict[]; total: number } {
  const tokenizer = folder.facts('tokenizer');
  const [vocabulary, model] = tokenizer?.whole ? [tokenizer.vocabulary, piecesIn(folder)] : [];
  const pieces = model?.vocabulary;
  if (!vocabulary || !pieces || isOffset(pieces, vocabulary)) return { first: [], total: 0 };

  // Converters respell some bytes, as Gemma's does the tab.
  const rows = pieces
    .rowsNotIn(vocabulary)
    .filter((row) => present(model.trainer).types[row] !== PIECE_TYPE.byte && vocabulary.hasId(row));
  const first = rows
    .slice(0, most)
    .map((id) => ({ id, piece: pieces.contentAt(id), content: present(vocabulary.contentOf(id)) }));
  return { first, total: rows.length };
}
