// The cases of test/rules, by rule. A file there exports `faults` and `quiet`, its near misses.
//
// A fault has the `files`, and the `level`, `file` and `underlined` text of their only finding, whose message holds
// `says`. Findings that begin as in `also` are passed over. Once the fix whose title matches `fix` is applied, only the
// rules in `leaves` may report, and the folder must equal `gives`. The first fault is the example in docs/rules.md.
import fs from 'node:fs';

const rules = fs.readdirSync('test/rules').map((name) => name.replace(/\.mjs$/, ''));

export const RULE_CASES = Object.fromEntries(
  await Promise.all(rules.map(async (rule) => [rule, await import(`../rules/${rule}.mjs`)])),
);
