import { spareAddressSpace } from '../host/address-space';
import { COULD_NOT_RUN, runCommand } from './run';

// A reader that has seen enough, such as `head`, closes the pipe. The work goes on: half a run of fixes is no result.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', ({ code }: NodeJS.ErrnoException) => code === 'EPIPE' || process.exit(COULD_NOT_RUN));

/** Left alone, Node would first finish compiling and collecting, and then free the heap. */
function exitOnceWritten(status: number): void {
  process.exitCode = status;
  process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}

spareAddressSpace();
void runCommand(process.argv.slice(2)).then((status) => status === undefined || exitOnceWritten(status));
