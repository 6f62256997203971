import path from 'node:path';
import type { Connection } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { templateFor } from '../analysis/chat/chat';
import { allTokens, describeRows, searchTokens, type TokenList } from '../analysis/tokens/token-list';
import { claimable } from '../edits/add';
import { nameCaveats, splitWordCaveats } from '../edits/caveats';
import type { NextStep } from '../edits/plan';
import { nameRefusal } from '../edits/rename';
import { labelOf, planRequest } from '../edits/requests';
import { withAnswers } from '../engine/answers';
import { check } from '../engine/check';
import type { Folder } from '../folder/folder';
import { tokenAt } from '../ide/actions';
import { placesOfToken } from '../ide/navigation';
import { templateInputs } from '../inspect/chat-preview';
import { idMap, summaryOf } from '../inspect/id-map';
import { whyNoTokenizer } from '../inspect/packed';
import { play } from '../inspect/playground';
import { loadsOf } from '../loaders/loads';
import { describeUnchecked, uncheckedIn } from '../phrases/unchecked';
import { EDIT_COMMAND, method, type Requests, type TokenFilter } from '../protocol/messages';
import { firstIndex, firstOf, memoize } from '../text/collections';
import type { ComparedSide } from '../workspace/comparing';
import { toLocation } from './convert';
import type { Editing } from './editing';
import { logFailure, loudly } from './failures';
import { runApart } from './jobs';
import { unlinked } from './messages';
import type { OpenFile, OpenFolders } from './open-folders';
import { preparePlan } from './prepared';

const MOST_ROWS = 500;

const WAYS_ROUND: Record<NextStep, { title: string; change: object }> = {
  append: { title: 'Append After the Last ID', change: { append: true } },
  'renumber-ids': { title: 'Renumber the IDs', change: { ids: true } },
};

/** The table asks for one page after another of the same search. */
const lastSearch = memoize<Folder, { key?: string; found: TokenList }>(() => ({ found: [] }));

function matching(folder: Folder, query: string, filter: TokenFilter): TokenList {
  const last = lastSearch(folder);
  const key = `${filter} ${query}`;
  if (last.key === key) return last.found;

  const added = loadsOf(folder)
    .shown.added.tokens.values()
    .filter(({ flags }) => filter === 'added' || flags.special);
  const among =
    filter === 'all'
      ? undefined
      : new Set((filter === 'free' ? claimable(folder) : added).map(({ content }) => content));
  return Object.assign(last, { key, found: searchTokens(folder, query, among) }).found;
}

function sideAt(folders: OpenFolders, key: string): ComparedSide {
  const { model, documents = [] } = folders.byKey.get(key) ?? {};
  return { site: model?.site, path: key, texts: new Map([...documents].map(([name, { text }]) => [name, text.bytes])) };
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
    connection.onRequest(
      method(name),
      loudly((params: Requests[Name]['params'] & { uri: string }): unknown => {
        const openFile = folders.fileAt(params.uri);
        return openFile ? answer(openFile, params) : null;
      }),
    );
  }

  on('summary', ({ folder }, { uri }) =>
    withAnswers(
      () => folders.fileAt(uri)?.folder ?? folder,
      (current) => {
        // The rules may be the ones to find that the library does not answer.
        check(current);
        return {
          ...summaryOf(current),
          unchecked: uncheckedIn(current).map(describeUnchecked),
          isLone: current.names.length === 1,
        };
      },
    ),
  );
  on('overview', ({ openFolder, folder, file }) => {
    const found = (level: string) => check(folder).filter(({ severity }) => severity === level).length;
    const name =
      folder.names.length > 1 && openFolder.directory && !folder.packedIn ? path.basename(openFolder.directory) : file;
    return {
      ...summaryOf(folder),
      folder: name,
      runs: idMap(folder),
      template: templateFor(folder) && templateInputs(folder),
      unreadable: whyNoTokenizer(folder),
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
  on('rowOfId', ({ folder }, { id }) => {
    const all = allTokens(folder);
    return firstIndex(all.length, (row) => (firstOf(all.slice(row, row + 1)).id ?? Infinity) >= id);
  });
  on(
    'tokenAt',
    ({ folder, file }, { position }) => tokenAt(folder, file, folder.textOf(file).offsetAt(position)) ?? null,
  );
  on('judgeName', ({ folder }, { name }) => {
    const refusal = nameRefusal(folder, name);
    const message = refusal ?? [...nameCaveats(folder, [name]), ...splitWordCaveats(folder, [name])].join(' ');
    return message ? { message: unlinked(message), isRefused: refusal !== undefined } : null;
  });
  on('locate', (openFile, { token }) => {
    const places = placesOfToken(openFile.folder, token);
    const at =
      places.find(({ file }) => file === openFile.file) ??
      places.find(({ file }) => openFile.openFolder.documents.has(file)) ??
      places[0];
    return at && !openFile.folder.packedIn ? toLocation(openFile, at) : null;
  });
  on('locatePlace', (openFile, { at }) => (openFile.folder.packedIn ? null : toLocation(openFile, at)));
  on('play', async ({ folder, file }, { uri, input: given }) => {
    const shown = folder.textFile(file);
    const input = {
      ...given,
      templateName: shown?.kind === 'namedTemplate' ? shown.facts.templates[0]?.name : undefined,
    };
    const open = () => folders.fileAt(uri)?.folder ?? folder;
    return { ...(await withAnswers(open, (current) => play(current, input))), encoding: undefined };
  });
  on('compare', ({ openFolder }, { old }) => {
    const sides = [URI.parse(old).fsPath, openFolder.key].map((key) => sideAt(folders, key));
    return runApart('compare', sides).catch((error: unknown) => ({ error: logFailure(error) }));
  });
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
