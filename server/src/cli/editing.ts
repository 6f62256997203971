import path from 'node:path';
import { type NextStep, Refusal } from '../edits/plan';
import { type EditRequest, planRequest } from '../edits/requests';
import { withAnswers } from '../engine/answers';
import { check } from '../engine/check';
import { vet } from '../engine/gate';
import type { Folder } from '../folder/folder';
import { isHalfWritten, type Recovery } from '../folder/interruption';
import { BinaryFile } from '../formats/binary-file';
import { nameInCache } from '../host/hub-cache';
import { recover } from '../host/interrupted';
import { allowInterrupt, withLock } from '../host/lock';
import { linkedFolderOf } from '../host/paths';
import { changesBetween, type FileChange, writeChanges } from '../host/write';
import { changedTokens } from '../inspect/token-changes';
import { isDefined } from '../text/collections';
import type { Edit } from '../text/span';
import { list, visible } from '../text/wording';
import { readFolderNow } from '../workspace/model-folder';
import { type FolderSite, siteOf } from '../workspace/sites';
import { Workspace } from '../workspace/workspace';
import { patchOf } from './patch';
import { useEarlier } from './since';
import { paintDiffLine, print, printExactly, printJson, warn } from './terminal';

export interface EditOptions {
  diff?: boolean;
  force?: boolean;
  since?: string;
  format: 'text' | 'json';
}

interface Edited {
  after: Folder;
  rounds: Edit[][];
}

const NEXT_STEPS: Record<NextStep, string> = {
  append: "Use --append, then resize the model's embedding.",
  force: 'If you do mean it, use --force.',
};

export const explain = ({ message, next }: Refusal): string => (next ? `${message} ${NEXT_STEPS[next]}` : message);

/** Reads a folder, edits it and writes it, under its lock. With `diff` it only says what would change. */
export function editFolder<T extends Edited>(
  workspace: Workspace,
  site: FolderSite,
  { diff, force, asksLibrary }: EditOptions & { asksLibrary?: boolean },
  recoveryOf: (folder: Folder) => Recovery | undefined,
  edit: (folder: Folder) => T,
): Promise<T & { before: Folder; files: string[]; patch: string[] }> {
  function recovered(): Folder {
    const folder = readFolderNow(workspace, site);
    const recovery = diff ? undefined : recoveryOf(folder);
    if (!recovery) return folder;
    recover(site.directory, recovery);
    return recovered();
  }

  const run = async () => {
    const before = recovered();
    // Asking first spares `fix` a second run.
    if (asksLibrary) await withAnswers(() => before, check);
    const result = await withAnswers(() => before, edit);
    const changes = changesBetween(before, result.after);
    for (const { after } of diff ? changes : [])
      if (after instanceof BinaryFile) warn(`${after.name} would change too, and a patch cannot hold that.`);
    if (!diff && !force) requireOwn(site.directory, changes);
    await allowInterrupt();
    if (!diff) writeChanges(site.directory, changes);
    const patch = (diff ? changes : []).flatMap((change) => {
      const { name } = change.after;
      const rounds = result.rounds.map((edits) => edits.filter(({ file }) => file === name));
      return patchOf(path.join(site.directory, name).split(path.sep).join('/'), change, rounds);
    });
    return { ...result, before, files: changes.map(({ after }) => after.name), patch };
  };
  return diff ? run() : withLock(site.directory, run);
}

/** Other programs and models read the cache's files, and those behind a linked folder. */
function requireOwn(directory: string, changes: FileChange[]): void {
  const cached = changes.length > 0 && nameInCache(directory);
  if (cached)
    throw new Refusal(
      `Refused: this folder is in the Hugging Face cache, so the edit would change what from_pretrained("${cached}") returns on this machine. Edit a copy, such as that from: hf download ${cached} --local-dir my-model.`,
      { next: 'force' },
    );
  const linked = changes.map(({ after }) => linkedFolderOf(directory, after.name)).find(isDefined);
  if (linked)
    throw new Refusal(
      `Refused: ${linked} is a link to another folder, which other models may share. Put a copy of that folder in its place.`,
      { next: 'force' },
    );
}

/** For a pipe, the patch stays exact so that it applies. */
export function printPatch(lines: string[]): void {
  if (lines.length) printExactly((process.stdout.isTTY ? lines.map(forTerminal) : lines).join('\n'));
}

const forTerminal = (line: string): string =>
  paintDiffLine(line.replace(/\r$/, '').split('\t').map(visible).join('\t'));

/** Copies beside files that are whole are of no more use. Half an edit is left to the gate, which refuses. */
const harmlessRecovery = ({ interruption }: Folder): Recovery | undefined =>
  isHalfWritten(interruption) ? undefined : interruption?.leave;

interface Advice {
  /** They follow the plan's cautions, if it has any. */
  hints?: string[];
  /** More notes, from the folder as it will be. */
  advise?: (after: Folder) => string[];
}

export async function runEdit(
  given: string,
  request: EditRequest,
  options: EditOptions,
  { hints = [], advise }: Advice = {},
): Promise<number> {
  const workspace = new Workspace();
  const site = siteOf(given);
  useEarlier(workspace, [site], options.since);
  const {
    before,
    after,
    notes,
    cautions = [],
    files,
    patch,
  } = await editFolder(workspace, site, options, harmlessRecovery, (folder) => {
    const vetted = vet(folder, () => planRequest(folder, { ...request, force: options.force }));
    return { ...vetted, notes: [...vetted.notes, ...(advise?.(vetted.after) ?? [])], rounds: [vetted.edits] };
  }).finally(() => workspace.release());

  const lead = cautions.length ? [...cautions, ...hints] : [];
  if (options.format === 'json')
    printJson({
      written: !options.diff,
      files,
      tokens: changedTokens(before, after),
      notes,
      patch: patch.length ? `${patch.join('\n')}\n` : null,
    });
  else if (options.diff) {
    printPatch(patch);
    for (const line of lead) warn(line);
  } else
    print(
      [...lead, ...notes.slice(cautions.length), files.length ? `Wrote ${list(files, 12)}.` : 'Nothing changed.']
        .map(visible)
        .join('\n'),
    );
  return 0;
}
