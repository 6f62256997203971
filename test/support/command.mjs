// The command in the test's own process, which is much quicker than starting it.
import { Readable } from 'node:stream';
import { vi } from 'vitest';
import { runCommand } from '../../server/src/cli/run';

export async function cli(args, { cwd = '.', input = '' } = {}) {
  const printed = { stdout: '', stderr: '' };
  const spies = Object.keys(printed).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text, written) => {
      printed[name] += text;
      written?.();
      return true;
    }),
  );
  spies.push(vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)])));
  const home = process.cwd();
  process.chdir(cwd);
  try {
    return { status: await runCommand(args), ...printed };
  } finally {
    process.chdir(home);
    for (const spy of spies) spy.mockRestore();
  }
}

export const cliJson = async (args, options) => JSON.parse((await cli([...args, '--format', 'json'], options)).stdout);
