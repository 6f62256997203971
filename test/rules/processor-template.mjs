import { changed, CHATML, JINJA, TOKENIZER_CONFIG, without } from '../support/fixtures.mjs';
import { visionFolder } from '../support/other-models.mjs';
import { withSettings } from '../support/variations.mjs';

const inConfig = () => withSettings({ chat_template: CHATML }, without(visionFolder(), JINJA));

export const faults = [
  {
    name: 'a template in the config alone',
    files: inConfig(),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: CHATML.slice(0, 40),
    says: 'LlavaProcessor',
    fix: /Move/,
    gives: visionFolder(),
  },
];

export const quiet = [
  { name: 'a copy in chat_template.json', files: { ...inConfig(), 'chat_template.json': { chat_template: CHATML } } },
  {
    name: "the model's own processor",
    files: changed((files) => (files['processor_config.json'].auto_map = { AutoProcessor: 'a.B' }), inConfig()),
  },
];
