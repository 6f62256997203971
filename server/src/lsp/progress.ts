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
