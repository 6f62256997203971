import { TextFile } from '../formats/text-file';
import { formatting } from '../ide/formatting';
import { TextBuffer } from '../text/text-buffer';
import { compareSides } from './comparing';

// Runs one slow job in a process of its own, so that the server goes on answering.

const JOBS = {
  compare: compareSides,
  format: ({ name, bytes, options }: { name: string; bytes: Uint8Array; options: Parameters<typeof formatting>[1] }) =>
    formatting(new TextFile(name, new TextBuffer(bytes)), options),
};

export type Jobs = typeof JOBS;

async function run({ job, input }: { job: keyof Jobs; input: never }): Promise<void> {
  process.send!(await JOBS[job](input), () => process.exit());
}

process.once('message', (message: Parameters<typeof run>[0]) => void run(message));
process.on('disconnect', () => process.exit());
