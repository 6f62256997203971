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
  {
    name: 'plain headers, of which the template spells out one',
    files: withTemplate(
      "{% for m in messages %}{{ '<|' + m.role + '|>' + m.content + eos_token }}{% endfor %}{% if add_generation_prompt %}<|assistant|>{% endif %}",
    ),
    level: 'info',
    file: JINJA,
    underlined: "'<|'",
  },
  {
    name: "another model's closer",
    files: withTemplate(CHATML.replace('<|im_end|>', '<end_of_turn>')),
    level: 'warning',
    file: JINJA,
    underlined: '<end_of_turn>',
    says: 'cannot stop',
    fix: /Claim/,
    leaves: ['missing-stop-token'],
  },
];

export const quiet = [
  {
    name: 'tags in a prompt for tools, and a comment',
    files: withTemplate(`{% if documents %}<docs></docs>{% endif %}{# <|im_strat|> #}${CHATML}`),
  },
];
