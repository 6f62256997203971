import type { Connection, WorkDoneProgressReporter } from 'vscode-languageserver';

/** Nothing if the editor refuses to show it. */
export async function beginProgress(
  connection: Connection,
  message: string,
  percentage?: number,
): Promise<WorkDoneProgressReporter | undefined> {
  const reporter = await connection.window.createWorkDoneProgress().catch(() => undefined);
  reporter?.begin('Tokenizer Lens', percentage, message);
  return reporter;
}
