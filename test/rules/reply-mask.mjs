import { CHATML, JINJA } from '../support/fixtures.mjs';
import { withTemplate } from '../support/variations.mjs';

const replying = (reply) =>
  withTemplate(
    CHATML.replace(
      /{{.*?}}/,
      `{% if message.role == 'assistant' %}{{ '<|im_start|>assistant\\n' }}${reply}{% else %}$&{% endif %}`,
    ),
  );
const SOUND_MASK = replying("{% generation %}{{ message.content }}{{ '<|im_end|>\\n' }}{% endgeneration %}");

export const faults = [
  {
    name: 'a closer outside the block',
    files: replying("{% generation %}{{ message.content }}{% endgeneration %}{{ '<|im_end|>\\n' }}"),
    level: 'warning',
    file: JINJA,
    underlined: "'<|im_end|>\\n'",
    fix: /anew/,
    gives: SOUND_MASK,
  },
  {
    name: 'a block around every message',
    files: withTemplate(CHATML.replace(/{{.*?}}/, '{% generation %}$&{% endgeneration %}')),
    level: 'warning',
    file: JINJA,
    underlined: 'message.content',
    says: "user's text",
    fix: /anew/,
  },
  {
    name: 'a block that takes in the header',
    files: withTemplate(
      CHATML.replace(
        /{{.*?}}/,
        "{% if message.role == 'assistant' %}{% generation %}$&{% endgeneration %}{% else %}$&{% endif %}",
      ),
    ),
    level: 'info',
    file: JINJA,
    underlined: "'<|im_start|>'",
    says: 'takes in the header',
    fix: /anew/,
  },
];

export const quiet = [{ name: 'a block around reply and closer', files: SOUND_MASK }];
