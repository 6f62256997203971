// The host's probes for tests that call the core directly, and cannot wait.
import { spawnSync } from 'node:child_process';

const ASK = `
  const child = require('child_process').fork('dist/child.js', { execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  child.on('message', (reply) => reply.result && (console.log(JSON.stringify(reply.result)), child.kill()));
  child.send({ job: 'trial', input: JSON.parse(require('fs').readFileSync(0, 'utf8')) });`;
const NOW = new Date();
const answers = new Map();

export const WITHOUT_LIBRARY = {
  now: () => NOW,
  trouble: () => undefined,
  trial: () => ({ when: 'starting', error: 'it is not asked' }),
};

/** Each new question costs a process. */
export const WITH_LIBRARY = {
  ...WITHOUT_LIBRARY,
  trial(question) {
    const input = JSON.stringify(question);
    if (!answers.has(input)) answers.set(input, JSON.parse(spawnSync(process.execPath, ['-e', ASK], { input }).stdout));
    return answers.get(input);
  },
};
