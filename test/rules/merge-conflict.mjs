import { ADDED_TOKENS, CHATML, JINJA, retyped, TOKENIZER, TOKENIZER_CONFIG, without } from '../support/fixtures.mjs';
import { folderWith, SOUND, withSettings, withTemplate } from '../support/variations.mjs';

const hunk = (ours, theirs, base) =>
  ['<<<<<<< HEAD', ours, ...(base ? ['||||||| base', base] : []), '=======', theirs, '>>>>>>> tools\n'].join('\n');
const claimed = (name) => `      "content": "${name}",`;
const conflicted = (file, base) =>
  retyped(file, `${claimed('<|reserved_0|>')}\n`, hunk(claimed('<|tool|>'), claimed('<|think|>'), base));

const fault = { level: 'error', underlined: '<<<<<<< HEAD' };

export const faults = [
  {
    ...fault,
    name: 'two branches that claim one placeholder',
    files: conflicted(TOKENIZER_CONFIG),
    file: TOKENIZER_CONFIG,
    says: 'current change has "<|tool|>", and the incoming change has "<|think|>"',
  },
  {
    ...fault,
    name: 'with the common base between them',
    files: conflicted(TOKENIZER, claimed('<|reserved_0|>')),
    file: TOKENIZER,
    says: 'has "<|think|>".',
  },
  {
    ...fault,
    name: 'in a template, which would pass',
    files: withTemplate(`${hunk('{# a #}', '{# b #}')}${CHATML}`),
    file: JINJA,
    says: 'prints the marks',
  },
  {
    ...fault,
    name: 'in a template that was saved into the config',
    files: without(withSettings({ chat_template: `${hunk('{# a #}', '{# b #}')}${CHATML}` }), JINJA),
    file: TOKENIZER_CONFIG,
  },
  {
    ...fault,
    name: 'one mark that was left behind',
    files: retyped(ADDED_TOKENS, '{\n', '{\n>>>>>>> tools\n', { [ADDED_TOKENS]: SOUND[ADDED_TOKENS] }),
    file: ADDED_TOKENS,
    underlined: '>>>>>>> tools',
  },
];

export const quiet = [
  { name: "marks that are a token's text", files: folderWith({ '<|note|>': '<<<<<<< HEAD' }) },
  {
    name: 'a template that teaches to edit code',
    files: withTemplate(`{#\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n#}${CHATML}`),
  },
];
