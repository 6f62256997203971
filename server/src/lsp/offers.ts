import { CodeActionKind, type Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { INTERNAL_ERROR, type Finding } from '../engine/check';
import { CONFIGURATION_FILE, ignoreSplices } from '../engine/configuration-file';
import { fixAll } from '../engine/fix';
import { findingsAt, hasFixableFault, refactorsAt } from '../features/actions';
import { TextBuffer } from '../text/text-buffer';
import { uniqueBy } from '../text/collections';
import { inFile, place } from '../text/span';
import { quote } from '../text/wording';
import { toSpan, toTextEdits } from './convert';
import type { Subject } from './workspace';
import { prepareEdits, preparePlan, type Prepared } from './workspace-edits';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.tokenizerLens`;

/** A code action before its edit is made. */
export interface Offer {
  title: string;
  kind: string;
  finding?: Finding;
  preferred?: boolean;
  prepare: () => Prepared;
}

/** Whether `kind` is `wanted` or one of its sub-kinds. */
const isKind = (kind: string, wanted: string): boolean => kind === wanted || kind.startsWith(`${wanted}.`);

/** On a fault they come only when asked for by kind. */
export function wantsRefactors({ folder, file }: Subject, range: Range, only: string[] | undefined): boolean {
  if (only) return only.some((kind) => isKind(CodeActionKind.Refactor, kind));
  return !hasFixableFault(folder, place(file, toSpan(folder.textOf(file), range)));
}

export function offersAt(subject: Subject, range: Range, only: string[] | undefined): Offer[] {
  const { folder, file } = subject;
  const where = place(file, toSpan(folder.textOf(file), range));
  const wants = (kind: string) => only?.some((wanted) => isKind(kind, wanted)) ?? kind !== FIX_ALL;
  const findings = wants(CodeActionKind.QuickFix) ? findingsAt(folder, where) : [];
  const refactors = wantsRefactors(subject, range, only) ? refactorsAt(folder, file, where.start) : [];
  const offers: Offer[] = [
    ...findings.flatMap((finding) =>
      finding.fixes.map(({ title, plan }, index) => ({
        title,
        kind: CodeActionKind.QuickFix,
        finding,
        preferred: index === 0,
        prepare: () => preparePlan(subject, plan, false),
      })),
    ),
    ...findings.flatMap((finding) => ignoring(subject, finding)),
    ...refactors.map(({ title, plan }) => ({
      title,
      kind: CodeActionKind.Refactor,
      prepare: () => preparePlan(subject, plan, true),
    })),
    ...(wants(FIX_ALL) ? fixingAll(subject) : []),
  ];
  return uniqueBy(offers, ({ title }) => title);
}

function ignoring({ home, folder }: Subject, finding: Finding): Offer[] {
  const { rule, token, at } = finding;
  const existing = home.snapshot().configurationFile;
  if (rule === INTERNAL_ERROR || home.directory === undefined || existing?.problems.length) return [];
  const entry = { rule, ...(token !== undefined && { token }), file: folder.configuration.folderPath + at.file };
  const prepare = () => {
    const edits = toTextEdits(
      existing?.source.text ?? TextBuffer.from(''),
      ignoreSplices(existing?.source.text, entry),
    );
    const uri = existing?.uri ?? URI.file(home.pathOf(CONFIGURATION_FILE)!).toString();
    return {
      documents: [{ uri, version: existing?.version ?? null, edits, creates: !existing }],
      notes: [],
      links: [],
      saveNow: true,
    };
  };
  return [
    {
      title: `Ignore ${rule} ${token === undefined ? 'in this file' : `for ${quote(token)}`}`,
      kind: CodeActionKind.QuickFix,
      finding,
      prepare,
    },
  ];
}

function fixingAll(subject: Subject): Offer[] {
  const { folder } = subject;
  const { after } = fixAll(folder, {});
  const edits = after.editedNames.flatMap((name) => inFile(name, folder.textOf(name).spliceTo(after.textOf(name))));
  // A hidden byte-order mark is left to its own fix: that writes to the disk, and this may run while a file is saved.
  return edits.length
    ? [{ title: 'Apply all safe tokenizer fixes', kind: FIX_ALL, prepare: () => prepareEdits(subject, edits) }]
    : [];
}
