import fs from 'node:fs';
import path from 'node:path';

/** It is installed with the program, so a finding is explained without a network. */
export const RULES_PAGE = path.join(__dirname, '..', 'docs', 'rules.md');

/** A rule's part of that page, without its heading. */
export function sectionOnRule(name: string): string {
  const [, fromRule = ''] = fs.readFileSync(RULES_PAGE, 'utf8').split(new RegExp(`^### ${name}\\s*$`, 'm'));
  return fromRule.replace(/^#[^]*/m, '').trim();
}
