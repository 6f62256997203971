import { CHATML, JINJA, retyped } from '../support/fixtures.mjs';
import { SOUND, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a misspelt marker',
    files: retyped(JINJA, 'start|>assistant', 'strat|>assistant'),
    level: 'warning',
    file: JINJA,
    underlined: '<|im_strat|>',
    fix: /im_start/,
    gives: SOUND,
  },
  {
    name: 'a marker that is near no token',
    files: withTemplate(`<|system|>${CHATML}`),
    level: 'info',
    file: JINJA,
    underlined: '<|system|>',
  },
];

export const quiet = [
  { name: 'tags in a prompt, and a comment', files: withTemplate(`<tools></tools>{# <|im_strat|> #}${CHATML}`) },
];
