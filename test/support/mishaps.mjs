// Flags for Node that make something go wrong in the program that it runs.
import fs from 'node:fs';
import path from 'node:path';
import { scratchFolder } from './fixtures.mjs';

function preloading(code) {
  const file = path.join(scratchFolder('mishap'), 'preload.cjs');
  fs.writeFileSync(file, `const fs = require('fs'); let calls = 0; ${code}`);
  return ['--require', file];
}

/** Runs `code` before each call of these functions of `fs`. It sees their `args`, and `calls` counts from 1. */
export const beforeFs = (names, code) =>
  preloading(`for (const name of ${JSON.stringify(names)}) {
    const real = fs[name];
    fs[name] = (...args) => { calls++; ${code}; return real(...args); };
  }`);

/** Kills a child as soon as it is given this job, for as long as `condition` holds. `calls` counts those jobs. */
export const killingChildren = (job, condition) =>
  preloading(`const processes = require('child_process'), { fork } = processes;
    processes.fork = (...args) => {
      const child = fork(...args), send = child.send.bind(child);
      child.send = (order, sent) => (order.job === '${job}' && ++calls && (${condition}) ? child.kill('SIGKILL') : send(order, sent));
      return child;
    };`);
