import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';

/** The inspector's page. It may run its own script and nothing else. */
export function pageOf(webview: vscode.Webview, inDist: (name: string) => vscode.Uri): string {
  const [script, style] = ['inspector.js', 'inspector.css'].map((name) =>
    webview.asWebviewUri(inDist(name)).toString(),
  );
  const nonce = randomUUID();
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<title>Tokenizer Inspector</title>
<link rel="stylesheet" nonce="${nonce}" href="${style}">
</head>
<body><script nonce="${nonce}" src="${script}"></script></body>
</html>`;
}
