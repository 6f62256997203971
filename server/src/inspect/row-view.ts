import type { TrainingRow } from '../analysis/dataset/trainer';
import { itemAt } from '../text/collections';
import type { Span } from '../text/span';
import { type Piece, piecesOf, spansOf } from './pieces';

// One training row, as the model sees it.

export type TokenFate = 'masked' | 'trained' | 'cut';

export interface SequenceView {
  /** Which side of a preference row it is. */
  side?: 'chosen' | 'rejected';
  text: string;
  /** All of them, also those past the cut. */
  pieces: Piece[];
  /** The text, in runs of one fate. The tokens that the tokenizer adds around it are spelt out. */
  stretches: { text: string; fate: TokenFate }[];
}

const fateOf = ({ isCut, isTrained }: Piece): TokenFate => (isCut ? 'cut' : isTrained ? 'trained' : 'masked');

/** They come from the text and not from the tokens, so a character that is several tokens stays readable. */
function stretchesOf(text: string, pieces: Piece[], spans: Span[]): SequenceView['stretches'] {
  const stretches: SequenceView['stretches'] = [];
  let shown = 0;
  for (const [index, piece] of pieces.entries()) {
    const { end } = itemAt(spans, index);
    const part = end === 0 && piece.kind !== 'plain' ? piece.token : text.slice(shown, Math.max(shown, end));
    const last = stretches.at(-1);
    if (last?.fate === fateOf(piece)) last.text += part;
    else stretches.push({ text: part, fate: fateOf(piece) });
    shown = Math.max(shown, end);
  }
  return stretches.filter((stretch) => stretch.text !== '');
}

export function sequencesOf({ trainer: { folder, load, settings }, examples }: TrainingRow): SequenceView[] {
  return examples.map(({ text, ids, mask, tokens, offsets }, side) => {
    const spans = spansOf(text, { offsets: offsets() });
    const pieces = piecesOf(folder, load, text, { ids, tokens: tokens() }, spans).map((piece, index) => {
      const isCut = index >= (settings.maxLength ?? Infinity);
      return { ...piece, isCut, isTrained: mask[index] && !isCut };
    });
    const stretches = stretchesOf(text, pieces, spans);
    return { side: examples.length > 1 ? (['chosen', 'rejected'] as const)[side] : undefined, text, pieces, stretches };
  });
}
