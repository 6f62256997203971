// The host's probes for tests that call the core directly, and cannot wait.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';

const ASK = `
  process.send = (reply, sent) => (reply.result && console.log(JSON.stringify(reply.result)), sent());
  require('./dist/library.js');
  process.emit('message', JSON.parse(require('fs').readFileSync(0, 'utf8')));`;
const NOW = new Date();
const answers = new Map();

export const WITHOUT_LIBRARY = {
  now: () => NOW,
  sha256: (text) => createHash('sha256').update(text).digest('hex'),
  trouble: () => undefined,
  trial: () => ({ when: 'starting', error: 'it is not asked' }),
  encode: () => ({ when: 'starting', error: 'it is not asked' }),
};

/** Each new question costs a process. */
function ask(job, question) {
  const input = JSON.stringify({ job, input: question });
  if (!answers.has(input)) answers.set(input, JSON.parse(spawnSync(process.execPath, ['-e', ASK], { input }).stdout));
  return answers.get(input);
}

const textOf = (part) => (typeof part === 'string' ? part : Buffer.from(part).toString());

export const WITH_LIBRARY = {
  ...WITHOUT_LIBRARY,
  trial: (question) => ask('trial', question),
  encode: ({ tokenizer, ...rest }) => ask('encode', { ...rest, key: '', parts: tokenizer.json().map(textOf) }),
};
