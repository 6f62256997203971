import type { Folder } from '../../folder/folder';
import type { Facts } from '../../formats/facts';
import { FILE } from '../../formats/file-kinds';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import type { Vocabulary } from '../../formats/vocabulary';
import { memoize } from '../../text/collections';

/** The SentencePiece model, whether or not a loader reads it. */
export const piecesIn = (folder: Folder): Facts | undefined => {
  const facts = folder.facts('sentencePiece');
  return facts?.trainer && facts;
};

/** An ID that tokenizer.json gives to another text than the SentencePiece model does. */
export interface PieceConflict {
  id: number;
  piece: string;
  content: string;
}

/** The rows of the model whose text the vocabulary does not have at that ID. */
const differingRows = memoize((pieces: Vocabulary) =>
  memoize((vocabulary: Vocabulary): number[] => {
    const symbols = pieces.rows.pool.symbolsIn(vocabulary.rows.pool);
    const rows: number[] = [];
    for (let row = 0; row < pieces.rows.count; row++)
      if (symbols[pieces.rows.first(row)] !== vocabulary.symbolOf(row)) rows.push(row);
    return rows;
  }),
);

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
  const rows = differingRows(pieces)(vocabulary).filter(
    (row) => model.trainer!.types[row] !== PIECE_TYPE.byte && vocabulary.symbolOf(row) !== undefined,
  );
  const first = rows
    .slice(0, most)
    .map((id) => ({ id, piece: pieces.contentAt(id), content: vocabulary.contentOf(id)! }));
  return { first, total: rows.length };
}
