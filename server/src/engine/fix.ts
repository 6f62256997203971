import { vocabularyOf } from '../analysis/tokens/ids';
import { joinPlans, type Plan, Refusal } from '../edits/plan';
import type { Folder } from '../folder/folder';
import type { Recovery } from '../folder/interruption';
import { slotsOf } from '../folder/slots';
import { RULES } from '../rules';
import { interruptedEdit } from '../rules/interrupted-edit';
import type { Rule } from '../rules/rule';
import { firstReaching } from '../text/collections';
import { byStart, type Edit, overlaps } from '../text/span';
import { everyFindingOf, type Finding, isSerious, planFix } from './check';
import { passesGate, vet } from './gate';
import { requireEditable } from './subjects';

export interface FixOptions {
  unsafe?: boolean;
  /** Only these rules, and then their info findings too. */
  rules?: string[];
}

export interface FixResult {
  after: Folder;
  /** The edits of each round. They refer to the files as the round before left them. */
  rounds: Edit[][];
  applied: { finding: Finding; title: string; notes: string[] }[];
  refused: { finding: Finding; title: string; reason: string }[];
}

interface Candidate {
  finding: Finding;
  title: string;
  plan: Plan;
}

type ListedFix = Finding['fixes'][number];

function chosenFix(folder: Folder, finding: Finding, { unsafe, rules }: FixOptions): ListedFix | undefined {
  const { fixes, rule } = finding;
  const isNamed = rules?.includes(rule) === true;
  if (!isSerious(finding) && !isNamed) return undefined;
  const passes = (_: ListedFix, index: number) => passesGate(folder, () => planFix(folder, finding, index));
  // Asked for by name, a fix may stand in for a first one that the gate refuses.
  const first = () => (isNamed && fixes.length > 1 ? fixes.find(passes) : undefined) ?? fixes[0];
  return fixes.find(({ safe }) => safe) ?? (unsafe ? first() : undefined);
}

const mayTake = ({ rule }: Finding, { onRequest }: ListedFix, { rules }: FixOptions): boolean =>
  !onRequest || rules?.includes(rule) === true;

/** Trying a fix takes time for each entry of the vocabulary, and some ten times that for an added token. */
const TRIAL_BUDGET = 400_000;

/**
 * The findings, each with those of its fixes that the gate lets through. An info's are not tried, since a sound folder
 * would wait for that. In a large folder, only those of the first faults are.
 */
export function withFixesOnOffer(folder: Folder, findings: Finding[]): Finding[] {
  const faults = findings.filter((finding) => isSerious(finding) && finding.fixes.length > 0);
  // While answers are awaited, `withAnswers` will throw this result away.
  if (faults.length === 0 || folder.awaited.length > 0) return findings;
  const cost = (vocabularyOf(folder)?.size ?? 0) + 10 * slotsOf(folder).length;
  const tried = faults.slice(0, TRIAL_BUDGET / cost);
  return findings.map((one) => (tried.includes(one) ? { ...one, fixes: fixesOnOffer(folder, one) } : one));
}

/** Without a fault's first fix, none of the others is what the hand meant. */
function fixesOnOffer(folder: Folder, finding: Finding): ListedFix[] {
  const { fixes } = finding;
  const passing = fixes.filter((_, index) => passesGate(folder, () => planFix(folder, finding, index)));
  return passing[0] === fixes[0] ? passing : passing.map((fix) => ({ ...fix, onRequest: !fix.safe || undefined }));
}

/** The recovery that `fix` makes before anything else, and on disk. */
export function chosenRecovery(folder: Folder, options: FixOptions): (Candidate & { recovery: Recovery }) | undefined {
  const [finding] =
    options.rules?.includes(interruptedEdit.name) === false ? [] : everyFindingOf(folder, interruptedEdit);
  const fix = finding && chosenFix(folder, finding, options);
  if (!fix || !mayTake(finding, fix, options)) return undefined;
  const plan = planFix(folder, finding, finding.fixes.indexOf(fix));
  return plan.recovery && { finding, title: fix.title, plan, recovery: plan.recovery };
}

