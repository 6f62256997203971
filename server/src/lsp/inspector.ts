import path from 'node:path';
import type { Connection } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { templateFor } from '../analysis/chat/chat';
import { describeUnchecked, uncheckedIn } from '../analysis/pipeline/unchecked';
import { allTokens, describeRows, searchTokens, type Entry } from '../analysis/tokens/token-list';
import { claimable } from '../edits/add';
import { Refusal, type NextStep } from '../edits/plan';
import { labelOf, planRequest } from '../edits/requests';
import { withAnswers } from '../engine/answers';
import { check } from '../engine/check';
import type { Folder } from '../folder/folder';
import { tokenAt } from '../ide/actions';
import { placesOfToken } from '../ide/navigation';
import { templateInputs } from '../inspect/chat-preview';
import { compare, sectionsOf, VERDICTS } from '../inspect/compare';
import { idMap, summaryOf } from '../inspect/id-map';
import { play } from '../inspect/playground';
import { loadsOf } from '../loaders/loads';
import { EDIT_COMMAND, method, type ComparisonView, type Requests, type TokenFilter } from '../protocol/messages';
import { firstIndex, memoize, once } from '../text/collections';
import { readFolderNow } from '../workspace/model-folder';
import { siteOf } from '../workspace/sites';
import { toLocation } from './convert';
import type { Editing } from './editing';
import type { OpenFile, OpenFolders } from './open-folders';
import { preparePlan } from './prepared';

const MOST_ROWS = 500;
const MOST_CHANGES = 200;
const WAYS_ROUND: Record<NextStep, { title: string; change: object }> = {
  append: { title: 'Append After the Last ID', change: { append: true } },
  'renumber-ids': { title: 'Renumber the IDs', change: { ids: true } },
};

/** The table asks for one page after another of the same search. */
const lastSearch = memoize<Folder, { key?: string; entries: Entry[] }>(() => ({ entries: [] }));

function matching(folder: Folder, query: string, filter: TokenFilter): Entry[] {
  const last = lastSearch(folder);
  if (last.key === `${filter} ${query}`) return last.entries;
  const { tokens } = loadsOf(folder).shown.added;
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

async function comparisonView(folders: OpenFolders, open: () => Folder, oldUri: string): Promise<ComparisonView> {
  try {
    const directory = URI.parse(oldUri).fsPath;
    const onDisk = once(() => readFolderNow(folders.workspace, siteOf(directory)));
    const comparison = await withAnswers(open, (folder) =>
      compare(folders.byKey.get(directory)?.snapshot().folder ?? onDisk(), folder),
    );
    const { verdict, reason } = comparison;
    return { verdict, headline: VERDICTS[verdict], reason, sections: sectionsOf(comparison, MOST_CHANGES) };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
    throw error;
  }
}

/** Answers the requests of the extension's commands and inspector. */
export function provideInspector(connection: Connection, folders: OpenFolders, editing: Editing): void {
  function on<Name extends keyof Requests>(
    name: Name,
    answer: (
      openFile: OpenFile,
      params: Requests[Name]['params'] & { uri: string },
    ) => Requests[Name]['result'] | Promise<Requests[Name]['result']>,
  ): void {
    connection.onRequest(method(name), (params: Requests[Name]['params'] & { uri: string }): unknown => {
      const openFile = folders.fileAt(params.uri);
      return openFile ? answer(openFile, params) : null;
    });
  }

  on('summary', ({ folder }, { uri }) =>
    withAnswers(
      () => folders.fileAt(uri)?.folder ?? folder,
      (current) => ({ ...summaryOf(current), unchecked: uncheckedIn(current).map(describeUnchecked) }),
    ),
  );
  on('overview', ({ openFolder, folder, file }) => {
    const found = (level: string) => check(folder).filter(({ severity }) => severity === level).length;
    const name = folder.names.length > 1 && openFolder.directory ? path.basename(openFolder.directory) : file;
    return {
      ...summaryOf(folder),
      folder: name,
      runs: idMap(folder),
      template: templateFor(folder) && templateInputs(folder),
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
  on('locate', (openFile, { token }) => {
    const places = placesOfToken(openFile.folder, token);
    const at =
      places.find(({ file }) => file === openFile.file) ??
      places.find(({ file }) => openFile.openFolder.documents.has(file)) ??
      places[0];
    return at ? toLocation(openFile, at) : null;
  });
  on('locatePlace', (openFile, { at }) => toLocation(openFile, at));
  on('play', async ({ folder }, { uri, input }) => {
    const open = () => folders.fileAt(uri)?.folder ?? folder;
    return { ...(await withAnswers(open, (current) => play(current, input))), encoding: undefined };
  });
  on('compare', ({ folder }, { uri, old }) =>
    comparisonView(folders, () => folders.fileAt(uri)?.folder ?? folder, old),
  );
  on('edit', (first, { uri, request }) => {
    const prepare = () => {
      const openFile = folders.freshFileAt(uri) ?? first;
      return preparePlan(openFile, () => planRequest(openFile.folder, request), true);
    };
    return editing.apply(labelOf(request), prepare, (next) => {
      const { title, change } = WAYS_ROUND[next];
      return { title, command: EDIT_COMMAND, argument: { uri, request: { ...request, ...change } } };
    });
  });
}
