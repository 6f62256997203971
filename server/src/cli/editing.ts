import path from 'node:path';
import { templateFor } from '../analysis/chat/chat';
import type { AddOptions } from '../edits/add';
import { isBareWord, isPlainWord } from '../edits/caveats';
import { type NextStep, Refusal } from '../edits/plan';
import { type EditRequest, planRequest } from '../edits/requests';
import { withAnswers } from '../engine/answers';
import { check } from '../engine/check';
import { vet } from '../engine/gate';
import type { Folder } from '../folder/folder';
import { isHalfWritten, type Recovery } from '../folder/interruption';
import { BinaryFile } from '../formats/binary-file';
import { isGguf } from '../formats/file-kinds';
import { type Flags, FLAGS } from '../formats/mention';
import { isDirectory } from '../host/disk';
import { nameInCache } from '../host/hub-cache';
import { recover } from '../host/interrupted';
import { allowInterrupt, withLock } from '../host/lock';
import { changesBetween, writeChanges } from '../host/write';
import { changedTokens } from '../inspect/token-changes';
import { present } from '../text/collections';
import type { Edit } from '../text/span';
import { list, quote, visible } from '../text/wording';
import { readFolderNow } from '../workspace/model-folder';
import { withCache } from '../workspace/model-names';
import { type FolderSite, siteOf } from '../workspace/sites';
import { Workspace } from '../workspace/workspace';
import { readInput } from './input';
import { patchOf } from './patch';
import { paintDiffLine, print, printJson, warn } from './terminal';

export interface EditOptions {
  diff?: boolean;
  format: 'text' | 'json';
}

interface Edited {
  after: Folder;
  rounds: Edit[][];
}

const NEXT_STEPS: Record<NextStep, string> = {
  append: "Use --append, then resize the model's embedding.",
  'renumber-ids': 'Use --ids.',
};

export const explain = ({ message, next }: Refusal): string => (next ? `${message} ${NEXT_STEPS[next]}` : message);

/** Reads a folder, edits it and writes it, under its lock. With `diff` it only says what would change. */
export function editFolder<T extends Edited>(
  workspace: Workspace,
  site: FolderSite,
  { diff, asksLibrary }: EditOptions & { asksLibrary?: boolean },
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
    await allowInterrupt();
    if (!diff) writeChanges(site.directory, changes);
    const cached = changes.length > 0 && nameInCache(site.directory);
    if (cached)
      warn(
        `This folder is in the Hugging Face cache, so the edit changes what from_pretrained("${cached}") returns on this machine. To keep the original, edit a copy of the folder.`,
      );
    const patch = (diff ? changes : []).flatMap((change) => {
      const { name } = change.after;
      const rounds = result.rounds.map((edits) => edits.filter(({ file }) => file === name));
      return patchOf(path.join(site.directory, name).split(path.sep).join('/'), change, rounds);
    });
    return { ...result, before, files: changes.map(({ after }) => after.name), patch };
  };
  return diff ? run() : withLock(site.directory, run);
}

/** For a pipe, the patch stays exact so that it applies. */
export function printPatch(lines: string[]): void {
  if (lines.length) print((process.stdout.isTTY ? lines.map(forTerminal) : lines).join('\n'));
}

const forTerminal = (line: string): string =>
  paintDiffLine(line.replace(/\r$/, '').split('\t').map(visible).join('\t'));

/** Copies beside files that are whole are of no more use. Half an edit is left to the gate, which refuses. */
const harmlessRecovery = ({ interruption }: Folder): Recovery | undefined =>
  isHalfWritten(interruption) ? undefined : interruption?.leave;

export async function runEdit(
  given: string,
  request: EditRequest,
  options: EditOptions,
  hints: string[] = [],
): Promise<number> {
  const workspace = new Workspace();
  const {
    before,
    after,
    notes,
    cautions = [],
    files,
    patch,
  } = await editFolder(workspace, siteOf(given), options, harmlessRecovery, (folder) => {
    const vetted = vet(folder, () => planRequest(folder, request));
    return { ...vetted, rounds: [vetted.edits] };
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

const inShell = (text: string): string => (/^[\w./\\:-]+$/.test(text) ? text : `"${text}"`);

/** The commands that answer the cautions about words. */
function wordHints(folder: string, tokens: string[], { from, special, leadingSpace, diff }: AddingOptions): string[] {
  const words = tokens.filter(isPlainWord);
  const hasFile = from !== undefined && from !== '-' && !leadingSpace;
  const mending = `tokenizer-lens set-flag ${inShell(folder)} ${hasFile ? `--from ${inShell(from)}` : 'TOKEN'} special=false`;
  return [
    special &&
      words.length > 0 &&
      (diff ? 'To keep them in decoded text, use --no-special.' : `To keep them in decoded text, run: ${mending}`),
    !leadingSpace && words.some(isBareWord) && '--leading-space adds words with the space before them.',
  ].flatMap((hint) => hint || []);
}

export type AddingOptions = AddOptions & EditOptions & { from?: string };

export async function runAdd(folder: string, given: string[], options: AddingOptions): Promise<number> {
  const tokens = await tokensNamedIn(given, options.from);
  return runEdit(folder, { kind: 'add', tokens, ...options }, options, wordHints(folder, tokens, options));
}

export async function runSetFlag(
  folder: string,
  given: string[],
  options: EditOptions & { from?: string; family?: boolean },
): Promise<number> {
  const named = options.from === undefined ? given.slice(0, 1) : [];
  const settings = given.slice(named.length);
  if (settings.length === 0) throw new Refusal('Give a token and a flag, such as special=false.');
  const [token = '', ...more] = await tokensNamedIn(named, options.from);
  return runEdit(
    folder,
    { kind: 'set-flag', token, more, flags: parseFlags(settings), family: options.family },
    options,
  );
}

/** A file's text, or the template of another model. */
export async function templateIn(given: string): Promise<string> {
  const source = withCache(given);
  if (!isDirectory(source) && !isGguf(path.basename(source))) return readInput(given);
  const template = templateFor(readFolderNow(new Workspace(), siteOf(source)));
  if (!template) throw new Refusal(`${given} has no chat template. Name a model that has one, or a file.`);
  return template.source;
}

/** The tokens on the command line, and those of a file with one on each line. */
async function tokensNamedIn(given: string[], from: string | undefined): Promise<string[]> {
  const listed = from === undefined ? [] : (await readInput(from)).split(/\r\n|\r|\n/).filter((line) => line.trim());
  if (given.length + listed.length === 0)
    throw new Refusal(from === undefined ? 'Name a token to add, or use --from.' : `${from} holds no token.`);
  return [...given, ...listed];
}

function parseFlags(settings: string[]): Partial<Flags> {
  const entries = settings.map((setting) => {
    const [name, value] = setting.split('=');
    if (!FLAGS.some((flag) => flag === name) || (value !== 'true' && value !== 'false')) {
      throw new Refusal(`${quote(setting)} is not FLAG=true or FLAG=false. The flags are ${list(FLAGS, 5)}.`);
    }
    return [present(name), value === 'true'] as const;
  });
  return Object.fromEntries(entries);
}
