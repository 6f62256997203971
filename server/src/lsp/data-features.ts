import path from 'node:path';
import type { Connection, HoverParams } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { Refusal } from '../edits/plan';
import { isWithin } from '../host/paths';
import type { Note } from '../inspect/pieces';
import { method, PREVIEW_ROW_COMMAND, type Requests, type ShownRow } from '../protocol/messages';
import { count, grouped } from '../text/wording';
import { configurationAt, requireSound } from '../workspace/configuration';
import type { Dataset } from '../workspace/datasets';
import { tally } from '../workspace/listing';
import { describeTotals, describeTraining, listCauses, notesOnData } from '../workspace/row-listing';
import { type EditorBuffer, Workspace } from '../workspace/workspace';
import { Client } from './client';
import { Datasets } from './datasets';
import { Editing } from './editing';
import { loudly } from './failures';
import { Messages } from './messages';
import type { CheckedRow } from './open-dataset';
import { type Prepared, prepareEntry } from './prepared';

function describeRow({ number, verdict }: CheckedRow): string {
  const title = `**Row ${grouped(number)}**`;
  if (verdict?.length === undefined) return `${title}: its tokens are not known.`;
  const { length, isKept, tokens } = verdict;
  if (!isKept) return `${title}: ${count(length, 'token')}, none of them trained.`;
  return `${title}: ${describeTraining(verdict)}${length > tokens ? `. ${grouped(length - tokens)} more are cut` : ''}.`;
}

/** As Markdown. */
export async function hoverOnRow(
  datasets: Datasets,
  client: Client,
  { textDocument: { uri }, position }: HoverParams,
): Promise<string | undefined> {
  const open = datasets.at(uri);
  const { report, rows = [] } = (await open?.outcome()) ?? {};
  const row = rows.findLast(
    ({ line, character }) => line < position.line || (line === position.line && character <= position.character),
  );
  if (!report || !row) return undefined;
  const shown: ShownRow & { model: string } = { uri, number: row.number, model: datasets.modelFileOf(report.dataset) };
  // A bracket would end the link.
  const query = encodeURIComponent(JSON.stringify([shown]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  const link =
    client.isOwn &&
    row.verdict?.length !== undefined &&
    `[Show it as the model sees it](command:${PREVIEW_ROW_COMMAND}?${query})`;
  return [describeRow(row), link].filter(Boolean).join(' ');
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
  connection.onRequest(
    method('checkData'),
    loudly(
      async ({ uri, model, maxLength, assistantOnly, keep }: Requests['checkData']['params'] & { uri: string }) => {
        const dataset = { file: URI.parse(uri).fsPath, model: URI.parse(model).fsPath, maxLength, assistantOnly };
        const open = datasets.ask(dataset);
        if (keep)
          await editing.apply('Keep the settings', () =>
            prepareKeeping(dataset, roots(), workspace.configurationBuffers),
          );
        const { report, failure } = (await open.outcome()) ?? {};
        if (failure) messages.warn(failure);
        if (!report) return null;
        const findings = listCauses(report);
        const button = { title: 'Show Problems', command: 'workbench.actions.view.problems' };
        messages.inform(
          [`${describeTotals(report)} ${tally(findings)}.`, ...notesOnData(report)],
          findings.length ? button : undefined,
        );
        return null;
      },
    ),
  );

  connection.onRequest(
    method('row'),
    loudly(async ({ row }: Requests['row']['params']): Promise<Requests['row']['result']> => {
      const open = datasets.at(row.uri);
      const failed = (message: string) => ({
        title: '',
        sequences: [],
        notes: [{ level: 'warning' as const, message }],
      });
      if (!open) return failed('That file is no longer checked. Open it, and run "Check Training Data".');
      try {
        const report = await open.view(row.number);
        const notes = listCauses(report).map(({ severity, message }): Note => ({
          level: severity === 'info' ? 'info' : 'warning',
          message,
        }));
        return {
          title: `Row ${grouped(row.number)} of ${path.basename(report.dataset.file)}`,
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
