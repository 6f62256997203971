import { looksLikePlaceholder } from '../analysis/placeholders/placeholder-names';
import { placeOf } from '../analysis/tokens/mentions';
import { piecesIn } from '../analysis/tokens/pieces';
import type { Folder } from '../folder/folder';
import { PIECE_TYPE } from '../formats/sentencepiece/proto';
import { loadsOf } from '../loaders/loads';
import type { Edit } from '../text/span';
import { isDelimited } from '../text/token-shape';
import { quote } from '../text/wording';
import { Refusal } from './plan';

/** Keeps the SentencePiece model in step with tokens that change. */
export function pieceEdits(
  folder: Folder,
  changes: { content: string; id?: number; newContent?: string; newId?: number }[],
): Edit[] {
  const { vocabulary, trainer } = piecesIn(folder) ?? {};
  if (!vocabulary || !trainer) return [];
  const concerned = changes.flatMap((change) => {
    const piece = vocabulary.declarationOf(change.content);
    return piece && (change.id ?? piece.id) === piece.id ? [{ ...change, piece }] : [];
  });
  const renamed = concerned.filter(({ content, newContent = content }) => newContent !== content);
  const vacated = new Set(renamed.map(({ content }) => content));

  for (const { content, newId, piece } of concerned) {
    if ((newId ?? piece.id) !== piece.id)
      throw new Refusal(`${quote(content)} is piece ${piece.id} of ${piece.file}, and a piece cannot take another ID.`);
  }

  return renamed.map(({ content, newContent = content, piece }) => {
    const type = trainer.types[piece.id];
    const isLearnt =
      type === PIECE_TYPE.normal && !isDelimited(content) && !looksLikePlaceholder(content, folder.configuration);
    if (type === PIECE_TYPE.byte || (isLearnt && trainer.isBpe))
      throw new Refusal(
        `${quote(content)} is a piece of ${piece.file} that ordinary text is made of, so it must keep its name.`,
      );
    if (
      Object.values(trainer.roles).includes(content) &&
      loadsOf(folder).all.some(({ files }) => files.includes(piece.file))
    )
      throw new Refusal(
        `transformers builds its tokenizer from ${piece.file}, and may look ${quote(content)} up there by its name. Add the new name as a token, and set the role.`,
      );
    if (vocabulary.idOf(newContent) !== undefined && !vacated.has(newContent))
      throw new Refusal(`${quote(newContent)} is taken: it is piece ${vocabulary.idOf(newContent)} of ${piece.file}.`);
    return { ...placeOf(piece), text: newContent };
  });
}

/** The same edits, with each renamed piece matched whole in a text, as an added token is. */
export const claimingPieces = (folder: Folder, edits: Edit[]): Edit[] =>
  edits.map((edit) => (edit.file === folder.nameOf('sentencePiece') ? { ...edit, matchesWhole: true } : edit));
