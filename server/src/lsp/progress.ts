import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';
import { unlessDeclined } from './failures';

/** Nothing if the editor refuses to show it. */
export async function beginProgress(
  connection: Connection,
  message: string,
  percentage?: number,
  isCancellable = false,
): Promise<WorkDoneProgressServerReporter | undefined> {
  const reporter = await unlessDeclined(connection.window.createWorkDoneProgress());
  reporter?.begin('Tokenizer Lens', percentage, message, isCancellable);
  return reporter;
}

type Reporter = { report(percentage: number, message: string): void; done(): void };

/** Progress that can be cancelled, and shows only if the work lasts. */
export function progressAfter(connection: Connection, delayMs: number, message: string, cancel: () => void): Reporter {
  let begun: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
  const timer = setTimeout(() => {
    begun = beginProgress(connection, message, 0, true);
    void begun.then((reporter) => reporter?.token.onCancellationRequested(cancel));
  }, delayMs);
  return {
    report: (percentage, now) => void begun?.then((reporter) => reporter?.report(percentage, now)),
    done() {
      clearTimeout(timer);
      void begun?.then((reporter) => reporter?.done());
    },
  };
}
