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
