import { type FileLayout, fileLayoutOf } from '../analysis/dataset/layout';
import { type Shape } from '../analysis/dataset/shapes';
import { signsOf } from '../analysis/dataset/signs';
import { isRecord, type RecordBatch, type SourceRecord } from '../analysis/dataset/source-record';
import type { TrainingSettings } from '../analysis/dataset/trainer';
import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import { RecordTally, type Totals } from '../engine/record-tally';
import type { RecordVerdict, RuleFlaw } from '../engine/record-verdict';
import { flawUnder, NO_VERDICT } from '../engine/record-verdict';
import { TokenJudge } from '../engine/token-judge';
import type { Severity } from '../folder/configuration';
import { Child } from '../host/child';
import { readRecords } from '../host/sources/read-records';
import { sequencesOfTokens } from '../inspect/record-view';
import { LONGEST_RECORD } from '../syntax/json/record-splitter';
import { readFolderNow } from './model-folder';
import { Workspace } from './workspace';

import type { SequenceView } from '../inspect/record-view';
import { libraryRaises, rowRaises } from '../rules/records/row-raises';
import { zip } from '../text/collections';
import { count, grouped } from '../text/wording';
import type { Dataset } from './datasets';
import { JOBS } from './jobs';
import type { JudgedRecord, ModelState, RecordsOrder } from './record-jobs';
import { answered, survivingDeaths } from './record-stream';

/** The shape of a file is that of most of its first rows. */
const SHAPE_RECORDS = 100;

export interface DataReport {
  dataset: Dataset;
  shape: Shape | undefined;
  /** It is no text that an editor could show. */
  isBinary: boolean;
  totals: Totals;
  /** What the totals rest on. */
  notes: string[];
}

interface CheckOptions {
  /** The editor's text of the file. */
  bytes?: Uint8Array;
  /** How many rows of each cause are kept. */
  mostRecords: number;
  levelOf: (flaw: RuleFlaw) => Severity | undefined;
  /** Verdicts by shape and row, for this model and these settings. It is left with those of this text. */
  known?: Map<string, RecordVerdict>;
  /** It stops the check after the batch that is under way, and leaves the child running. */
  signal?: AbortSignal;
  onProgress?: (records: number, share: number | undefined) => void;
  onRecord?: (record: SourceRecord, verdict: RecordVerdict | undefined) => void;
}

const isReadable = ({ json, problem }: SourceRecord): boolean =>
  json !== '' && problem !== 'not-utf8' && problem !== 'extra-cell';

const killedBy = (reason: string): JudgedRecord => ({
  verdict: { ...NO_VERDICT, flaws: [flawUnder(rowRaises, libraryRaises(reason))] },
});

interface Opened {
  layout: FileLayout;
  first: SourceRecord[];
  batches: AsyncIterable<RecordBatch>;
}

async function open({ file, columns }: Dataset, bytes: Uint8Array | undefined): Promise<Opened> {
  const rest = readRecords({ file, columns, bytes });
  const read: RecordBatch[] = [];
  let first: SourceRecord[] = [];
  const isEnough = () =>
    first.length >= SHAPE_RECORDS || first.reduce((size, { json }) => size + json.length, 0) > LONGEST_RECORD;
  for (let next; !isEnough() && !(next = await rest.next()).done;) {
    read.push(next.value);
    first = first.concat(next.value.records).slice(0, SHAPE_RECORDS);
  }
  async function* batches() {
    yield* read.splice(0);
    yield* rest;
  }
  return { layout: fileLayoutOf(first, columns), first, batches: batches() };
}

type Judge = (records: SourceRecord[]) => JudgedRecord[] | Promise<JudgedRecord[]>;

/** Checks files of records. Texts go to a child that keeps the model loaded. It throws a `Refusal` if it cannot. */
export class RecordChecker {
  readonly child = new Child<typeof JOBS>();

