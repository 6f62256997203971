import { TRL_MAX_LENGTH } from '../engine/row-tally';
import type { SequenceView, TokenFate } from '../inspect/row-view';
import { SHAPE_KEYS } from '../rules/rows/unreadable-row';
import { itemAt } from '../text/collections';
import { count, grouped, visible } from '../text/wording';
import type { DataReport, RowReport } from '../workspace/row-checker';
import { describeTotals, describeTraining, describeUncheckedRows, notesOnData } from '../workspace/row-listing';
import { paint, type Style } from './terminal';

const BAR_WIDTH = 30;
const STYLES: Record<TokenFate, Style | undefined> = { masked: undefined, trained: 'green', cut: 'red' };

const binsOf = ({ dataset, totals }: DataReport) => totals.lengths.histogram(dataset.maxLength ?? TRL_MAX_LENGTH);

export function totalsAsJson(report: DataReport): object {
  const { dataset, shape = null, totals } = report;
  const { rows, kept, tokens, trained, lengths } = totals;
  return {
    file: dataset.file,
    shape,
    rows,
    kept,
    tokens,
    trained,
    cut: lengths.between(dataset.maxLength ?? Infinity),
    lengths: {
      min: lengths.keeping(0),
      median: lengths.keeping(0.5),
      p99: lengths.keeping(0.99),
      max: lengths.keeping(1),
      histogram: binsOf(report),
    },
    notes: notesOnData(report),
    unchecked: [...totals.unchecked].map(([reason, unknown]) => ({ reason, rows: unknown })),
  };
}

function histogramLines(report: DataReport): string[] {
  const { maxLength = Infinity } = report.dataset;
  const bins = binsOf(report);
  const most = Math.max(...bins.map(({ rows }) => rows));
  const labels = bins.map(({ from, to }) => (from === to ? grouped(to) : `${grouped(from)}–${grouped(to)}`));
  const width = Math.max(...labels.map(({ length }) => length), 'tokens'.length);
  const lines = bins.map(({ from, rows }, index) => {
    const bar = '█'.repeat(Math.ceil((BAR_WIDTH * rows) / most));
    return `${itemAt(labels, index).padStart(width)}  ${from > maxLength ? paint('red', bar) : bar}${bar && ' '}${grouped(rows)}`;
  });
  const within = bins.filter(({ from }) => from <= maxLength).length;
  const cut = `${'─'.repeat(width)}  cut at ${grouped(maxLength)}: ${count(report.totals.lengths.between(maxLength), 'row')} longer`;
  if (maxLength < Infinity) lines.splice(within, 0, cut);
  return bins.length ? [paint('dim', `${'tokens'.padStart(width)}  rows`), ...lines] : [];
}

const noteLines = (notes: string[], report: DataReport): string[] =>
  [...notes, ...describeUncheckedRows(report).map((rows) => `Not checked: ${rows}.`)].map((note) =>
    paint('dim', visible(note)),
  );

function settingsOf({ dataset: { maxLength, assistantOnly }, shape }: DataReport): string {
  const parts = [
    shape && SHAPE_KEYS[shape],
    maxLength && `cut at ${count(maxLength, 'token')}`,
    assistantOnly && 'replies only',
  ];
  return parts.filter(Boolean).join(', ');
}

export function totalsLines(report: DataReport): string[] {
  const head = paint('bold', visible(report.dataset.file));
  if (!report.shape) return [];
  const body = [describeTotals(report), ...histogramLines(report), ...noteLines(notesOnData(report), report)];
  return [`${head}: ${settingsOf(report)}`, ...body.map((line) => `  ${line}`), ''];
}

/** After the cut, as a trainer has them. */
function sequenceAsJson({ text, pieces }: SequenceView) {
  const kept = pieces.filter(({ isCut }) => !isCut);
  return { text, ids: kept.map(({ id }) => id), mask: kept.map(({ isTrained }) => Number(isTrained)) };
}

export function rowAsJson({ sequences: [first, rejected], totals }: RowReport): object {
  const sequence = first ? sequenceAsJson(first) : { text: null, ids: null, mask: null };
  return { ...sequence, kept: totals.kept > 0, rejected: rejected && sequenceAsJson(rejected) };
}

/** The margin tells each stretch's fate, so it reads without colour too. Only ↵ is a line break of the text. */
function sequenceLines({ side, stretches }: SequenceView): string[] {
  const lines = stretches.flatMap(({ text, fate }) =>
    text.split(/(?<=\n)/).map((line) => {
      const shown = visible(line.replace(/\n$/, '↵'));
      const style = STYLES[fate];
      return `${paint('dim', `${(fate === 'masked' ? '' : fate).padStart(7)} │`)} ${style ? paint(style, shown) : shown}`;
    }),
  );
  return [...(side ? [paint('bold', side)] : []), ...lines, ''];
}

export function rowLines(report: RowReport, number: number): string[] {
  const { sequences, totals, notes, dataset } = report;
  const cut = sequences.flatMap(({ pieces }) => pieces).filter(({ isCut }) => isCut).length;
  const outcome = totals.kept
    ? `${describeTraining(totals)}${cut ? `; ${grouped(cut)} more are cut` : ''}.`
    : 'The row is not trained on.';
  return [
    `${paint('bold', `Row ${grouped(number)} of ${visible(dataset.file)}`)}: ${settingsOf(report)}`,
    '',
    ...sequences.flatMap(sequenceLines),
    ...(totals.unchecked.size ? [] : [outcome]),
    ...noteLines(notes, report),
  ];
}
