import { CHATML, JINJA } from '../support/fixtures.mjs';
import { SOUND, withTemplate } from '../support/variations.mjs';

export const faults = [
  {
    name: 'no generation prompt',
    files: withTemplate(CHATML.replace(/{% if add.*/, '')),
    level: 'warning',
    file: JINJA,
    underlined: "'<|im_start|>'",
    fix: /Add the generation prompt/,
    gives: SOUND,
  },
];

export const quiet = [
  {
    name: 'a question that ends with the opener',
    files: withTemplate(
      "{% for m in messages %}{{ m.content + (eos_token if m.role == 'assistant' else '<|im_start|>') }}{% endfor %}",
    ),
  },
];
