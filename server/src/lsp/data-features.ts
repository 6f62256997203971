import path from 'node:path';
import type { Connection, HoverParams } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { Refusal } from '../edits/plan';
import { isWithin } from '../host/paths';
import { dataSetsAt } from '../host/sources/saved-folder';
import type { Note } from '../inspect/pieces';
import { method, PREVIEW_RECORD_COMMAND, type RecordOfModel, type Requests } from '../protocol/messages';
import { count, grouped } from '../text/wording';
import { configurationAt, requireSound } from '../workspace/configuration';
import type { Dataset } from '../workspace/datasets';
import { tally } from '../workspace/listing';
import {
  describeHarm,
  describeTotals,
  describeTraining,
  isUnjudged,
  listCauses,
  notesOnData,
} from '../workspace/record-listing';
import { type EditorBuffer, Workspace } from '../workspace/workspace';
import { Client } from './client';
import { Datasets } from './datasets';
import { Editing } from './editing';
import { loudly } from './failures';
import { Messages } from './messages';
import type { CheckedRecord } from './open-dataset';
import { type Prepared, prepareEntry } from './prepared';

function describeRecord({ number, verdict }: CheckedRecord): string {
  const title = `**Row ${grouped(number)}**`;
  if (verdict?.length === undefined) return `${title}: its tokens are not known.`;
  const { length, isKept, tokens } = verdict;
  if (!isKept) return `${title}: ${count(length, 'token')}, none of them trained.`;
  return `${title}: ${describeTraining(verdict)}${length > tokens ? `. ${grouped(length - tokens)} more are cut` : ''}.`;
}

/** As Markdown. */
export async function hoverOnRecord(
  datasets: Datasets,
  client: Client,
  { textDocument: { uri }, position }: HoverParams,
): Promise<string | undefined> {
  const open = datasets.at(uri);
  const { report, records = [] } = (await open?.outcome()) ?? {};
  const record = records.findLast(
    ({ line, character }) => line < position.line || (line === position.line && character <= position.character),
  );
  if (!report || !record) return undefined;
  const shown: RecordOfModel = {
    uri,
    number: record.number,
    model: datasets.modelFileOf(report.dataset),
  };
  // A bracket would end the link.
  const query = encodeURIComponent(JSON.stringify([shown]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  const link =
    client.isOwn &&
    record.verdict?.length !== undefined &&
    `[Show it as the model sees it](command:${PREVIEW_RECORD_COMMAND}?${query})`;
  return [describeRecord(record), link].filter(Boolean).join(' ');
}

/** Paths in the file start at it, so that it holds on every machine. */
function prepareKeeping(
  { file, model, ...settings }: Dataset,
  roots: string[],
  buffers: ReadonlyMap<string, EditorBuffer>,
): Prepared {
  const existing = configurationAt(path.dirname(file), buffers);
  if (existing) requireSound(existing);
  const directory = existing
    ? path.dirname(existing.path)
    : (roots.find((root) => isWithin(file, root)) ?? path.dirname(file));
  const relative = (target: string) => path.relative(directory, target).split(path.sep).join('/') || '.';
  const given = Object.entries(settings).filter(([, value]) => value);
  return prepareEntry(existing, directory, 'datasets', {
    files: relative(file),
    model: relative(model),
    ...Object.fromEntries(given),
  });
}

interface Services {
  datasets: Datasets;
  editing: Editing;
  messages: Messages;
  workspace: Workspace;
  roots: () => string[];
}

export function provideData(connection: Connection, { datasets, editing, messages, workspace, roots }: Services): void {
  async function checkAndTell(dataset: Dataset, keep: boolean, title: string): Promise<void> {
    const open = datasets.ask(dataset);
    if (keep && datasets.hasModel(dataset))
      await editing.apply('Keep the settings', () => prepareKeeping(dataset, roots(), workspace.configurationBuffers));
    const { report, failure } = (await open?.outcome()) ?? {};
    if (failure) messages.warn(failure);
    if (!report) return;
    const findings = listCauses(report);
    const outcome = describeHarm(report) || (isUnjudged(report) ? 'No row could be checked.' : `${tally(findings)}.`);
    const button = { title: 'Show Problems', command: 'workbench.actions.view.problems' };
    messages.inform(
      [`${title}${describeTotals(report)} ${outcome}`, ...notesOnData(report)],
      findings.length ? button : undefined,
    );
  }

  connection.onRequest(
    method('dataSettings'),
    loudly(({ uri }: { uri: string }): Requests['dataSettings']['result'] | null => {
      const dataset = datasets.datasetOf(dataSetsAt(URI.parse(uri).fsPath)[0]);
      return dataset ? { ...dataset, model: URI.file(dataset.model).toString() } : null;
    }),
  );

  connection.onRequest(
    method('checkData'),
    loudly(
      async ({ uri, model, maxLength, assistantOnly, keep }: Requests['checkData']['params'] & { uri: string }) => {
        const files = dataSetsAt(URI.parse(uri).fsPath);
        for (const file of files) {
          const dataset = {
            file,
            model: URI.parse(model).fsPath,
            maxLength,
            assistantOnly,
            columns: datasets.datasetOf(file)?.columns,
          };
          await checkAndTell(dataset, keep, files.length > 1 ? `${path.basename(file)}: ` : '');
        }
        return null;
      },
    ),
  );

  connection.onRequest(
    method('row'),
    loudly(async ({ row: record }: Requests['row']['params']): Promise<Requests['row']['result']> => {
      const open = datasets.at(record.uri);
      const failed = (message: string) => ({
        title: '',
        sequences: [],
        notes: [{ level: 'warning' as const, message }],
      });
      if (!open) return failed('That file is no longer checked. Open it, and run "Check Training Data".');
      try {
        const report = await open.view(record.number);
        const notes = listCauses(report).map(({ severity, message }): Note => ({
          level: severity === 'info' ? 'info' : 'warning',
          message,
        }));
        return {
          title: `Row ${grouped(record.number)} of ${path.basename(report.dataset.file)}`,
          sequences: report.sequences,
          notes,
        };
      } catch (error) {
        if (error instanceof Refusal) return failed(error.message);
        throw error;
      }
    }),
  );
}
