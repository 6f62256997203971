import { chatFolder, CHATML, JINJA, TOKENIZER_CONFIG } from '../support/fixtures.mjs';
import { chatGguf, forLlamaCpp, GGUF, piecesChat } from '../support/gguf.mjs';

const inConfig = {
  level: 'warning',
  file: TOKENIZER_CONFIG,
  underlined: '"chat_template"',
  fix: /Remove chat_template/,
};

export const faults = forLlamaCpp([
  {
    ...inConfig,
    name: "the base model's template, left in the config",
    files: piecesChat({ chat_template: '{{ messages[0].content }}' }),
    says: 'has another chat template',
    also: ['warning template-conflict'],
  },
  { ...inConfig, name: 'a null there', files: piecesChat({ chat_template: null }), says: 'has no chat template' },
  {
    name: 'a minus before a name',
    files: { ...piecesChat(), [JINJA]: `{% set n = 1 %}{% set last = messages[-n] %}${CHATML}` },
    level: 'error',
    file: JINJA,
    underlined: '-n',
    says: 'does not start',
    fix: /llama.cpp reads it/,
  },
  {
    name: 'a method that llama.cpp lacks',
    files: { ...piecesChat(), [JINJA]: CHATML.replace('message.role', "'{}'.format(message.role)") },
    level: 'error',
    file: JINJA,
    underlined: '.format',
    says: 'the method format on a string',
  },
  {
    name: 'thinking that is off by default',
    files: {
      ...piecesChat(),
      [JINJA]: `${CHATML}{% if add_generation_prompt and enable_thinking is true %}<think>{% endif %}`,
    },
    level: 'info',
    file: JINJA,
    underlined: 'enable_thinking',
    says: 'turns enable_thinking on',
  },
  {
    name: 'a stale file',
    files: { ...chatFolder(), [GGUF]: chatGguf({ 'tokenizer.chat_template': 'old' }) },
    level: 'warning',
    file: JINJA,
    underlined: CHATML.slice(0, 40),
    says: 'model.gguf has another',
  },
]);

export const quiet = forLlamaCpp([
  {
    name: 'a template that was saved on Windows',
    files: {
      ...chatFolder(),
      [JINJA]: `${CHATML}\r\n`,
      [GGUF]: chatGguf({ 'tokenizer.chat_template': `${CHATML}\n` }),
    },
  },
]);
