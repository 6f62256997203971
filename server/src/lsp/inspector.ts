import path from 'node:path';
import type { Connection } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { templateFor } from '../analysis/chat/chat';
import { claimable } from '../analysis/placeholders/families';
import { nextId } from '../analysis/tokens/shifts';
import { describeRows, placeOfId, searchTokens, type TokenList } from '../analysis/tokens/token-list';
import { rowCount } from '../analysis/weights/embedding';
import { nameCaveats, splitWordCaveats } from '../edits/caveats';
import { nameRefusal } from '../edits/rename';
import { nextPlaceholder } from '../edits/reserve';
import { withAnswers } from '../engine/answers';
import { check } from '../engine/check';
import { kindOf, uncheckedIn } from '../engine/subjects';
import type { Folder } from '../folder/folder';
import { tokenAt } from '../ide/actions';
import { placesOfToken } from '../ide/navigation';
import { templateInputs } from '../inspect/chat-preview';
import { idMap, summaryOf } from '../inspect/id-map';
import { whyNoTokenizer } from '../inspect/packed';
import { play } from '../inspect/playground';
import { loadsOf } from '../loaders/loads';
import { describeUnchecked } from '../phrases/unchecked';
import { method, type Requests, type TokenFilter } from '../protocol/messages';
import { keepLast } from '../text/keeping';
import type { ComparedSide } from '../workspace/comparing';
import { toLocation } from './convert';
import { applyRequest } from './edit-requests';
import type { Editing } from './editing';
import { logFailure, loudly } from './failures';
import { runApart } from './jobs';
import { unlinked } from './messages';
import type { OpenFile, OpenFolders } from './open-folders';

const MOST_ROWS = 500;

/** The table asks for one page after another of the same search. */
const matching = keepLast((folder: Folder, query: string, filter: TokenFilter): TokenList => {
  const added = loadsOf(folder)
    .shown.added.tokens.values()
    .filter(({ flags }) => filter === 'added' || flags.special);
  const among =
    filter === 'all'
      ? undefined
      : new Set((filter === 'free' ? claimable(folder) : added).map(({ content }) => content));
  return searchTokens(folder, query, among);
});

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
      folder.names.length > 1 && openFolder.directory && folder.subject.kind === 'folder'
        ? path.basename(openFolder.directory)
        : file;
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
      isReadOnly: !kindOf(folder).hasTexts,
      rows: describeRows(folder, entries.slice(start, start + Math.min(count, MOST_ROWS))),
    };
  });
  on('rowOfId', ({ folder }, { id }) => placeOfId(folder, id));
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
    return at && kindOf(openFile.folder).hasTexts ? toLocation(openFile, at) : null;
  });
  on('locatePlace', (openFile, { at }) => (kindOf(openFile.folder).hasTexts ? toLocation(openFile, at) : null));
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
  on('room', ({ folder }) => {
    const spareRows = (rowCount(folder) ?? NaN) - (nextId(folder) ?? NaN);
    return { name: nextPlaceholder(folder), spareRows: spareRows >= 0 ? spareRows : null };
  });
  on('edit', (openFile, params) => applyRequest(folders, editing, openFile, params));
}
