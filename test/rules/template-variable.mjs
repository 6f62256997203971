import { CHATML, JINJA } from '../support/fixtures.mjs';
import { SOUND, withTemplate } from '../support/variations.mjs';

const misspelt = (name, slip) => ({
  name: slip,
  files: withTemplate(CHATML.replace(name, slip)),
  level: 'warning',
  file: JINJA,
  underlined: slip,
  says: name,
  fix: /Write/,
  gives: SOUND,
});

export const faults = [misspelt('add_generation_prompt', 'add_generation_promt'), misspelt('messages', 'mesages')];

export const quiet = [
  { name: "a caller's own variables", files: withTemplate(`{{ persona }}{{ eot_token }}${CHATML}`) },
];