/** A finding that comes back as it was means that two fixes undo each other. */
const keyOf = ({ at, message }: Finding): string => `${at.file} ${at.start} ${message}`;

/** Applies fixes until none is left. A round takes all the independent fixes of one rule through the gate together. */
export function fixAll(folder: Folder, options: FixOptions): FixResult {
  requireEditable(folder);
  const result: FixResult = { after: folder, rounds: [], applied: [], refused: [] };
  const tried = new Set<string>();
  const rules = RULES.filter(({ name }) => options.rules?.includes(name) ?? true);

  function unlessRefused<T>(action: () => T, refused: (reason: string) => T): T {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return refused(error.message);
    }
  }

  function candidatesOf(rule: Rule): Candidate[] {
    return everyFindingOf(result.after, rule).flatMap((finding) => {
      const fix = chosenFix(result.after, finding, options);
      if (!fix) return [];
      const { title } = fix;
      const candidate = (): Candidate[] => {
        if (!mayTake(finding, fix, options))
          throw new Refusal(
            `Not taken, as only you can tell whether it is meant. Add "--rule ${finding.rule}" to take it.`,
          );
        if (tried.has(keyOf(finding)))
          throw new Refusal('It was applied, and the finding came back. Mend this by hand.');
        const plan = planFix(result.after, finding, finding.fixes.indexOf(fix));
        if (plan.recovery) throw new Refusal('A patch cannot show this. Run "fix" without --diff.');
        if (plan.edits.length === 0) throw new Refusal('It would change nothing. Mend this by hand.');
        return [{ finding, title, plan }];
      };
      return unlessRefused(candidate, (reason) => (result.refused.push({ finding, title, reason }), []));
    });
  }

  /** What the gate refuses is halved, until the fix that it objects to stands alone. */
  function applySome(candidates: Candidate[]): boolean {
    const batch = independent(candidates);
    const [first] = batch;
    if (!first) return false;
    const apply = () => {
      const { after, edits, notes } = vet(result.after, () => joinPlans(batch.map(({ plan }) => plan)), false);
      const own = new Set(batch.flatMap(({ plan }) => plan.notes ?? []));
      const shared = notes.filter((note) => !own.has(note));
      for (const { finding, title, plan } of batch) {
        tried.add(keyOf(finding));
        result.applied.push({ finding, title, notes: [...(plan.notes ?? []), ...(plan === first.plan ? shared : [])] });
      }
      result.after = after;
      result.rounds.push(edits);
      return true;
    };
    return unlessRefused(apply, (reason) => {
      if (batch.length === 1) result.refused.push({ finding: first.finding, title: first.title, reason });
      const half = batch.length === 1 ? 1 : candidates.length >> 1;
      return (batch.length > 1 && applySome(candidates.slice(0, half))) || applySome(candidates.slice(half));
    });
  }

  do result.refused = [];
  while (rules.some((rule) => applySome(candidatesOf(rule))));
  return result;
}

/** The first candidate, and each later one whose edits touch none of those before it. */
function independent(candidates: Candidate[]): Candidate[] {
  const taken = new Map<string, Edit[]>();
  const placeFor = (edit: Edit) => {
    const edits = taken.get(edit.file) ?? [];
    taken.set(edit.file, edits);
    return { edits, index: firstReaching(edits, (other) => other.end >= edit.start) };
  };
  return candidates.filter(({ plan }) => {
    const clashes = plan.edits.some((edit) => {
      const { edits, index } = placeFor(edit);
      const next = edits[index];
      return next && overlaps(next, edit);
    });
    // The gate holds a plan that mends form to less, so it shares a round only with its like.
    if (clashes || Boolean(plan.intent?.mendsForm) !== Boolean(candidates[0]?.plan.intent?.mendsForm)) return false;
    for (const edit of plan.edits.toSorted(byStart)) {
      const { edits, index } = placeFor(edit);
      edits.splice(index, 0, edit);
    }
    return true;
  });
}
