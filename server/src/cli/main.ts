import { CommanderError } from 'commander';
import { Refusal } from '../edits/plan';
import { stackOf } from '../text/errors';
import { explain } from './editing';
import { createProgram } from './program';
import { warn } from './terminal';

const COULD_NOT_RUN = 2;

// A reader that has seen enough, such as `head`, closes the pipe.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) =>
    process.exit(error.code === 'EPIPE' ? undefined : COULD_NOT_RUN),
  );
}

/** Left alone, Node would first finish compiling and collecting, and then free the heap. */
function exitOnceWritten(status: number): void {
  process.exitCode = status;
  process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}

// Without the arguments, commander reads them as an Electron app's when desktop VS Code runs the server.
createProgram(exitOnceWritten)
  .parseAsync(process.argv)
  .catch((error: unknown) => {
    if (error instanceof Refusal) warn(explain(error), error.crash);
    else if (!(error instanceof CommanderError))
      warn(`Internal error: ${String(error)}. Please report this.`, stackOf(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  });
