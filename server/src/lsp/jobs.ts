import { fork } from 'node:child_process';
import path from 'node:path';
import type { Jobs } from '../workspace/job-child';

/** Gives nothing if the process ends without an answer. Its complaint is then in the server's log. */
export function runApart<Job extends keyof Jobs>(
  job: Job,
  input: Parameters<Jobs[Job]>[0],
): Promise<Awaited<ReturnType<Jobs[Job]>> | undefined> {
  const child = fork(path.join(__dirname, 'job-child.js'), {
    serialization: 'advanced',
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  return new Promise((resolve) => {
    child.on('message', resolve);
    for (const event of ['close', 'error']) child.on(event, () => resolve(undefined));
    child.send({ job, input });
  });
}
