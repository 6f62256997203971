import { CodeActionKind, type Range } from 'vscode-languageserver';
import { type Finding, planFix } from '../engine/check';
import { fixAll } from '../engine/fix';
import { isBinary } from '../formats/file-kinds';
import { findingsAt, hasFixableFault, refactorsAt } from '../ide/actions';
import { interruptedEdit } from '../rules/interrupted-edit';
import { present, uniqueBy } from '../text/collections';
import { inFile, place } from '../text/span';
import { quote } from '../text/wording';
import { toSpan } from './convert';
import type { OpenFile } from './open-folders';
import { type Prepare, prepareEdits, prepareEntry, preparePlan } from './prepared';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.tokenizerLens`;

/** A code action before its edit is made. */
export interface Offer {
  title: string;
  kind: string;
  finding?: Finding;
  preferred?: boolean;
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
    ...findings.flatMap((finding) =>
      finding.fixes.map(({ title }, index) => ({
        title,
        kind: CodeActionKind.QuickFix,
        finding,
        preferred: index === 0,
        prepare: () => preparePlan(openFile, () => planFix(folder, finding, index), false),
      })),
    ),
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

function ignoring({ openFolder, folder }: OpenFile, finding: Finding): Offer[] {
  const { rule, token, at } = finding;
  const existing = openFolder.snapshot().configurationFile;
  if (finding.stack || rule === interruptedEdit.name || openFolder.directory === undefined || existing?.problems.length)
    return [];
  const entry = { rule, ...(token !== undefined && { token }), file: folder.configuration.folderPath + at.file };
  const prepare = () => prepareEntry(existing, present(openFolder.directory), 'ignore', entry);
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
