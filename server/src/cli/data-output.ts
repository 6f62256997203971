import { TRL_MAX_LENGTH } from '../analysis/dataset/trainer';
import { fateOf, type SequenceView, type TokenFate } from '../inspect/record-view';
import { SHAPE_KEYS } from '../rules/records/unreadable-row';
import { zip } from '../text/collections';
import { count, grouped, visible } from '../text/wording';
import type { DataReport, RecordReport } from '../workspace/record-checker';
import {
  describeHarm,
  describeTotals,
  describeTraining,
  describeUncheckedRecords,
  notesOnData,
} from '../workspace/record-listing';
import { paint, type Style } from './terminal';

const BAR_WIDTH = 30;
const STYLES: Record<TokenFate, Style | undefined> = {
  masked: undefined,
  trained: 'green',
  cut: 'red',
  padding: 'dim',
};

const binsOf = ({ dataset, totals }: DataReport) => totals.lengths.histogram(dataset.maxLength ?? TRL_MAX_LENGTH);

export function totalsAsJson(report: DataReport): object {
  const { dataset, shape = null, totals } = report;
  const { records, kept, tokens, trained, lengths } = totals;
  return {
    file: dataset.file,
    shape,
    rows: records,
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
  const most = Math.max(...bins.map(({ rows: records }) => records));
  const labels = bins.map(({ from, to }) => (from === to ? grouped(to) : `${grouped(from)}–${grouped(to)}`));
  const width = Math.max(...labels.map(({ length }) => length), 'tokens'.length);
  const lines = zip(bins, labels).map(([{ from, rows: records }, label]) => {
    const bar = '█'.repeat(Math.ceil((BAR_WIDTH * records) / most));
    return `${label.padStart(width)}  ${from > maxLength ? paint('red', bar) : bar}${bar && ' '}${grouped(records)}`;
  });
  const within = bins.filter(({ from }) => from <= maxLength).length;
  const cut = `${'─'.repeat(width)}  cut at ${grouped(maxLength)}: ${count(report.totals.lengths.between(maxLength), 'row')} longer`;
  if (maxLength < Infinity) lines.splice(within, 0, cut);
  return bins.length ? [paint('dim', `${'tokens'.padStart(width)}  rows`), ...lines] : [];
}

const noteLines = (notes: string[], report: DataReport): string[] =>
  [...notes, ...describeUncheckedRecords(report).map((records) => `Not checked: ${records}.`)].map((note) =>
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
  const body = [
    `${describeTotals(report)} ${describeHarm(report)}`.trim(),
    ...histogramLines(report),
    ...noteLines(notesOnData(report), report),
  ];
  return [`${head}: ${settingsOf(report)}`, ...body.map((line) => `  ${line}`), ''];
}

/** After the cut, as a trainer has them. */
function sequenceAsJson({ text, pieces, stretches }: SequenceView) {
  const kept = pieces.filter(({ isCut }) => !isCut);
  return {
    text,
    ids: kept.map(({ id }) => id),
    mask: kept.map(({ isTrained }) => Number(isTrained)),
    tokens: pieces.map((piece) => ({ id: piece.id, text: piece.text, fate: fateOf(piece) })),
    stretches,
  };
}

export function recordAsJson({ sequences, totals }: RecordReport): object {
  const rejected = sequences.find(({ side }) => side === 'rejected');
  const own = sequences.filter((sequence) => sequence !== rejected);
  const whole = {
    text: own.map(({ text }) => text).join(''),
    pieces: own.flatMap(({ pieces }) => pieces),
    stretches: own.flatMap(({ stretches }) => stretches),
  };
  return {
    ...(own.length ? sequenceAsJson(whole) : { text: null, ids: null, mask: null, tokens: [], stretches: [] }),
    kept: totals.kept > 0,
    rejected: rejected && sequenceAsJson(rejected),
    examples: own.length > 1 ? own.map(sequenceAsJson) : undefined,
  };
}

/** The margin tells each stretch's fate, so it reads without colour too. Only ↵ is a line break of the text. */
function sequenceLines({ side, packed = side, stretches }: SequenceView): string[] {
  const lines = stretches.flatMap(({ text, fate }) =>
    text.split(/(?<=\n)/).map((line) => {
      const shown = visible(line.replace(/\n$/, '↵'));
      const style = STYLES[fate];
      return `${paint('dim', `${(fate === 'masked' ? '' : fate).padStart(7)} │`)} ${style ? paint(style, shown) : shown}`;
    }),
  );
  return [...(packed ? [paint('bold', packed)] : []), ...lines, ''];
}

export function recordLines(report: RecordReport, number: number): string[] {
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
