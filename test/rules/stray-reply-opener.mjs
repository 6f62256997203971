import { CHATML, JINJA } from '../support/fixtures.mjs';
import { SOUND, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'an opener that is always printed',
    files: withTemplate(CHATML.replace(/{% if add_generation_prompt %}|{% endif %}/g, '')),
    level: 'warning',
    file: JINJA,
    underlined: "'<|im_start|>assistant\\n'",
    fix: /only for generation/,
    gives: SOUND,
  },
];

export const quiet = [
  {
    name: 'an end of text after the last reply',
    files: withTemplate(CHATML.replace('{% endif %}', '{% else %}<|endoftext|>{% endif %}')),
  },
];
