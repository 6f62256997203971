import { CodeActionKind, type Range } from 'vscode-languageserver';
import { Refusal } from '../edits/plan';
import { type Finding, planFix } from '../engine/check';
import { fixAll } from '../engine/fix';
import { changesSomething } from '../engine/gate';
import { Folder } from '../folder/folder';
import { isBinary } from '../formats/file-kinds';
import { findingsAt, hasFixableFault, refactorsAt } from '../ide/actions';
import { interruptedEdit } from '../rules/interrupted-edit';
import { jsonSyntax } from '../rules/json-syntax';
import { mergeConflict } from '../rules/merge-conflict';
import { uniqueBy } from '../text/collections';
import { memoize } from '../text/keeping';
import { inFile, place, type Place } from '../text/span';
import { quote } from '../text/wording';
import { toRange, toSpan } from './convert';
import type { OpenFile } from './open-folders';
import { type Prepare, prepareEdits, prepareEntry, preparePlan, vetInTurns } from './prepared';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.tokenizerLens`;

/** A code action before its edit is made. */
export interface Offer {
  title: string;
  kind: string;
  finding?: Finding;
  preferred?: boolean;
  /** For a fix: whether the gate lets it through. */
  passes?: () => Promise<boolean>;
  prepare: Prepare;
}

/** Whether `kind` is `wanted` or one of its sub-kinds. */
const isKind = (kind: string, wanted: string): boolean => kind === wanted || kind.startsWith(`${wanted}.`);

/** On a fault they come only when asked for by kind. */
export function wantsRefactors({ folder, file }: OpenFile, range: Range, only: string[] | undefined): boolean {
  if (only) return only.some((kind) => isKind(CodeActionKind.Refactor, kind));
  return !hasFixableFault(folder, place(file, toSpan(folder.textOf(file), range)));
}

export function offersAt(openFile: OpenFile, range: Range, only: string[] | undefined): Offer[] {
  const { folder, file } = openFile;
  const where = place(file, toSpan(folder.textOf(file), range));
  const wants = (kind: string) => only?.some((wanted) => isKind(kind, wanted)) ?? kind !== FIX_ALL;
  const findings = wants(CodeActionKind.QuickFix) ? findingsAt(folder, where) : [];
  const refactors = wantsRefactors(openFile, range, only) ? refactorsAt(folder, file, where.start) : [];
  const offers: Offer[] = [
    ...fixing(openFile, findings, range),
    ...findings.flatMap((finding) => ignoring(openFile, finding)),
    ...refactors.map(({ title, plan }) => ({
      title,
      kind: CodeActionKind.Refactor,
      prepare: () => preparePlan(openFile, plan, true),
    })),
    ...(wants(FIX_ALL) ? fixingAll(openFile) : []),
  ];
  return uniqueBy(offers, ({ title }) => title);
}

/** The list is asked for again whenever the cursor moves, and trying a fix on a large file takes a moment. */
const verdicts = memoize<[Folder], Map<string, Promise<boolean>>>(() => new Map());

function passes(openFile: OpenFile, finding: Finding, fix: number): Promise<boolean> {
  const known = verdicts(openFile.folder);
  const key = `${finding.rule} ${finding.index} ${fix}`;
  const verdict =
    known.get(key) ??
    vetInTurns(openFile, () => planFix(openFile.folder, finding, fix), false).then(
      changesSomething,
      (error: unknown) => {
        if (error instanceof Refusal) return error.crash !== undefined;
        throw error;
      },
    );
  known.set(key, verdict);
  return verdict;
}

/** Where two meanings fit, neither is preferred, and the fix for the cursor's line comes first. */
function fixing(openFile: OpenFile, findings: Finding[], { start: cursor }: Range): Offer[] {
  const { folder, file } = openFile;
  const isHere = (at: Place | undefined) => {
    const range = at?.file === file && toRange(folder.textOf(file), at);
    return Number(range && range.start.line <= cursor.line && cursor.line <= range.end.line);
  };
  return findings.flatMap((finding) =>
    [...finding.fixes.entries()]
      .sort(([, a], [, b]) => (a.onRequest && b.onRequest ? isHere(b.at) - isHere(a.at) : 0))
      .map(([index, { title, onRequest }]) => ({
        title,
        kind: CodeActionKind.QuickFix,
        finding,
        preferred: index === 0 && !onRequest,
        passes: () => passes(openFile, finding, index),
        prepare: () => preparePlan(openFile, () => planFix(folder, finding, index), false),
      })),
  );
}

/** What no loader gets past cannot be lived with. */
const NEVER_IGNORED = [interruptedEdit, jsonSyntax, mergeConflict].map(({ name }) => name);

function ignoring({ openFolder, folder }: OpenFile, finding: Finding): Offer[] {
  const { rule, token, at } = finding;
  const existing = openFolder.snapshot().configurationFile;
  const { directory } = openFolder;
  if (finding.stack || NEVER_IGNORED.includes(rule) || directory === undefined || existing?.problems.length) return [];
  const entry = { rule, ...(token !== undefined && { token }), file: folder.configuration.folderPath + at.file };
  const prepare = () => prepareEntry(existing, directory, 'ignore', entry);
  return [
    {
      title: `Ignore ${rule} ${token === undefined ? 'in this file' : `for ${quote(token)}`}`,
      kind: CodeActionKind.QuickFix,
      finding,
      prepare,
    },
  ];
}

function fixingAll(openFile: OpenFile): Offer[] {
  const { folder } = openFile;
  const { after } = fixAll(folder, {});
  const edits = after.editedNames
    .filter((name) => !isBinary(name))
    .flatMap((name) => inFile(name, folder.textOf(name).spliceTo(after.textOf(name))));
  // A hidden byte-order mark is left to its own fix: that writes to the disk, and this may run while a file is saved.
  return edits.length
    ? [
        {
          title: 'Apply all safe tokenizer fixes',
          kind: FIX_ALL,
          prepare: () => prepareEdits(openFile, { edits, notes: [], after: folder.edited(edits) }),
        },
      ]
    : [];
}
