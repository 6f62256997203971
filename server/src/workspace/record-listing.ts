import { partOfRecord, type RecordPart } from '../analysis/dataset/source-record';
import { TRL_MAX_LENGTH } from '../analysis/dataset/trainer';
import { isSerious } from '../engine/check';
import { describeFlaw, type FlawedRecord } from '../engine/record-tally';
import { RECORD_RULES } from '../rules/index';
import { entryOf, groupBy } from '../text/collections';
import { TextBuffer } from '../text/text-buffer';
import { count, grouped, list } from '../text/wording';
import { type Dataset } from './datasets';
import { type Listed, listedIn, type Located } from './listing';
import type { DataReport } from './record-checker';

// A report on rows, as findings and as sentences.

/** A flaw names columns as we do. */
function partOfFlaw({ columns = {} }: Dataset, { record, flaw: { path = [] } }: FlawedRecord): RecordPart {
  return partOfRecord(
    record,
    path.map((key, depth) => (depth === 0 && entryOf(columns, String(key))) || key),
  );
}

function locate(dataset: Dataset, flawed: FlawedRecord): Located {
  const { file } = dataset;
  const { start, end } = partOfFlaw(dataset, flawed);
  return {
    file,
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

function listRecord({ dataset, shape }: DataReport, flawed: FlawedRecord, message: string): Listed {
  const { record, flaw } = flawed;
  const { start, end } = partOfFlaw(dataset, flawed).span;
  const inBytes = (offset: number) => Buffer.byteLength(record.json.slice(0, offset));
  const { rule, severity, token = null } = flaw;
  const listed = listedIn(
    dataset.file,
    TextBuffer.from(record.json),
    { start: inBytes(start), end: inBytes(end) },
    { rule, severity, message },
  );
  // A list of IDs tells a reader nothing, and the message quotes its text.
  const isShown = shape !== 'tokens' && (flaw.path !== undefined || !record.madeFrom);
  return { ...listed, ...locate(dataset, flawed), token, ...(!isShown && { excerpt: ['', '', ''] }) };
}

/** One finding for each cause, on its first row. */
export function listCauses(report: DataReport): Listed[] {
  const { totals } = report;
  return [...totals.causes.values()].map(({ count: records, records: [first, ...others] }) => {
    const among =
      records > 1
        ? `This holds for ${grouped(records)} of ${count(totals.records, 'row')}, and the first is row ${grouped(first.number)}.`
        : totals.records > 1
          ? `This holds for row ${grouped(first.number)} alone.`
          : '';
    const related = others.map((other) => ({
      message: `Row ${grouped(other.number)} too.`,
      ...locate(report.dataset, other),
    }));
    return { ...listRecord(report, first, describeFlaw(first.flaw, totals, among)), related };
  });
}

/** One finding for each row that was kept of each cause, for an editor to underline. */
export function listRecords(report: DataReport): Listed[] {
  const { totals } = report;
  return [...totals.causes.values()].flatMap(({ count: all, records }) =>
    records.map((flawed, index) => {
      const isLastShown = index === records.length - 1 && all > records.length;
      const among = flawed.flaw.isOfFile
        ? `This holds for ${count(all, 'row')}.`
        : isLastShown
          ? `${count(all - records.length, 'later row')} with this fault are not underlined.`
          : '';
      return listRecord(report, flawed, describeFlaw(flawed.flaw, totals, among));
    }),
  );
}

export const describeUncheckedRecords = ({ totals }: DataReport): string[] =>
  [...totals.unchecked].map(([reason, records]) => `${count(records, 'row')}, as ${reason}`);

export function describeTraining({ tokens, trained }: { tokens: number; trained: number }): string {
  const share = tokens > 0 ? ` (${Math.round((100 * trained) / tokens)}%)` : '';
  return `${count(tokens, 'token')}, ${grouped(trained)} of them trained${share}`;
}

export const describeTotals = ({ totals }: DataReport): string =>
  `${grouped(totals.kept)} of ${count(totals.records, 'row')} kept, with ${describeTraining(totals)}.`;

/** Such as "6,754 lose their end, and 3 train nothing." */
export function describeHarm({ totals }: DataReport): string {
  const serious = [...totals.causes.values()].filter(({ records: [{ flaw }] }) => isSerious(flaw));
  const parts = [...groupBy(serious, ({ records: [{ flaw }] }) => flaw.rule)].map(([name, causes]) => {
    const records = causes.reduce((sum, cause) => sum + cause.count, 0);
    const [one, many] = RECORD_RULES.find((rule) => rule.name === name)?.harm ?? [];
    return { records, said: `${grouped(records)} ${records === 1 ? one : many}` };
  });
  return parts.length
    ? `${list(
        parts.sort((a, b) => b.records - a.records).map(({ said }) => said),
        6,
      )}.`
    : '';
}

/** No record gave tokens, and not because of a fault that is reported. */
export const isUnjudged = ({ totals }: DataReport): boolean =>
  totals.unchecked.size > 0 && totals.lengths.between(-1) === 0;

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
    shape?.endsWith('text') &&
      'EOS was appended to each text, as TRL does. A plain Trainer and Unsloth do not: there, your script must.',
    shape !== 'tokens' &&
      totals.kept > 0 &&
      dataset.maxLength === undefined &&
      `No length was given, so nothing is cut from these totals. TRL's default of ${grouped(TRL_MAX_LENGTH)} ${byDefault}.`,
  ].flatMap((note) => note || []);
}
