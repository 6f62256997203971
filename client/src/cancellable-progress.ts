import * as vscode from 'vscode';
import type { Middleware, ProgressToken } from 'vscode-languageclient/node';

/** VS Code shows a server's progress in the status bar, where Cancel takes a click to find. A notification shows it. */
export function withCancelShown(cancel: (token: ProgressToken) => void): Middleware['handleWorkDoneProgress'] {
  const shown = new Map<ProgressToken, { report(percentage: number, message?: string): void; end(): void }>();
  return (token, params, next) => {
    const own = shown.get(token);
    if (params.kind === 'begin' && params.cancellable) {
      const options = { location: vscode.ProgressLocation.Notification, cancellable: true };
      return void vscode.window.withProgress(options, (progress, cancellation) => {
        let reached = 0;
        cancellation.onCancellationRequested(() => cancel(token));
        progress.report({ message: params.message });
        const report = (percentage: number, message?: string) => {
          progress.report({ message, increment: percentage - reached });
          reached = percentage;
        };
        return new Promise<void>((end) => shown.set(token, { report, end }));
      });
    }
    if (own && params.kind === 'report') return own.report(params.percentage ?? 0, params.message);
    own?.end();
    shown.delete(token);
    next(token, params);
  };
}
