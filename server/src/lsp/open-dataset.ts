import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DiagnosticSeverity, type Connection, type Diagnostic, type Position } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { isRow } from '../analysis/dataset/source-row';
import { Refusal } from '../edits/plan';
import type { RowVerdict } from '../engine/row-verdict';
import { sizeOf, stampOf } from '../host/disk';
import { count } from '../text/wording';
import { configurationAt } from '../workspace/configuration';
import { type Dataset, levelsFor } from '../workspace/datasets';
import { type DataReport, RowChecker, type RowReport } from '../workspace/row-checker';
import type { ModelState } from '../workspace/row-jobs';
import { describeUncheckedRows, listRows } from '../workspace/row-listing';
import type { EditorBuffer } from '../workspace/workspace';
import { listedDiagnostics, SOURCE } from './convert';
import { OpenDocument } from './documents';
import { logFailure } from './failures';
import { unlinked } from './messages';
import { Problems } from './problems';
import { beginProgress } from './progress';

const TYPING_PAUSE_MS = 200;
const MOST_UNDERLINED = 500;
/** A smaller file is done before a progress bar could be read. */
const LEAST_WITH_PROGRESS = 2 ** 20;

export interface CheckedRow extends Position {
  number: number;
  verdict: RowVerdict | undefined;
}

/** All that a check rests on. */
export interface DataState {
  dataset: Dataset;
  model: ModelState;
  document: OpenDocument | undefined;
}

interface Outcome {
  report?: DataReport;
  /** Why there is no report. */
  failure?: string;
  /** Only of an editor's text. */
  rows: CheckedRow[];
}

const onFirstLine = (message: string, severity: DiagnosticSeverity): Diagnostic => ({
  range: { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } },
  severity,
  source: SOURCE,
  message,
});

function diagnosticsOf({ report, failure }: Outcome): Diagnostic[] {
  if (!report) return [onFirstLine(`These rows were not checked. ${failure}`, DiagnosticSeverity.Warning)];
  const notes = [...report.notes, ...describeUncheckedRows(report).map((rows) => `Not checked: ${rows}.`)];
  const underlines = [...listedDiagnostics(listRows(report)).values()].flat();
  return [...underlines, ...notes.map((note) => onFirstLine(note, DiagnosticSeverity.Information))];
}

/** A file of rows that is checked whenever it, its settings or its model change. */
export class OpenDataset {
  private readonly checker = new RowChecker();
  private readonly known = new Map<string, RowVerdict>();
  private keys = { verdicts: '', all: '' };
  private stopping = new AbortController();
  private latest: Promise<Outcome | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly connection: Connection,
    private readonly problems: Problems,
    private readonly configurations: ReadonlyMap<string, EditorBuffer>,
    private readonly checked: () => void,
    public state: DataState,
  ) {}

  /** Checks again, unless nothing has changed since the last check. */
  update(state: DataState, { isAskedFor = false } = {}): void {
    const { dataset, model, document } = (this.state = state);
    const verdicts = JSON.stringify([dataset, model.revision]);
    const configuration = configurationAt(path.dirname(dataset.file), this.configurations)?.source.text.toString();
    const all = JSON.stringify([verdicts, document?.version ?? stampOf(dataset.file), configuration]);
    if (all === this.keys.all && !isAskedFor) return;
    const isJudgedAlike = verdicts === this.keys.verdicts;
    this.keys = { verdicts, all };
    this.stopping.abort();
    const { signal } = (this.stopping = new AbortController());
    // The last check may still be filling `known`.
    this.latest = Promise.all([this.latest, sleep(TYPING_PAUSE_MS)]).then(() => {
      if (!isJudgedAlike) this.known.clear();
      return signal.aborted ? undefined : this.check(state, signal);
    });
  }

  /** That of the newest text, once it is there. */
  async outcome(): Promise<Outcome | undefined> {
    const { latest } = this;
    const outcome = await latest;
    return latest === this.latest ? outcome : this.outcome();
  }

  view(number: number): Promise<RowReport> {
    const { dataset, model, document } = this.state;
    const levelOf = levelsFor(dataset, this.configurations);
    return this.checker.view(dataset, model, number, { bytes: document?.text.bytes.slice(), levelOf });
  }

  close(): void {
    this.stopping.abort();
    void this.latest.then(() => this.checker.child.release());
    this.problems.show(this.state.dataset.file, new Map());
  }

  private async check({ dataset, model, document }: DataState, outdated: AbortSignal): Promise<Outcome | undefined> {
    const { file } = dataset;
    // The editor's bytes are patched in place.
    const bytes = document?.text.bytes.slice();
    const isLong = this.known.size === 0 && (bytes?.length ?? sizeOf(file) ?? 0) > LEAST_WITH_PROGRESS;
    const progress = isLong
      ? await beginProgress(this.connection, `Checking ${unlinked(path.basename(file))}`, 0, true)
      : undefined;
    const cancelling = new AbortController();
    progress?.token.onCancellationRequested(() => cancelling.abort());
    const outcome: Outcome = { rows: [] };
    try {
      outcome.report = await this.checker.check(dataset, model, {
        bytes,
        known: bytes && this.known,
        levelOf: levelsFor(dataset, this.configurations),
        mostRows: MOST_UNDERLINED,
        signal: AbortSignal.any([outdated, cancelling.signal]),
        onProgress: (rows, share = 0) =>
          progress?.report(Math.floor(100 * share), `${unlinked(path.basename(file))}: ${count(rows, 'row')}`),
        onRow: (row, verdict) =>
          bytes &&
          isRow(row) &&
          outcome.rows.push({ line: row.line, character: row.column, number: outcome.rows.length + 1, verdict }),
      });
    } catch (error) {
      if (outdated.aborted) return undefined;
      if (cancelling.signal.aborted)
        outcome.failure = 'The check was cancelled. To start it again, run "Check Training Data".';
      else outcome.failure = error instanceof Refusal ? error.message : logFailure(error);
    } finally {
      progress?.done();
    }
    if (outdated.aborted) return undefined;
    this.problems.show(
      file,
      new Map([[URI.file(file).toString(), diagnosticsOf(outcome)]]),
      document ? [document] : [],
    );
    this.checked();
    return outcome;
  }
}
