import { CHATML, JINJA } from '../support/fixtures.mjs';
import { withBos } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a chat without BOS',
    files: withBos(),
    level: 'info',
    file: JINJA,
    underlined: CHATML.slice(0, 40),
    fix: /Print bos_token/,
    leaves: ['double-bos'],
  },
];

export const quiet = [];
