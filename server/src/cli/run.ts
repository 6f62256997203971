import { CommanderError } from 'commander';
import { Refusal } from '../edits/plan';
import { stackOf } from '../text/errors';
import { explain } from './editing';
import { createProgram } from './program';
import { warn } from './terminal';

export const COULD_NOT_RUN = 2;

/** Runs a command line, and gives its exit status. The language server has none, since it runs on. */
export async function runCommand(args: string[]): Promise<number | undefined> {
  let status: number | undefined;
  try {
    await createProgram((given) => (status = given)).parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    if (error instanceof Refusal) warn(explain(error), error.crash);
    else warn(`Internal error: ${String(error)}. Please report this.`, stackOf(error));
    return COULD_NOT_RUN;
  }
}
