// The edits that the extension's commands ask for, with the buttons that lead on from them.
import { URI } from 'vscode-uri';
import { type Borrowed, describeLacked, lackedByTemplates, namedTokensOf } from '../edits/borrowing';
import type { NextStep } from '../edits/plan';
import { type EditRequest, labelOf, planRequest } from '../edits/requests';
import { standsForFolder } from '../formats/file-kinds';
import { locate } from '../host/paths';
import { type Button, EDIT_COMMAND, type Requests } from '../protocol/messages';
import { count } from '../text/wording';
import { ModelFolder } from '../workspace/model-folder';
import { Workspace } from '../workspace/workspace';
import { Editing } from './editing';
import { type OpenFile, OpenFolders } from './open-folders';
import { type Prepared, prepareEdits, vetInTurns } from './prepared';

const WAYS_ROUND: Record<NextStep, { title: string; change: object }> = {
  append: { title: 'Append After the Last ID', change: { append: true } },
  force: { title: 'Do It Anyway', change: { force: true } },
};

/** The named tokens of the model that a file belongs to, if it belongs to one. */
function tokensBeside(uri: string): Borrowed[] {
  const { directory, name } = locate(URI.parse(uri).fsPath);
  const model = standsForFolder(name) ? new ModelFolder(new Workspace(), { directory }).snapshot().folder : undefined;
  return model ? namedTokensOf(model) : [];
}

export function applyRequest(
  folders: OpenFolders,
  editing: Editing,
  first: OpenFile,
  { uri, request, from }: Requests['edit']['params'] & { uri: string },
): Promise<boolean> {
  const asking = (title: string, other: EditRequest): Button => ({
    title,
    command: EDIT_COMMAND,
    argument: { uri, request: other },
  });
  const prepare = async (): Promise<Prepared> => {
    const openFile = folders.freshFileAt(uri) ?? first;
    const vetted = await vetInTurns(openFile, () => planRequest(openFile.folder, request), true);
    const prepared = prepareEdits(openFile, vetted);
    const borrowed = from === undefined ? [] : lackedByTemplates(vetted.after, tokensBeside(from));
    if (borrowed.length === 0) return prepared;
    const button = asking(`Add ${count(borrowed.length, 'Token')}`, { kind: 'add', tokens: [], borrowed });
    return { ...prepared, notes: [describeLacked(borrowed), ...prepared.notes], button };
  };
  return editing.apply(labelOf(request), prepare, (next) =>
    asking(WAYS_ROUND[next].title, { ...request, ...WAYS_ROUND[next].change }),
  );
}
