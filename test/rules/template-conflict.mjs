import { CHATML, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { withSettings } from '../support/variations.mjs';

export const faults = [
  {
    name: 'a stale copy in the config',
    files: withSettings({ chat_template: 'old' }),
    level: 'warning',
    file: TOKENIZER_CONFIG,
    underlined: 'old',
    fix: /Take/,
    gives: withSettings({ chat_template: CHATML }),
  },
];

export const quiet = [{ name: 'only the line ends differ', files: withSettings({ chat_template: `${CHATML}\r\n` }) }];
