import { CHATML, JINJA } from '../support/fixtures.mjs';
import { withBos, withRole, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'both add it',
    files: withTemplate(`{{ bos_token }}${CHATML}`, withBos()),
    level: 'info',
    file: JINJA,
    underlined: 'bos_token',
  },
];

export const quiet = [
  {
    name: 'only the template adds it',
    files: withTemplate(`{{ bos_token }}${CHATML}`, withRole('bos_token', '<|endoftext|>')),
  },
];
