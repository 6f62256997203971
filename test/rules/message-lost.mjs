import { CHATML, JINJA } from '../support/fixtures.mjs';
import { withTemplate } from '../support/variations.mjs';

const only = (test) => withTemplate(CHATML.replace('in messages', `in messages if ${test}`));
const calling = (args) =>
  withTemplate(
    CHATML.replace(
      '{% endfor %}',
      `{% for call in message.tool_calls %}{{ call.function.name + ${args} }}{% endfor %}$&`,
    ),
  );
const lost = (name, files, level, underlined, says) => ({ name, files, level, file: JINJA, underlined, says });

export const faults = [
  lost(
    'replies under another role',
    only("message.role in ['user', 'bot']"),
    'warning',
    "message.role in ['user', 'bot']",
    'assistant messages',
  ),
  lost('an empty template', withTemplate(''), 'warning', '', 'empty'),
  lost('a system message', only("message.role != 'system'"), 'info', "message.role != 'system'", 'system'),
  lost(
    'arguments as an object',
    calling('call.function.arguments'),
    'info',
    'call.function.name + call.function.arguments',
    'only as a string',
  ),
];

export const quiet = [
  {
    name: 'a system message that is refused',
    files: withTemplate(`{% if messages[0].role == 'system' %}{{ raise_exception('No') }}{% endif %}${CHATML}`),
  },
  { name: 'arguments through tojson', files: calling('call.function.arguments | tojson') },
];
