import { CHATML, JINJA } from '../support/fixtures.mjs';
import { withTemplate } from '../support/variations.mjs';

const indented = (open, close) =>
  withTemplate(CHATML.replaceAll('{{', `\n    ${open}`).replaceAll('}}{%', `}}\n${close}`));

export const faults = [
  {
    name: 'indented tags',
    files: indented('{{', '{%'),
    level: 'warning',
    file: JINJA,
    underlined: '    ',
    fix: /Trim/,
    gives: indented('{{-', '{%-'),
  },
];

export const quiet = [
  { name: 'trimmed tags', files: indented('{{-', '{%-') },
  { name: 'indented prose', files: withTemplate(`Rules:\n  - be brief\n${CHATML}`) },
];
