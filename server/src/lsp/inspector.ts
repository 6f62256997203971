import path from 'node:path';
import type { Connection } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { claimable } from '../edits/add';
import { Refusal } from '../edits/plan';
import { planRequest } from '../edits/requests';
import { check } from '../engine/check';
import { tokenAt } from '../features/actions';
import { compare, sectionsOf, VERDICTS } from '../features/compare';
import { idMap, summaryOf } from '../features/id-map';
import { placesOfToken } from '../features/navigation';
import { play } from '../features/playground';
import { allTokens, describeRows, searchTokens, shownLoad, type Entry } from '../features/token-list';
import type { NativeEncoder } from '../host/encoder';
import { FolderReader, siteOf } from '../host/folders';
import { templateFor } from '../model/chat';
import type { Folder } from '../model/folder';
import { firstIndex, memoize } from '../text/collections';
import { toLocation } from './convert';
import { method, type ComparisonView, type Requests, type TokenFilter } from './protocol';
import type { Subject, Workspace } from './workspace';
import { preparePlan, type Editing } from './workspace-edits';

const MOST_ROWS = 500;
const MOST_CHANGES = 200;

/** The table asks for one page after another of the same search. */
const lastSearch = memoize<Folder, { key?: string; entries: Entry[] }>(() => ({ entries: [] }));

function matching(folder: Folder, query: string, filter: TokenFilter): Entry[] {
  const last = lastSearch(folder);
  if (last.key === `${filter} ${query}`) return last.entries;
  const { tokens } = shownLoad(folder).added;
  const free = new Set(claimable(folder).map(({ content }) => content));
  const passes = ({ content }: Entry) =>
    filter === 'free'
      ? free.has(content)
      : filter === 'special'
        ? tokens.get(content)?.flags.special
        : tokens.has(content);
  const found = searchTokens(folder, query);
  return Object.assign(last, { key: `${filter} ${query}`, entries: filter === 'all' ? found : found.filter(passes) })
    .entries;
}

function comparisonView(workspace: Workspace, folder: Folder, oldUri: string): ComparisonView {
  try {
    const directory = URI.parse(oldUri).fsPath;
    const comparison = compare(
      workspace.folders.get(directory)?.snapshot().folder ?? new FolderReader().open(siteOf(directory)),
      folder,
    );
    const { verdict, reason } = comparison;
    return { verdict, headline: VERDICTS[verdict], reason, sections: sectionsOf(comparison, MOST_CHANGES) };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
    throw error;
  }
}

/** Answers the requests of the extension's commands and inspector. */
export function provideInspector(
  connection: Connection,
  workspace: Workspace,
  editing: Editing,
  encoder: NativeEncoder,
): void {
  function on<Name extends keyof Requests>(
    name: Name,
    answer: (
      subject: Subject,
      params: Requests[Name]['params'] & { uri: string },
    ) => Requests[Name]['result'] | Promise<Requests[Name]['result']>,
  ): void {
    connection.onRequest(method(name), (params: Requests[Name]['params'] & { uri: string }): unknown => {
      const subject = workspace.subject(params.uri);
      return subject ? answer(subject, params) : null;
    });
  }

  on('summary', ({ folder }) => summaryOf(folder));
  on('overview', ({ home, folder, file }) => {
    const found = (level: string) => check(folder).filter(({ severity }) => severity === level).length;
    const name = folder.names.length > 1 && home.directory ? path.basename(home.directory) : file;
    return {
      ...summaryOf(folder),
      folder: name,
      runs: idMap(folder),
      hasTemplate: templateFor(folder) !== undefined,
      errors: found('error'),
      warnings: found('warning'),
    };
  });
  on('tokens', ({ folder }, { query, filter, start, count }) => {
    const entries = matching(folder, query, filter);
    return {
      total: entries.length,
      rows: describeRows(folder, entries.slice(start, start + Math.min(count, MOST_ROWS))),
    };
  });
  on('rowOfId', ({ folder }, { id }) =>
    firstIndex(allTokens(folder).length, (row) => (allTokens(folder)[row]!.id ?? Infinity) >= id),
  );
  on(
    'tokenAt',
    ({ folder, file }, { position }) => tokenAt(folder, file, folder.textOf(file).offsetAt(position)) ?? null,
  );
  on('locate', (subject, { token }) => {
    const places = placesOfToken(subject.folder, token);
    const at =
      places.find(({ file }) => file === subject.file) ??
      places.find(({ file }) => subject.home.documents.has(file)) ??
      places[0];
    return at ? toLocation(subject, at) : null;
  });
  on('play', async ({ folder }, { input }) => ({
    ...(await play(folder, input, encoder.encode)),
    encoding: undefined,
  }));
  on('compare', ({ folder }, { old }) => comparisonView(workspace, folder, old));
  on('edit', (first, { uri, request }) =>
    editing.apply(() => {
      const subject = workspace.subject(uri) ?? first;
      return preparePlan(subject, () => planRequest(subject.folder, request), true);
    }),
  );
}
