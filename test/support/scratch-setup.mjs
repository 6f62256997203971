import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Gives a run one folder for all its temporary files, and returns the function that removes it. */
export default function setup() {
  const root = (process.env.TOKENIZER_LENS_SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), 'tokenizer-lens-')));
  return () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
