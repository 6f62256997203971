import { ErrorCodes, ResponseError } from 'vscode-languageserver';
import { ChildFailure } from '../host/child';
import { stackOf } from '../text/errors';

/** Editors keep a server's standard error as its log. */
export const log = (text: string): void => void process.stderr.write(`${text}\n`);

/** Logs an unexpected error with its stack, and gives what to tell the user. */
export function logFailure(error: unknown): string {
  log(error instanceof ChildFailure ? error.log : stackOf(error));
  return error instanceof ChildFailure
    ? `Tokenizer Lens could not do this, as ${error.message}. Try again.`
    : `Tokenizer Lens failed: ${String(error)}. Please report this, with its log.`;
}

/** A request handler whose crash reaches the log and the user. */
export const loudly =
  <Params extends unknown[], Result>(handle: (...params: Params) => Result) =>
  async (...params: Params): Promise<Awaited<Result>> => {
    try {
      return await handle(...params);
    } catch (error) {
      throw error instanceof ResponseError ? error : new ResponseError(ErrorCodes.InternalError, logFailure(error));
    }
  };

/** A handler that keeps our copy of the editor's texts. After its crash every answer might be wrong, so the server ends. */
export const orExit =
  <Params>(handle: (params: Params) => void) =>
  (params: Params): void => {
    try {
      handle(params);
    } catch (error) {
      logFailure(error);
      process.exit(1);
    }
  };

/** For a request to the editor that we can do without. */
export const unlessDeclined = <T>(request: Promise<T>): Promise<T | undefined> =>
  request.catch((error: unknown) => {
    if (error instanceof ResponseError) return undefined;
    throw error;
  });
