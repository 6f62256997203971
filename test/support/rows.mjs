import fs from 'node:fs';
import path from 'node:path';
import { chatFolder, JINJA, scratchFolder } from './fixtures.mjs';

const MARKED =
  "{% for message in messages %}{{ '<|im_start|>' + message.role + '\\n' }}{% if message.role == 'assistant' %}" +
  "{% generation %}{{ message.content + '<|im_end|>' }}{% endgeneration %}{% else %}{{ message.content + '<|im_end|>' }}{% endif %}" +
  "{{ '\\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}";

export const markedFolder = () => ({ ...chatFolder(), [JINJA]: MARKED });

export const turn = (role, content) => ({ role, content });
export const chat = (question, reply) => ({ messages: [turn('user', question), turn('assistant', reply)] });
export const jsonl = (rows) => rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');

export function writeData(content, name = 'train.jsonl', folder = scratchFolder('data')) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, Array.isArray(content) ? jsonl(content) : content);
  return file;
}

const WORDS = ['the', 'user', 'her', 'there', 'é', '你好', '🙂', '42', 'end.\n'];

/** For each shape that TRL reads by itself, a row of random words. */
export function randomRows(random) {
  const say = () => Array.from({ length: random.pick([1, 4, 15]) }, () => random.pick(WORDS)).join(' ');
  return {
    messages: { messages: [...chat(say(), say()).messages, ...chat(say(), say()).messages] },
    'prompt-completion': { prompt: [turn('user', say())], completion: [turn('assistant', say())] },
    'prompt-completion-text': { prompt: say(), completion: ` ${say()}` },
    text: { text: say() },
  };
}
