import type { SequenceView } from '../../../server/src/protocol/data';
import { count, grouped, visible } from '../../../server/src/protocol/display';
import { ask, coalesced, kept } from './bridge';
import { div, element, span, type View } from './dom';
import { drawNote, drawPieces, withBreaks } from './playground-result';

function drawSequence({ side, packed = side, pieces, stretches }: SequenceView): HTMLElement[] {
  const trained = pieces.filter(({ isTrained }) => isTrained).length;
  const cut = pieces.filter(({ isCut }) => isCut).length;
  const padding = pieces.filter(({ isPadding }) => isPadding).length;
  const detail = [
    packed,
    `${grouped(trained)} trained, underlined in green`,
    cut > 0 && `${grouped(cut)} cut, struck through`,
    padding > 0 && `${grouped(padding)} of padding, faint`,
  ];
  return [
    element('h2', { role: 'status' }, count(pieces.length, 'token'), span('muted', detail.filter(Boolean).join(' · '))),
    element(
      'pre',
      { ariaLabel: 'The row as the model sees it' },
      ...stretches.map(({ text, fate }) => span(fate, withBreaks(text))),
    ),
    ...drawPieces(pieces),
  ];
}

/** The row that was last clicked in a data file. */
export class TrainingRecordView implements View {
  readonly root = div('output');

  outdate(isOther: boolean): void {
    if (isOther) this.root.replaceChildren();
  }

  readonly refresh = coalesced(async () => {
    const { row: record } = kept;
    const result = record && (await ask('row', { row: record }));
    if (!result) return;
    const { title, notes, sequences } = result;
    this.root.replaceChildren(
      element('h2', {}, visible(title)),
      ...notes.map(drawNote),
      ...sequences.flatMap(drawSequence),
    );
  });
}
