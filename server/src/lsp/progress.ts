import type { Connection, WorkDoneProgressReporter } from 'vscode-languageserver';
import { unlessDeclined } from './failures';

/** Nothing if the editor refuses to show it. */
export async function beginProgress(
  connection: Connection,
  message: string,
  percentage?: number,
): Promise<WorkDoneProgressReporter | undefined> {
  const reporter = await unlessDeclined(connection.window.createWorkDoneProgress());
  reporter?.begin('Tokenizer Lens', percentage, message);
  return reporter;
}
