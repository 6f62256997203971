import type { Severity } from '../model/configuration';
import type { Folder } from '../model/folder';
import { asMeant, slipsOf } from '../model/slips/find-slips';
import { RULES } from '../rules';
import type { Fix, Related, Rule } from '../rules/rule';
import { slipReport } from '../rules/slip-report';
import { groupBy, memoize } from '../text/collections';
import type { Place } from '../text/span';
import { count } from '../text/wording';

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  at: Place;
  token?: string;
  related: Related[];
  fixes: Fix[];
}

export const INTERNAL_ERROR = 'internal-error';

/** More findings of one rule and level than this are counted, not listed. */
const MOST_OF_A_KIND = 10;

export function runRule(folder: Folder, rule: Rule): Finding[] {
  try {
    const slips = rule.symptom ? slipsOf(folder).filter(({ symptom }) => symptom === rule.symptom) : [];
    const reports = [...slips.map((slip) => slipReport(folder, slip)), ...(rule.check?.(asMeant(folder)) ?? [])];
    return reports.map((report) => ({
      related: [],
      fixes: [],
      ...report,
      rule: rule.name,
      severity: report.severity ?? rule.severity,
    }));
  } catch (error) {
    const message = `The rule ${rule.name} failed, so it checked nothing here: ${String(error)}. Please report this.`;
    return [
      {
        rule: INTERNAL_ERROR,
        severity: 'warning',
        message,
        at: { file: folder.names[0]!, start: 0, end: 0 },
        related: [],
        fixes: [],
      },
    ];
  }
}

function isIgnored({ configuration: { ignore, folderPath } }: Folder, { rule, token, at }: Finding): boolean {
  return ignore.some(
    (entry) =>
      (entry.rule ?? rule) === rule &&
      (entry.token ?? token) === token &&
      [undefined, at.file, folderPath + at.file].includes(entry.file),
  );
}

function capped(findings: Finding[]): Finding[] {
  return [...groupBy(findings, ({ severity }) => severity).values()].flatMap((same) => {
    const last = same[MOST_OF_A_KIND - 1];
    if (!last || same.length === MOST_OF_A_KIND) return same;
    const more = `(${count(same.length - MOST_OF_A_KIND, 'more finding')} of this rule ${same.length - MOST_OF_A_KIND > 1 ? 'are' : 'is'} not listed.)`;
    return [...same.slice(0, MOST_OF_A_KIND - 1), { ...last, message: `${last.message} ${more}` }];
  });
}

const resultsOf = memoize<Folder, Map<Rule, Finding[]>>(() => new Map());

/** One rule's findings under the folder's configuration. */
export function findingsOf(folder: Folder, rule: Rule): Finding[] {
  const results = resultsOf(folder);
  const level = folder.configuration.rules.get(rule.name);
  if (!results.has(rule)) {
    const findings = level === 'off' ? [] : runRule(folder, rule).filter((finding) => !isIgnored(folder, finding));
    results.set(
      rule,
      capped(findings.map((finding) => (level && level !== 'off' ? { ...finding, severity: level } : finding))),
    );
  }
  return results.get(rule)!;
}

/** Every finding, in the order of the rules. */
export const check = (folder: Folder, rules: Rule[] = RULES): Finding[] =>
  rules.flatMap((rule) => findingsOf(folder, rule));

export const isSerious = ({ severity }: Pick<Finding, 'severity'>): boolean => severity !== 'info';