  async check(dataset: Dataset, model: ModelState, options: CheckOptions): Promise<DataReport> {
    const { bytes, signal, levelOf, mostRecords } = options;
    const opened = await open(dataset, bytes);
    const { layout, batches } = opened;
    const { judge, reportOf } = await this.judging(dataset, model, opened);
    // A verdict on token IDs rests on the other records too, and costs little.
    const known = layout.shape === 'tokens' ? undefined : options.known;
    const gone = new Set(known?.keys());
    const inLayout = JSON.stringify(layout);
    const verdictsOn = async (records: SourceRecord[]) => {
      const keys = records.map((record) => (known ? inLayout + record.json : ''));
      const earlier = keys.map((key) => known?.get(key));
      const unknown = records.filter((record, index) => isReadable(record) && !earlier[index]);
      const judged = (await judge(unknown)).reverse();
      return zip(records, keys).map(([record, key], index) => {
        const verdict = isReadable(record) ? (earlier[index] ?? judged.pop()?.verdict) : undefined;
        if (verdict) known?.set(key, verdict);
        gone.delete(key);
        return verdict;
      });
    };

    const tally = new RecordTally(levelOf, mostRecords);
    for await (const { records, answers, share } of answered(batches, verdictsOn)) {
      signal?.throwIfAborted();
      for (const [index, record] of records.entries()) {
        tally.add(record, answers[index]);
        options.onRecord?.(record, answers[index]);
      }
      options.onProgress?.(tally.totals.records, share);
    }
    for (const key of gone) known?.delete(key);
    return reportOf(tally);
  }

  /** One row, by its number from 1. */
  async view(
    dataset: Dataset,
    model: ModelState,
    number: number,
    { bytes, levelOf }: Pick<CheckOptions, 'bytes' | 'levelOf'>,
  ): Promise<RecordReport> {
    const opened = await open(dataset, bytes);
    let passed = 0;
    for await (const batch of opened.batches) {
      const records = batch.records.filter(isRecord);
      const record = records[number - passed - 1];
      passed += records.length;
      if (!record) continue;
      const { judge, reportOf } = await this.judging(dataset, model, opened, true);
      const [judged] = await judge(isReadable(record) ? [record] : []);
      const tally = new RecordTally(levelOf, 1, number);
      tally.add(record, judged?.verdict);
      return { ...reportOf(tally), sequences: judged?.sequences ?? [] };
    }
    throw new Refusal(`${dataset.file} has ${count(passed, 'row')}, so there is no row ${grouped(number)}.`);
  }

  private async judging(dataset: Dataset, model: ModelState, { layout, first }: Opened, withSequences = false) {
    const notes = new Set<string>();
    const order = { model, settings: settingsOf(dataset), layout, withSequences };
    const judge =
      layout.shape === 'tokens' ? await judgeOfTokens(order, first, notes) : this.judgeOfTexts(order, notes);
    const isBinary = first[0]?.madeFrom === 'binary';
    const reportOf = ({ totals }: RecordTally): DataReport => ({
      dataset,
      shape: layout.shape,
      isBinary,
      totals,
      notes: [...notes],
    });
    return { judge, reportOf };
  }

  private judgeOfTexts(order: RecordsOrder, notes: Set<string>): Judge {
    const ask = survivingDeaths(async (jsons) => {
      const reply = await this.child.run('judgeRecords', { ...order, jsons });
      if ('notes' in reply) for (const note of reply.notes) notes.add(note);
      return reply;
    }, killedBy);
    return (records) => ask(records.map(({ json }) => json));
  }
}

async function judgeOfTokens(
  { model, settings, layout, withSequences }: RecordsOrder,
  first: SourceRecord[],
  notes: Set<string>,
): Promise<Judge> {
  const workspace = new Workspace({ audience: model.audience });
  const folder = readFolderNow(workspace, model.site, model.texts);
  const judge = new TokenJudge(folder, settings, layout);
  await withAnswers(
    () => folder,
    () => judge.learn(first.filter(isReadable)),
  ).finally(() => workspace.release());
  const trouble = folder.host.trouble();
  if (trouble !== undefined) notes.add(`Whether another tokenizer made these IDs was not checked, as ${trouble}.`);
  return (records) =>
    records.map((record) => {
      const { verdict, examples } = judge.judge(record);
      return {
        verdict,
        sequences: withSequences ? sequencesOfTokens(signsOf(folder), examples, settings.maxLength) : undefined,
      };
    });
}

export interface RecordReport extends DataReport {
  sequences: SequenceView[];
}

const settingsOf = ({ maxLength, assistantOnly }: Dataset): TrainingSettings => ({ maxLength, assistantOnly });
