import { type Example, isTrained, type Labelled } from '../analysis/dataset/example';
import { Signs } from '../analysis/dataset/signs';
import { type TextRecord } from '../analysis/dataset/trainer';
import { decodedText } from '../analysis/tokens/decoded-text';
import { runsIn, zip } from '../text/collections';
import type { Span } from '../text/span';
import { type Piece, piecesOf, spansOf } from './pieces';

// One training row, as the model sees it.

export type TokenFate = 'masked' | 'trained' | 'cut' | 'padding';

export interface SequenceView {
  /** Which side of a preference row it is. */
  side?: 'chosen' | 'rejected';
  /** Which of a packed record's examples it is, such as "example 2 of 5". */
  packed?: string;
  text: string;
  /** All of them, also those past the cut. */
  pieces: Piece[];
  /** The text, in runs of one fate. The tokens that the tokenizer adds around it are spelt out. */
  stretches: { text: string; fate: TokenFate }[];
}

export const fateOf = ({ isCut, isTrained, isPadding }: Piece): TokenFate =>
  isCut ? 'cut' : isTrained ? 'trained' : isPadding ? 'padding' : 'masked';

/** They come from the text and not from the tokens, so a character that is several tokens stays readable. */
function stretchesOf(text: string, pieces: Piece[], spans: Span[]): SequenceView['stretches'] {
  const stretches: SequenceView['stretches'] = [];
  let shown = 0;
  for (const [piece, { end }] of zip(pieces, spans)) {
    const part = end === 0 && piece.kind !== 'plain' ? piece.token : text.slice(shown, Math.max(shown, end));
    const last = stretches.at(-1);
    if (last?.fate === fateOf(piece)) last.text += part;
    else stretches.push({ text: part, fate: fateOf(piece) });
    shown = Math.max(shown, end);
  }
  return stretches.filter((stretch) => stretch.text !== '');
}

export const sequencesOfText = ({ trainer: { folder, load, settings }, examples }: TextRecord): SequenceView[] =>
  examples.map(({ text, ids, labels, tokens, offsets, side }) => {
    const spans = spansOf(text, { offsets: offsets() });
    const pieces = piecesOf(folder, load, text, { ids: [...ids], tokens: tokens() }, spans).map((piece, index) => {
      const isCut = index >= (settings.maxLength ?? Infinity);
      return { ...piece, isCut, isTrained: isTrained(labels[index]) && !isCut };
    });
    return { side, text, pieces, stretches: stretchesOf(text, pieces, spans) };
  });

export const sequencesOfTokens = (signs: Signs, examples: Example[], maxLength = Infinity): SequenceView[] =>
  examples.map((example, number) => {
    const { added, folder } = signs;
    const piecesIn = ({ ids, labels }: Labelled, isPadding: boolean) =>
      zip(ids, labels).map(([id, label], index): Piece => {
        const token = added.contentOf(id) ?? signs.decode([id]);
        const flags = added.tokens.get(token)?.flags;
        const isCut = !isPadding && index >= maxLength;
        const kind = !flags ? 'plain' : flags.special ? 'special' : 'added';
        return {
          id,
          token,
          text: decodedText(folder, token) ?? token,
          kind,
          isCut,
          isPadding,
          isTrained: isTrained(label) && !isCut,
        };
      });
    const pieces = [
      ...piecesIn(example.padding.before, true),
      ...piecesIn(example, false),
      ...piecesIn(example.padding.after, true),
    ];
    const stretches = runsIn(pieces, (a, b) => fateOf(a) === fateOf(b) && a.isPadding === b.isPadding).map((run) => {
      const [first] = run;
      const text =
        first.isPadding && run.length > 1 ? `${first.text} × ${run.length}` : signs.decode(run.map(({ id }) => id));
      return { text, fate: fateOf(first) };
    });
    const packed = examples.length > 1 && !example.side ? `example ${number + 1} of ${examples.length}` : undefined;
    return { side: example.side, packed, text: signs.decode(pieces.map(({ id }) => id)), pieces, stretches };
  });
