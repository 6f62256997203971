import { execFileSync } from 'node:child_process';
import { writeFolder } from './fixtures.mjs';

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
    cwd,
    stdio: 'pipe',
    encoding: 'utf8',
  });

/** A repository whose HEAD holds these files. */
export function committed(files) {
  const folder = writeFolder(files);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Sound']]) git(folder, ...args);
  return folder;
}
