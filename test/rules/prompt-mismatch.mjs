import { CHATML, JINJA } from '../support/fixtures.mjs';
import { folderWith, SOUND, withTemplate } from '../support/variations.mjs';

const prompting = (text, source = CHATML) =>
  withTemplate(
    source.replace('assistant\\n', text),
    text.includes('think') ? folderWith({ '<|note|>': '<think>' }) : SOUND,
  );

export const faults = [
  {
    name: 'another header',
    files: prompting('assistant: '),
    level: 'warning',
    file: JINJA,
    underlined: "'<|im_start|>assistant: '",
    fix: /Write/,
    gives: SOUND,
  },
  {
    name: 'a line break too many',
    files: prompting('assistant\\n\\n'),
    level: 'warning',
    file: JINJA,
    underlined: "'<|im_start|>assistant\\n\\n'",
  },
  {
    name: 'reasoning that is never trained',
    files: prompting('assistant\\n<think>', CHATML.replace('message.content', "message.content.split('</think>')[-1]")),
    level: 'info',
    file: JINJA,
    underlined: "'<|im_start|>assistant\\n<think>'",
  },
  {
    name: 'an empty reasoning block that a reply lacks',
    files: prompting('assistant\\n<think></think>'),
    level: 'info',
    file: JINJA,
    underlined: "'<|im_start|>assistant\\n<think></think>'",
    says: 'masks the prompt by its length',
    also: ['info template-token'],
  },
];

export const quiet = [{ name: 'reasoning that a reply keeps', files: prompting('assistant\\n<think>\\n') }];
