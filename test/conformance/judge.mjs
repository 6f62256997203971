import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pythonFor } from '../../scripts/pythons.mjs';
import { scratchFolder } from '../support/fixtures.mjs';

export const VERSIONS = ['v4', 'v5'];

/** What one version of transformers does with each job. `torch` is version 5 with PyTorch and PEFT. */
export async function judge(version, jobs) {
  const output = path.join(scratchFolder(), 'results.json');
  const python = spawn(
    pythonFor(version),
    [path.resolve(`test/conformance/${version === 'torch' ? 'judge_models' : 'judge'}.py`), output],
    {
      stdio: ['pipe', 'ignore', 'pipe'],
    },
  );
  let complaints = '';
  python.stderr.on('data', (chunk) => (complaints = (complaints + chunk).slice(-2000)));
  python.stdin.end(JSON.stringify(jobs));
  const [status] = await once(python, 'close');
  if (status !== 0) throw new Error(`The judge failed: ${complaints}`);
  return JSON.parse(fs.readFileSync(output, 'utf8'));
}
