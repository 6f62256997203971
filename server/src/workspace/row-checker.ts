import { type Shape, usualShape } from '../analysis/dataset/shapes';
import { isRow, type RowBatch, type SourceRow } from '../analysis/dataset/source-row';
import type { TrainingSettings } from '../analysis/dataset/trainer';
import { Refusal } from '../edits/plan';
import { RowTally, type Totals } from '../engine/row-tally';
import type { RowVerdict, RuleFlaw } from '../engine/row-verdict';
import type { Severity } from '../folder/configuration';
import { Child } from '../host/child';
import { readRows, type RowSource } from '../host/row-reader';
import type { SequenceView } from '../inspect/row-view';
import { libraryRaises, rowRaises } from '../rules/rows/row-raises';
import { itemAt } from '../text/collections';
import { count, grouped } from '../text/wording';
import type { Dataset } from './datasets';
import { JOBS } from './jobs';
import type { JudgedRow, ModelState, RowsOrder } from './row-jobs';
import { answered, survivingDeaths } from './row-stream';

/** The shape of a file is that of most of its first rows. */
const SHAPE_ROWS = 100;

export interface DataReport {
  dataset: Dataset;
  shape: Shape | undefined;
  totals: Totals;
  /** What the totals rest on. */
  notes: string[];
}

interface CheckOptions {
  /** The editor's text of the file. */
  bytes?: Uint8Array;
  /** How many rows of each cause are kept. */
  mostRows: number;
  levelOf: (flaw: RuleFlaw) => Severity | undefined;
  /** Verdicts by shape and row, for this model and these settings. It is left with those of this text. */
  known?: Map<string, RowVerdict>;
  /** It stops the check after the batch that is under way, and leaves the child running. */
  signal?: AbortSignal;
  onProgress?: (rows: number, share: number | undefined) => void;
  onRow?: (row: SourceRow, verdict: RowVerdict | undefined) => void;
}

const isReadable = ({ json, problem }: SourceRow): boolean => json !== '' && problem !== 'not-utf8';

const killedBy = (reason: string): JudgedRow => ({
  verdict: {
    firstTrained: 0,
    isKept: false,
    tokens: 0,
    trained: 0,
    flaws: [{ rule: rowRaises.name, severity: rowRaises.severity, ...libraryRaises(reason) }],
  },
});

async function withShape(source: RowSource): Promise<{ shape: Shape | undefined; batches: AsyncIterable<RowBatch> }> {
  const rest = readRows(source);
  let rows: SourceRow[] = [];
  for (let next; rows.length < SHAPE_ROWS && !(next = await rest.next()).done;) rows = rows.concat(next.value.rows);
  async function* batches() {
    yield { rows };
    yield* rest;
  }
  return { shape: usualShape(rows.slice(0, SHAPE_ROWS).map(({ json }) => json)), batches: batches() };
}

/** Checks files of rows, in a child that keeps the model loaded. It throws a `Refusal` if it cannot. */
export class RowChecker {
  readonly child = new Child<typeof JOBS>();

  async check(dataset: Dataset, model: ModelState, options: CheckOptions): Promise<DataReport> {
    const { bytes, known, signal, levelOf, mostRows } = options;
    const { shape, batches } = await withShape({ file: dataset.file, bytes });
    const { judge, notes } = this.judging({ model, settings: settingsOf(dataset), shape });
    const gone = new Set(known?.keys());
    const verdictsOn = async (rows: SourceRow[]) => {
      const keys = rows.map((row) => (known ? `${shape}${row.json}` : ''));
      const earlier = keys.map((key) => known?.get(key));
      const unknown = rows.filter((row, index) => isReadable(row) && !earlier[index]);
      const judged = (await judge(unknown.map(({ json }) => json))).reverse();
      return rows.map((row, index) => {
        const key = itemAt(keys, index);
        const verdict = isReadable(row) ? (earlier[index] ?? judged.pop()?.verdict) : undefined;
        if (verdict) known?.set(key, verdict);
        gone.delete(key);
        return verdict;
      });
    };

    const tally = new RowTally(levelOf, mostRows);
    for await (const { rows, answers, share } of answered(batches, verdictsOn)) {
      signal?.throwIfAborted();
      for (const [index, row] of rows.entries()) {
        tally.add(row, answers[index]);
        options.onRow?.(row, answers[index]);
      }
      options.onProgress?.(tally.totals.rows, share);
    }
    for (const key of gone) known?.delete(key);
    return { dataset, shape, totals: tally.totals, notes: [...notes] };
  }

  /** One row, by its number from 1. */
  async view(
    dataset: Dataset,
    model: ModelState,
    number: number,
    { bytes, levelOf }: Pick<CheckOptions, 'bytes' | 'levelOf'>,
  ): Promise<RowReport> {
    const { shape, batches } = await withShape({ file: dataset.file, bytes });
    let passed = 0;
    for await (const batch of batches) {
      const rows = batch.rows.filter(isRow);
      const row = rows[number - passed - 1];
      passed += rows.length;
      if (!row) continue;
      const { judge, notes } = this.judging({ model, settings: settingsOf(dataset), shape, withSequences: true });
      const [judged] = await judge(isReadable(row) ? [row.json] : []);
      const tally = new RowTally(levelOf, 1, number);
      tally.add(row, judged?.verdict);
      return { dataset, shape, totals: tally.totals, notes: [...notes], sequences: judged?.sequences ?? [] };
    }
    throw new Refusal(`${dataset.file} has ${count(passed, 'row')}, so there is no row ${grouped(number)}.`);
  }

  private judging(order: RowsOrder) {
    const notes = new Set<string>();
    const ask = async (jsons: string[]) => {
      const reply = await this.child.run('judgeRows', { ...order, jsons });
      if ('notes' in reply) for (const note of reply.notes) notes.add(note);
      return reply;
    };
    return { judge: survivingDeaths(ask, killedBy), notes };
  }
}

export interface RowReport extends DataReport {
  sequences: SequenceView[];
}

const settingsOf = ({ maxLength, assistantOnly }: Dataset): TrainingSettings => ({ maxLength, assistantOnly });
