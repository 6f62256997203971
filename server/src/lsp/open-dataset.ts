import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Connection, type Diagnostic, DiagnosticSeverity, type Position } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { isRecord } from '../analysis/dataset/source-record';
import { Refusal } from '../edits/plan';
import type { RecordVerdict } from '../engine/record-verdict';
import { stampOf } from '../host/disk';
import { shardsOf } from '../host/sources/saved-folder';
import { RECORD_SCHEME, type RecordOfModel } from '../protocol/messages';
import { groupBy } from '../text/collections';
import { count } from '../text/wording';
import { configurationAt } from '../workspace/configuration';
import { type Dataset, levelsFor } from '../workspace/datasets';
import { type Listed } from '../workspace/listing';
import { type DataReport, RecordChecker, type RecordReport } from '../workspace/record-checker';
import type { ModelState } from '../workspace/record-jobs';
import { describeUncheckedRecords, listCauses, listRecords } from '../workspace/record-listing';
import type { EditorBuffer } from '../workspace/workspace';
import { listedDiagnostics, SOURCE } from './convert';
import { OpenDocument } from './documents';
import { logFailure } from './failures';
import { unlinked } from './messages';
import { type DiagnosticsByUri, Problems } from './problems';
import { progressAfter } from './progress';

const TYPING_PAUSE_MS = 200;
const MOST_UNDERLINED = 500;
/** A quicker check is done before a progress bar could be read. */
const PROGRESS_AFTER_MS = 700;

export interface CheckedRecord extends Position {
  number: number;
  verdict: RecordVerdict | undefined;
}

/** All that a check rests on. */
export interface DataState {
  dataset: Dataset;
  model: ModelState;
  /** Set if the editor can show a record's preview: a file by which it knows the model. */
  modelFile: string | undefined;
  document: OpenDocument | undefined;
}

interface Outcome {
  report?: DataReport;
  /** Why there is no report. */
  failure?: string;
  /** Only of an editor's text. */
  records: CheckedRecord[];
}

const onFirstLine = (message: string, severity: DiagnosticSeverity): Diagnostic => ({
  range: { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } },
  severity,
  source: SOURCE,
  message,
});

function diagnosticsOf({ dataset, modelFile }: DataState, { report, failure }: Outcome): DiagnosticsByUri {
  const uri = URI.file(dataset.file).toString();
  if (!report)
    return new Map([[uri, [onFirstLine(`These rows were not checked. ${failure}`, DiagnosticSeverity.Warning)]]]);
  const notes = [...report.notes, ...describeUncheckedRecords(report).map((records) => `Not checked: ${records}.`)].map(
    (note) => onFirstLine(note, DiagnosticSeverity.Information),
  );
  const diagnosticsFor = (findings: Listed[]) => [...listedDiagnostics(findings).values()].flat();
  if (!report.isBinary || modelFile === undefined)
    return new Map([[uri, [...diagnosticsFor(listRecords(report)), ...notes]]]);

  // No editor shows a binary file, so each finding stands on the preview of its record.
  const previewOf = (line: number) => previewUri({ uri, number: line + 1, model: modelFile });
  const causes = diagnosticsFor(listCauses(report)).map((diagnostic) => ({
    ...diagnostic,
    relatedInformation: diagnostic.relatedInformation?.map(({ message, location: { range } }) => ({
      message,
      location: { uri: previewOf(range.start.line), range },
    })),
  }));
  return groupBy([...causes, ...notes], ({ range }) => previewOf(range.start.line));
}

const previewUri = (record: RecordOfModel): string =>
  URI.parse(record.uri)
    .with({
      scheme: RECORD_SCHEME,
      path: `${URI.parse(record.uri).path}/Row ${record.number}`,
      query: JSON.stringify(record),
    })
    .toString();

/** A file of rows that is checked whenever it, its settings or its model change. */
export class OpenDataset {
  private readonly checker = new RecordChecker();
  private readonly known = new Map<string, RecordVerdict>();
  private keys = { verdicts: '', all: '' };
  private isCancelled = false;
  private stopping = new AbortController();
  private latest: Promise<Outcome | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly connection: Connection,
    private readonly problems: Problems,
    private readonly configurations: ReadonlyMap<string, EditorBuffer>,
    private readonly checked: () => void,
    public state: DataState,
  ) {}

  /** Checks again, unless nothing has changed since the last check, or the user has cancelled that. */
  update(state: DataState, { isAskedFor = false } = {}): void {
    const { dataset, model, document } = (this.state = state);
    const verdicts = JSON.stringify([dataset, model.revision]);
    const configuration = configurationAt(path.dirname(dataset.file), this.configurations)?.source.text.toString();
    const all = JSON.stringify([
      verdicts,
      document?.version ?? (shardsOf(dataset.file) ?? [dataset.file]).map(stampOf),
      configuration,
    ]);
    if (!isAskedFor && (this.isCancelled || all === this.keys.all)) return;
    this.isCancelled = false;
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

  view(number: number): Promise<RecordReport> {
    const { dataset, model, document } = this.state;
    const levelOf = levelsFor(dataset, this.configurations);
    return this.checker.view(dataset, model, number, { bytes: document?.text.bytes.slice(), levelOf });
  }

  close(): void {
    this.stopping.abort();
    void this.latest.then(() => this.checker.child.release());
    this.problems.show(this.state.dataset.file, new Map());
  }

  private async check(state: DataState, outdated: AbortSignal): Promise<Outcome | undefined> {
    const { dataset, model, document } = state;
    const { file } = dataset;
    // The editor's bytes are patched in place.
    const bytes = document?.text.bytes.slice();
    const cancelling = new AbortController();
    const progress = progressAfter(
      this.connection,
      PROGRESS_AFTER_MS,
      `Checking ${unlinked(path.basename(file))}`,
      () => {
        this.isCancelled = true;
        cancelling.abort();
      },
    );
    const outcome: Outcome = { records: [] };
    try {
      outcome.report = await this.checker.check(dataset, model, {
        bytes,
        known: bytes && this.known,
        levelOf: levelsFor(dataset, this.configurations),
        mostRecords: MOST_UNDERLINED,
        signal: AbortSignal.any([outdated, cancelling.signal]),
        onProgress: (records, share = 0) =>
          progress.report(
            Math.floor(100 * share),
            `Checking ${unlinked(path.basename(file))}: ${count(records, 'row')}`,
          ),
        onRecord: (record, verdict) =>
          bytes &&
          isRecord(record) &&
          outcome.records.push({
            line: record.line,
            character: record.column,
            number: outcome.records.length + 1,
            verdict,
          }),
      });
    } catch (error) {
      if (outdated.aborted) return undefined;
      if (cancelling.signal.aborted)
        outcome.failure = 'The check was cancelled. To start it again, run "Check Training Data".';
      else outcome.failure = error instanceof Refusal ? error.message : logFailure(error);
    } finally {
      progress.done();
    }
    if (outdated.aborted) return undefined;
    this.problems.show(file, diagnosticsOf(state, outcome), document ? [document] : []);
    this.checked();
    return outcome;
  }
}
