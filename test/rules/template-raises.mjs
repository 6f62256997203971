import { CHATML, JINJA } from '../support/fixtures.mjs';
import { SOUND, withTemplate } from '../support/variations.mjs';

const fault = (name, source, rest) => ({ name, files: withTemplate(source), level: 'error', file: JINJA, ...rest });

export const faults = [
  fault(
    'a token that the folder does not set',
    CHATML.replace("{{ '<|im_start|>' +", "{{ bos_token + '<|im_start|>' +"),
    {
      underlined: 'bos_token',
      says: "'bos_token' is undefined",
      fix: /Take bos_token out/,
      gives: SOUND,
    },
  ),
  fault('a list that is changed', `{{ [].append(1) }}${CHATML}`, { underlined: '[].append', says: 'unsafe' }),
  fault('a variable of its own', `{{ persona + '.' }}${CHATML}`, { level: 'info', underlined: 'persona' }),
  fault(
    'a macro that only a tool call needs',
    CHATML.replace('{% endfor %}', '{% if message.tool_calls %}{{ show(message.tool_calls) }}{% endif %}$&'),
    { underlined: 'show(message.tool_calls)', says: 'macro show is defined nowhere' },
  ),
];

export const quiet = [
  { name: 'a refusal', files: withTemplate(`{{ raise_exception('No') }}`) },
  {
    name: 'a template that needs a system message',
    files: withTemplate(`{{ (messages | selectattr('role', 'eq', 'system') | first).content }}${CHATML}`),
  },
  { name: 'what we do not model', files: withTemplate(`{{ lipsum() + 1 }}${CHATML}`) },
];
