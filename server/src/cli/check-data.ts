import path from 'node:path';
import { type ColumnNames } from '../analysis/dataset/columns';
import type { TrainingSettings } from '../analysis/dataset/trainer';
import { Refusal } from '../edits/plan';
import { isSerious } from '../engine/check';
import { isDataFile } from '../formats/file-kinds';
import { isDirectory } from '../host/disk';
import { dataSetsAt, shardsOf } from '../host/sources/saved-folder';
import { mapAll, type NonEmpty } from '../text/collections';
import { count } from '../text/wording';
import { configuredDataset, type Dataset, levelsFor } from '../workspace/datasets';
import { type Listed, tally } from '../workspace/listing';
import { type DataReport, RecordChecker, type RecordReport } from '../workspace/record-checker';
import { describeUncheckedRecords, isUnjudged, listCauses } from '../workspace/record-listing';
import { type FolderSite, siteOf } from '../workspace/sites';
import { recordAsJson, recordLines, totalsAsJson, totalsLines } from './data-output';
import { asAnnotation, asParagraph, type FindingsFormat, forJson } from './findings-output';
import { asSarif } from './sarif';
import { forLog, print, printExactly, printJson, showProgress } from './terminal';

/** The first row of a cause, and those that are listed below it. */
const LISTED_RECORDS = 4;

export interface DataOptions extends TrainingSettings {
  format: FindingsFormat;
  row?: number;
  strict?: boolean;
  column?: ColumnNames;
}

/** A flag beats what the configuration keeps for this file and this model. */
function datasetOf(model: string, file: string, { maxLength, assistantOnly, column }: DataOptions): Dataset {
  const configured = configuredDataset(file);
  const kept = configured?.model === path.resolve(model) ? configured : undefined;
  return {
    file,
    model,
    maxLength: maxLength ?? kept?.maxLength,
    assistantOnly: assistantOnly ?? kept?.assistantOnly,
    columns: column ?? kept?.columns,
  };
}

async function checkFile(checker: RecordChecker, dataset: Dataset, site: FolderSite): Promise<DataReport> {
  const onProgress = (records: number, share?: number) =>
    showProgress(
      `${path.basename(dataset.file)}: ${count(records, 'row')}${share ? `, ${Math.floor(100 * share)}%` : ''}`,
    );
  const report = await checker
    .check(dataset, { site }, { levelOf: levelsFor(dataset), mostRecords: LISTED_RECORDS, onProgress })
    .finally(() => showProgress(''));
  if (report.totals.records === 0) throw new Refusal(`${dataset.file} has no rows.`);
  return report;
}

function printReports(reports: DataReport[], findings: Listed[], format: FindingsFormat): void {
  if (format === 'json') return printJson({ findings: findings.map(forJson), files: reports.map(totalsAsJson) });
  if (format === 'sarif') {
    const unchecked = reports.flatMap((report) =>
      describeUncheckedRecords(report).map((what) => ({ where: report.dataset.file, what })),
    );
    return printJson(asSarif(findings, unchecked));
  }
  const lines = findings.map((finding) => (format === 'github' ? asAnnotation(finding) : asParagraph([finding])));
  const hint = findings.length ? ' "--row N" shows a row as the model sees it.' : '';
  const outcome = reports.every(isUnjudged) && findings.length === 0 ? 'No row could be checked' : tally(findings);
  const packing = reports.some(({ shape }) => shape !== 'tokens') ? ' Packing is not modelled.' : '';
  const summary = `${outcome} in ${count(reports.length, 'file')}.${packing}${hint}`;
  const totals = reports.flatMap(totalsLines);
  if (format === 'github') printExactly([...lines, ...[...totals, summary].map(forLog)].join('\n'));
  else print([...lines, ...totals, summary].join('\n'));
}

function printRecord(report: RecordReport, number: number, findings: Listed[], format: FindingsFormat): void {
  if (format === 'json') return printJson({ ...recordAsJson(report), findings: findings.map(forJson) }, 0);
  print([...findings.map((finding) => asParagraph([finding])), ...recordLines(report, number)].join('\n'));
}

export async function runCheckData(model: string, files: NonEmpty<string>, options: DataOptions): Promise<number> {
  const { row: record, format } = options;
  if (record !== undefined && files.length > 1)
    throw new Refusal('--row shows a row of one file. Give only that file.');
  if (record !== undefined && format !== 'text' && format !== 'json')
    throw new Refusal('--row prints text or JSON. Give one of those as --format.');
  if (isDataFile(path.basename(model)) && files.some((file) => isDirectory(file) && !shardsOf(file)))
    throw new Refusal("The model's folder comes first: check-data MODEL FILE.");
  const site = siteOf(model);
  const [first, ...more] = files;
  const datasets = mapAll([...dataSetsAt(first), ...more.flatMap(dataSetsAt)], (file) =>
    datasetOf(site.directory, file, options),
  );
  const checker = new RecordChecker();
  if (!isDirectory(first)) checker.child.start();
  try {
    if (record !== undefined) {
      const [dataset] = datasets;
      const report = await checker.view(dataset, { site }, record, { levelOf: levelsFor(dataset) });
      const findings = listCauses(report);
      printRecord(report, record, findings, format);
      return findings.some(isSerious) || isUnjudged(report) ? 1 : 0;
    }
    const reports: DataReport[] = [];
    for (const dataset of datasets) reports.push(await checkFile(checker, dataset, site));
    const findings = reports.flatMap(listCauses);
    printReports(reports, findings, format);
    const isIncomplete = reports.some(
      (report) => isUnjudged(report) || (options.strict && report.totals.unchecked.size > 0),
    );
    return findings.some(isSerious) || isIncomplete ? 1 : 0;
  } finally {
    checker.child.release();
  }
}
