import { Refusal } from '../edits/plan';
import { sectionOnRule } from '../host/manual';
import { plainText } from '../ide/markdown';
import { RULE_GROUPS, RULE_NAMES, RULES } from '../rules/index';
import { nearMatch } from '../text/near-match';
import { quote } from '../text/wording';
import { paint, print, printJson, table } from './terminal';

/** Prints what a rule finds; without a name, lists the rules. */
export function runExplain(name: string | undefined, { format }: { format: 'text' | 'json' }): number {
  const rules = RULES.filter((rule) => (name ?? rule.name) === rule.name);
  if (name !== undefined && rules.length === 0) {
    const near = nearMatch(name, RULE_NAMES);
    throw new Refusal(
      `There is no rule ${quote(name)}. ${near ? `Did you mean "${near}"?` : '"explain" alone lists them.'}`,
    );
  }

  const explanationOf = (rule: string) => plainText(sectionOnRule(rule));
  if (format === 'json')
    printJson({
      rules: rules.map((rule) => ({ name: rule.name, severity: rule.severity, explanation: explanationOf(rule.name) })),
    });
  else if (name !== undefined) print(`${paint('bold', name)}\n\n${explanationOf(name)}`);
  else {
    const groups = Object.entries(RULE_GROUPS).map(([title, inGroup]) =>
      [paint('bold', title), ...table(inGroup.map((rule) => [`  ${rule.name}`, rule.severity]))].join('\n'),
    );
    print(groups.join('\n\n'));
  }
  return 0;
}
