import { Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import { RULES } from '../rules';
import { findingsOf, isSerious, planFix, type Finding } from './check';
import { vet } from './gate';

export interface FixOptions {
  unsafe?: boolean;
  /** Only these rules, and then their info findings too. */
  rules?: string[];
}

export interface FixResult {
  after: Folder;
  applied: { finding: Finding; title: string; notes: string[] }[];
  refused: { finding: Finding; title: string; reason: string }[];
}

function chosenFix(finding: Finding, { unsafe, rules }: FixOptions): Finding['fixes'][number] | undefined {
  const named = rules?.includes(finding.rule);
  if (!isSerious(finding) && !named) return undefined;
  const [first] = finding.fixes;
  return finding.fixes.find(({ safe }) => safe) ?? (unsafe && (named || !first?.onRequest) ? first : undefined);
}

/** Applies one fix at a time, each through the gate, until none is left. */
export function fixAll(folder: Folder, options: FixOptions): FixResult {
  const result: FixResult = { after: folder, applied: [], refused: [] };
  const tried = new Set<string>();
  while (applyOne(result, options, tried));
  return result;
}

function applyOne(result: FixResult, options: FixOptions, tried: Set<string>): boolean {
  result.refused = [];
  for (const rule of RULES.filter(({ name }) => options.rules?.includes(name) ?? true)) {
    for (const finding of findingsOf(result.after, rule)) {
      const fix = chosenFix(finding, options);
      // A finding that comes back as it was means that two fixes undo each other.
      const key = `${finding.at.file} ${finding.at.start} ${finding.message}`;
      if (!fix || tried.has(key)) continue;
      try {
        const { after, edits, notes } = vet(
          result.after,
          () => planFix(result.after, finding, finding.fixes.indexOf(fix)),
          false,
        );
        if (edits.length === 0) continue;
        tried.add(key);
        result.after = after;
        result.applied.push({ finding, title: fix.title, notes });
        return true;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        result.refused.push({ finding, title: fix.title, reason: error.message });
      }
    }
  }
  return false;
}
