import { spawnSync } from 'node:child_process';
import { CLI } from './lsp-client.mjs';

/** As a process of its own, for a test of what only a process has: its environment, signals, pipes or limits. */
export function run(args, { env, nodeFlags = [], cli = CLI, ...options } = {}) {
  const plainEnv = { ...process.env, FORCE_COLOR: '', NO_COLOR: '', ...env };
  return spawnSync(process.execPath, [...nodeFlags, cli, ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    env: plainEnv,
    ...options,
  });
}

export const runJson = (args, options) => JSON.parse(run([...args, '--format', 'json'], options).stdout);
