import path from 'node:path';
import type { TrainingSettings } from '../analysis/dataset/trainer';
import { Refusal } from '../edits/plan';
import { isSerious } from '../engine/check';
import { isDataFile } from '../formats/file-kinds';
import { isDirectory } from '../host/disk';
import { firstOf } from '../text/collections';
import { count } from '../text/wording';
import { configuredDataset, type Dataset, levelsFor } from '../workspace/datasets';
import { type Listed, tally } from '../workspace/listing';
import { type DataReport, RowChecker, type RowReport } from '../workspace/row-checker';
import { describeUncheckedRows, listCauses } from '../workspace/row-listing';
import { type FolderSite, siteOf } from '../workspace/sites';
import { rowAsJson, rowLines, totalsAsJson, totalsLines } from './data-output';
import { asAnnotation, asParagraph, type FindingsFormat, forJson, forLog } from './findings-output';
import { asSarif } from './sarif';
import { print, printJson, showProgress } from './terminal';

/** The first row of a cause, and those that are listed below it. */
const LISTED_ROWS = 4;

export interface DataOptions extends TrainingSettings {
  format: FindingsFormat;
  row?: number;
}

/** A flag beats what the configuration keeps for this file and this model. */
function datasetOf(model: string, file: string, { maxLength, assistantOnly }: DataOptions): Dataset {
  const configured = configuredDataset(file);
  const kept = configured?.model === path.resolve(model) ? configured : undefined;
  return { file, model, maxLength: maxLength ?? kept?.maxLength, assistantOnly: assistantOnly ?? kept?.assistantOnly };
}

async function checkFile(checker: RowChecker, dataset: Dataset, site: FolderSite): Promise<DataReport> {
  const onProgress = (rows: number, share?: number) =>
    showProgress(
      `${path.basename(dataset.file)}: ${count(rows, 'row')}${share ? `, ${Math.floor(100 * share)}%` : ''}`,
    );
  const report = await checker
    .check(dataset, { site }, { levelOf: levelsFor(dataset), mostRows: LISTED_ROWS, onProgress })
    .finally(() => showProgress(''));
  if (report.totals.rows === 0) throw new Refusal(`${dataset.file} has no rows.`);
  return report;
}

function printReports(reports: DataReport[], findings: Listed[], format: FindingsFormat): void {
  if (format === 'json') return printJson({ findings: findings.map(forJson), files: reports.map(totalsAsJson) });
  if (format === 'sarif') {
    const unchecked = reports.flatMap((report) =>
      describeUncheckedRows(report).map((what) => ({ where: report.dataset.file, what })),
    );
    return printJson(asSarif(findings, unchecked));
  }
  const lines = findings.map((finding) => (format === 'github' ? asAnnotation(finding) : asParagraph([finding])));
  const hint = findings.length ? ' "--row N" shows a row as the model sees it.' : '';
  const summary = `${tally(findings)} in ${count(reports.length, 'file')}. Packing is not modelled.${hint}`;
  const totals = reports.flatMap(totalsLines);
  print([...lines, ...(format === 'github' ? totals.map(forLog) : totals), summary].join('\n'));
}

function printRow(report: RowReport, number: number, findings: Listed[], format: FindingsFormat): void {
  if (format === 'json') return printJson({ ...rowAsJson(report), findings: findings.map(forJson) }, 0);
  print([...findings.map((finding) => asParagraph([finding])), ...rowLines(report, number)].join('\n'));
}

export async function runCheckData(model: string, files: string[], options: DataOptions): Promise<number> {
  const { row, format } = options;
  if (row !== undefined && files.length > 1) throw new Refusal('--row shows a row of one file. Give only that file.');
  if (row !== undefined && format !== 'text' && format !== 'json')
    throw new Refusal('--row prints text or JSON. Give one of those as --format.');
  if (isDataFile(path.basename(model)) && files.some(isDirectory))
    throw new Refusal("The model's folder comes first: check-data MODEL FILE.");
  const site = siteOf(model);
  const datasets = files.map((file) => datasetOf(site.directory, file, options));
  const checker = new RowChecker();
  checker.child.start();
  try {
    if (row !== undefined) {
      const dataset = firstOf(datasets);
      const report = await checker.view(dataset, { site }, row, { levelOf: levelsFor(dataset) });
      const findings = listCauses(report);
      printRow(report, row, findings, format);
      return findings.some(isSerious) ? 1 : 0;
    }
    const reports: DataReport[] = [];
    for (const dataset of datasets) reports.push(await checkFile(checker, dataset, site));
    const findings = reports.flatMap(listCauses);
    printReports(reports, findings, format);
    return findings.some(isSerious) ? 1 : 0;
  } finally {
    checker.child.release();
  }
}
