import { partOfRow } from '../analysis/dataset/source-row';
import { describeFlaw, type FlawedRow, TRL_MAX_LENGTH } from '../engine/row-tally';
import { TextBuffer } from '../text/text-buffer';
import { count, grouped } from '../text/wording';
import { type Listed, listedIn, type Located } from './listing';
import type { DataReport } from './row-checker';

// A report on rows, as findings and as sentences.

function locate(file: string, { row, flaw }: FlawedRow): Located {
  const { start, end } = partOfRow(row, flaw.path);
  return {
    file,
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

function listRow(file: string, flawed: FlawedRow, message: string): Listed {
  const { row, flaw } = flawed;
  const { start, end } = partOfRow(row, flaw.path).span;
  const inBytes = (offset: number) => Buffer.byteLength(row.json.slice(0, offset));
  const { rule, severity, token = null } = flaw;
  const listed = listedIn(
    file,
    TextBuffer.from(row.json),
    { start: inBytes(start), end: inBytes(end) },
    { rule, severity, message },
  );
  return { ...listed, ...locate(file, flawed), token };
}

/** One finding for each cause, on its first row. */
export function listCauses({ dataset: { file }, totals }: DataReport): Listed[] {
  return [...totals.causes.values()].map(({ count: rows, rows: [first, ...others] }) => {
    const among =
      rows > 1
        ? `This holds for ${grouped(rows)} of ${count(totals.rows, 'row')}, and the first is row ${grouped(first.number)}.`
        : totals.rows > 1
          ? `This holds for row ${grouped(first.number)} alone.`
          : '';
    const related = others.map((other) => ({ message: `Row ${grouped(other.number)} too.`, ...locate(file, other) }));
    return { ...listRow(file, first, describeFlaw(first.flaw, totals, among)), related };
  });
}

/** One finding for each row that was kept of each cause, for an editor to underline. */
export function listRows({ dataset: { file }, totals }: DataReport): Listed[] {
  return [...totals.causes.values()].flatMap(({ count: all, rows }) =>
    rows.map((flawed, index) => {
      const isLastShown = index === rows.length - 1 && all > rows.length;
      const among = isLastShown ? `${count(all - rows.length, 'later row')} with this fault are not underlined.` : '';
      return listRow(file, flawed, describeFlaw(flawed.flaw, totals, among));
    }),
  );
}

export const describeUncheckedRows = ({ totals }: DataReport): string[] =>
  [...totals.unchecked].map(([reason, rows]) => `${count(rows, 'row')}, as ${reason}`);

export function describeTraining({ tokens, trained }: { tokens: number; trained: number }): string {
  const share = tokens > 0 ? ` (${Math.round((100 * trained) / tokens)}%)` : '';
  return `${count(tokens, 'token')}, ${grouped(trained)} of them trained${share}`;
}

export const describeTotals = ({ totals }: DataReport): string =>
  `${grouped(totals.kept)} of ${count(totals.rows, 'row')} kept, with ${describeTraining(totals)}.`;

/** What a reader must know to trust the totals. */
export function notesOnData({ dataset, shape, totals, notes }: DataReport): string[] {
  const tooLong = totals.lengths.between(TRL_MAX_LENGTH);
  const byDefault = tooLong
    ? `would cut ${count(tooLong, 'row')}, and drop ${totals.droppedByDefault ? grouped(totals.droppedByDefault) : 'none'} of them`
    : 'would cut none either';
  return [
    ...notes,
    shape === 'instruction' &&
      'Each row was read as one question and one reply, and only the reply is trained. TRL needs a function of yours for such rows, which may write them otherwise.',
    shape?.startsWith('preference') &&
      '"chosen" and "rejected" were each judged as a completion, and both are counted.',
    totals.kept > 0 &&
      dataset.maxLength === undefined &&
      `No length was given, so nothing was cut. TRL's default of ${grouped(TRL_MAX_LENGTH)} ${byDefault}.`,
  ].flatMap((note) => note || []);
}
