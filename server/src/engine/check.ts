import { asMeant, slipsOf } from '../analysis/slips/find-slips';
import { declarationsOf, placeOf } from '../analysis/tokens/mentions';
import type { Plan } from '../edits/plan';
import { Refusal } from '../edits/plan';
import { type IgnoreEntry, isIgnoredBy, type Severity } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import { isHalfWritten } from '../folder/interruption';
import { isDataFile } from '../formats/file-kinds';
import { RECORD_ONLY_RULES, RULES } from '../rules';
import { interruptedEdit } from '../rules/interrupted-edit';
import { oddCheckpoint } from '../rules/odd-checkpoint';
import type { Draft, Fix, Related, Rule } from '../rules/rule';
import { checkedFiles } from '../rules/support/reporting';
import { slipDraft } from '../rules/support/slip-draft';
import { groupBy } from '../text/collections';
import { stackOf } from '../text/errors';
import { memoize } from '../text/keeping';
import { overlaps, type Place } from '../text/span';
import { count, quote } from '../text/wording';
import { kindOf } from './subjects';

/** A problem as a user sees it. It is plain data, so it holds on to no folder. */
export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  at: Place;
  token?: string;
  /** The further tokens that it speaks for. */
  others: string[];
  related: Related[];
  fixes: Omit<Fix, 'plan'>[];
  isMendedLater?: boolean;
  /** Of a crash of ours. */
  stack?: string;
  /** Which of its rule's drafts it is: `planFix` finds it again by this. */
  index: number;
}

export const INTERNAL_ERROR = 'internal-error';

/** More findings of one rule and level than this are counted, not listed. */
const MOST_OF_A_KIND = 10;

const ownDraftsOf = memoize((folder: Folder, rule: Rule): Draft[] => {
  const slips = rule.symptom ? slipsOf(folder).filter(({ symptom }) => symptom === rule.symptom) : [];
  return [...slips.map((slip) => slipDraft(folder, slip)), ...(rule.check?.(asMeant(folder)) ?? [])];
});

const answeredDrafts = memoize<[Folder], Map<Rule, Draft[]>>(() => new Map());

/** Those that need the library are kept only once it has answered. */
function draftsOf(folder: Folder, rule: Rule): Draft[] {
  if (!rule.askLibrary) return ownDraftsOf(folder, rule);
  const known = answeredDrafts(folder).get(rule);
  if (known) return known;
  const awaited = folder.awaited.length;
  const all = [...ownDraftsOf(folder, rule), ...rule.askLibrary(asMeant(folder))];
  if (folder.awaited.length > awaited) return ownDraftsOf(folder, rule);
  answeredDrafts(folder).set(rule, all);
  return all;
}

/** One rule's findings, whatever the configuration says. */
export function runRule(folder: Folder, rule: Rule, asksLibrary = true): Finding[] {
  if (!kindOf(folder).isJudgedBy(rule)) return [];
  try {
    return (asksLibrary ? draftsOf(folder, rule) : ownDraftsOf(folder, rule)).map((draft, index) =>
      finished(folder, rule, draft, index),
    );
  } catch (error) {
    const message = `The rule ${rule.name} failed, so it checked nothing here: ${String(error)}. Please report this.`;
    const at = { file: folder.firstName, start: 0, end: 0 };
    const rest = { stack: stackOf(error), others: [], related: [], fixes: [], index: 0 };
    return [{ rule: INTERNAL_ERROR, severity: 'warning', message, at, ...rest }];
  }
}

/** The further tokens that a message names are underlined too, if it stands on the first one's entry. */
function namedBeside(folder: Folder, { at, message, token, others = [], related = [] }: Draft): Related[] {
  const declared = (content: string) => declarationsOf(folder, content).find(({ file }) => file === at.file);
  const named = others.slice(0, MOST_NAMED).filter((other) => other !== token && message.includes(quote(other)));
  const own = named.length > 0 && token !== undefined ? declared(token) : undefined;
  if (!own || !overlaps(placeOf(own), at)) return [];
  return named
    .flatMap((other) => declared(other) ?? [])
    .filter(({ entry, file }) => !related.some((other) => other.at.file === file && overlaps(other.at, entry)))
    .map((other) => ({ at: placeOf(other), message: `${quote(other.content)} too.`, sameFault: true }));
}

const MOST_NAMED = 8;

