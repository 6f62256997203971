import type { Folder } from '../../folder/folder';
import type { Trainer } from '../../formats/facts';
import { FILE } from '../../formats/file-kinds';
import { PIECE_TYPE } from '../../formats/sentencepiece/proto';
import type { Vocabulary } from '../../formats/vocabulary';
import { type Place } from '../../text/span';
import { placeOf } from './mentions';

/** The SentencePiece model, whether or not a loader reads it. */
export function piecesIn(folder: Folder): { vocabulary: Vocabulary; trainer: Trainer } | undefined {
  const { vocabulary, trainer } = folder.facts('sentencePiece') ?? {};
  return vocabulary && trainer && { vocabulary, trainer };
}

/** Whether the folder loads from a SentencePiece model that has this as a piece which is matched whole. */
export function isWholePiece(folder: Folder, content: string): boolean {
  const model = folder.nameOf('tokenizer') ? undefined : piecesIn(folder);
  const type = model?.trainer.types[model.vocabulary.idOf(content) ?? -1];
  return type === PIECE_TYPE.control || type === PIECE_TYPE.userDefined;
}

/** An ID that tokenizer.json gives to another text than the SentencePiece model does. */
export interface PieceConflict {
  id: number;
  piece: string;
  content: string;
  /** The entry of tokenizer.json. */
  at: () => Place;
}

/** Classes such as XLM-RoBERTa's put tokens of their own before the pieces. None of them reads a `tokenizer.model`. */
function isOffset(pieces: Vocabulary, vocabulary: Vocabulary): boolean {
  const offsets = [0.4, 0.6, 0.8]
    .map((share) => Math.floor(share * pieces.entries.count))
    .map((entry) => (vocabulary.idOf(pieces.contentAt(entry)) ?? NaN) - entry);
  return pieces.file !== FILE.sentencePiece && offsets.every((offset) => offset !== 0 && offset === offsets[0]);
}

/** The first few, and how many there are. */
export function pieceConflicts(folder: Folder, most: number): { first: PieceConflict[]; total: number } {
  const tokenizer = folder.facts('tokenizer');
  const [vocabulary, model] = tokenizer?.whole ? [tokenizer.vocabulary, piecesIn(folder)] : [];
  const pieces = model?.vocabulary;
  if (!vocabulary || !pieces || isOffset(pieces, vocabulary)) return { first: [], total: 0 };

  // Converters respell some bytes, as Gemma's does the tab.
  const entries = pieces
    .entriesNotIn(vocabulary)
    .filter((entry) => model.trainer.types[entry] !== PIECE_TYPE.byte && vocabulary.hasId(entry));
  const first = entries.slice(0, most).map((id) => {
    const entry = vocabulary.entryWithId(id);
    return {
      id,
      piece: pieces.contentAt(id),
      content: vocabulary.contentAt(entry),
      at: () => placeOf(vocabulary.declarationAt(entry)),
    };
  });
  return { first, total: entries.length };
}