function finished(folder: Folder, rule: Rule, draft: Draft, index: number): Finding {
  const { shown, hasTexts } = kindOf(folder);
  const {
    token,
    stack,
    isMendedLater,
    others = [],
    severity = rule.severity,
    related = [],
    fixes = [],
  } = hasTexts ? draft : { ...draft, related: [], fixes: [] };
  return {
    rule: rule.name,
    severity,
    ...shown(folder, draft),
    token,
    stack,
    isMendedLater,
    others,
    related: [...related, ...(hasTexts ? namedBeside(folder, draft) : [])].map((other) => ({
      ...other,
      ...shown(folder, other),
    })),
    fixes: fixes.map(({ title, safe, onRequest, at }) => ({ title, safe, onRequest, at })),
    index,
  };
}

/** The plan of one of a finding's fixes, on the folder that the finding is of. It may throw a `Refusal`. */
export function planFix(folder: Folder, { rule, index }: Finding, fix: number): Plan {
  const drafts = RULES.filter(({ name }) => name === rule).flatMap((own) => draftsOf(folder, own));
  const found = drafts[index]?.fixes?.[fix];
  if (!found) throw new Refusal('The files have changed, and this fix is no longer on offer.');
  return found.plan();
}

const matches = ({ configuration }: Folder, entry: IgnoreEntry, { rule, token, at }: Finding): boolean =>
  isIgnoredBy(configuration, entry, { rule, token, file: at.file });

/** It hides what the check of one folder never finds. */
const isBeyondFolder = ({ rule, file = '' }: IgnoreEntry): boolean =>
  [oddCheckpoint, ...RECORD_ONLY_RULES].some(({ name }) => name === rule) ||
  (isDataFile(file) && !file.endsWith('.json'));

/** The indexes of the `ignore` entries that hide a finding here, or that might once all can be checked. */
export function usedIgnoreEntries(folder: Folder): number[] {
  const findings = RULES.flatMap((rule) => runRule(folder, rule));
  const isPartial = checkedFiles(folder).some(({ facts }) => !facts.whole);
  return folder.configuration.ignore.flatMap((entry, index) =>
    isPartial || isBeyondFolder(entry) || findings.some((finding) => matches(folder, entry, finding)) ? [index] : [],
  );
}

/** Whatever else seems wrong beside half an edit follows from it. */
const waitsForRecovery = (folder: Folder, rule: Rule): boolean =>
  rule !== interruptedEdit &&
  isHalfWritten(folder.interruption) &&
  everyFindingOf(folder, interruptedEdit).some(isSerious);

function configured(folder: Folder, rule: Rule, find: () => Finding[]): Finding[] {
  const { rules, ignore } = folder.configuration;
  const level = rules.get(rule.name);
  if (level === 'off' || waitsForRecovery(folder, rule)) return [];
  return find().flatMap((finding) => {
    // No setting hides a crash.
    if (finding.stack) return [finding];
    return ignore.some((entry) => matches(folder, entry, finding))
      ? []
      : [{ ...finding, severity: level ?? finding.severity }];
  });
}

function capped(findings: Finding[]): Finding[] {
  return [...groupBy(findings, ({ severity }) => severity).values()].flatMap((same) => {
    const last = same[MOST_OF_A_KIND - 1];
    if (!last || same.length === MOST_OF_A_KIND) return same;
    const more = `(${count(same.length - MOST_OF_A_KIND, 'more finding')} of this rule ${same.length - MOST_OF_A_KIND > 1 ? 'are' : 'is'} not listed.)`;
    return [...same.slice(0, MOST_OF_A_KIND - 1), { ...last, message: `${last.message} ${more}` }];
  });
}

/** One rule's findings under the folder's configuration, however many they are. */
export const everyFindingOf = (folder: Folder, rule: Rule): Finding[] =>
  configured(folder, rule, () => runRule(folder, rule));

/** Those that are listed. */
export const findingsOf = (folder: Folder, rule: Rule): Finding[] => capped(everyFindingOf(folder, rule));

/** The findings of drafts that were made from more than this folder. */
export const findingsFrom = (folder: Folder, rule: Rule, drafts: Draft[]): Finding[] =>
  configured(folder, rule, () => drafts.map((draft, index) => finished(folder, rule, draft, index)));

/** Every finding, in the order of the rules. */
export const check = (folder: Folder, rules: Rule[] = RULES): Finding[] =>
  rules.flatMap((rule) => findingsOf(folder, rule));

export const isSerious = ({ severity }: Pick<Finding, 'severity'>): boolean => severity !== 'info';
