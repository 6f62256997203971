import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { runtime } from './programs.mjs';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
export const uriOf = (file) => pathToFileURL(file).href;

export function positionAt(text, offset) {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

export function applyTextEdits(text, edits) {
  const starts = [0, ...[...text.matchAll(/\r\n|\r|\n/g)].map((match) => match.index + match[0].length)];
  const offset = ({ line, character }) => starts[line] + character;
  return edits.reduceRight(
    (out, { range, newText }) => out.slice(0, offset(range.start)) + newText + out.slice(offset(range.end)),
    text,
  );
}

/** A language client over stdio, with no capabilities but those given. */
export class LspClient {
  texts = new Map();
  published = new Map();
  /** Every list that was published, in order. */
  history = [];
  messages = [];
  log = '';
  #versions = new Map();
  #events = new EventEmitter();

  static async start({
    capabilities = {},
    initializationOptions,
    root,
    args = [CLI, 'lsp', '--stdio'],
    requests = {},
    env,
  } = {}) {
    const client = new LspClient();
    const { command, env: plainEnv } = runtime();
    client.process = spawn(command, args, { env: { ...plainEnv, ...env } });
    client.process.stderr.on('data', (chunk) => (client.log += chunk));
    const { stdin, stdout } = client.process;
    const connection = (client.connection = createMessageConnection(
      new StreamMessageReader(stdout),
      new StreamMessageWriter(stdin),
    ));
    connection.onRequest((method, params) => requests[method]?.(params) ?? null);
    connection.onNotification((method, params) => {
      if (method === 'textDocument/publishDiagnostics') {
        client.published.set(fileURLToPath(params.uri), params);
        client.history.push(params);
      } else client.messages.push({ method, params });
      client.#events.emit('notified');
    });
    connection.onClose(() => connection.dispose());
    connection.listen();
    await connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: root ? uriOf(root) : null,
      capabilities,
      initializationOptions,
    });
    await connection.sendNotification('initialized', {});
    return client;
  }

  stop() {
    this.connection.dispose();
    this.process.kill();
  }

  open(file, { text = fs.readFileSync(file, 'utf8'), languageId = 'json' } = {}) {
    this.texts.set(file, text);
    this.#versions.set(file, 1);
    this.published.delete(file);
    return this.connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri: uriOf(file), languageId, version: 1, text },
    });
  }

  close(file) {
    return this.connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
  }

  change(file, contentChanges) {
    const version = (this.#versions.get(file) ?? 1) + 1;
    this.#versions.set(file, version);
    this.published.delete(file);
    return this.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri: uriOf(file), version },
      contentChanges,
    });
  }

  /** Types `replacement` over the first `needle`. */
  replace(file, needle, replacement) {
    const range = this.rangeOf(file, needle);
    this.texts.set(
      file,
      this.texts.get(file).replace(needle, () => replacement),
    );
    return this.change(file, [{ range, text: replacement }]);
  }

  rangeOf(file, needle) {
    const text = this.texts.get(file);
    const offset = text.indexOf(needle);
    if (offset < 0) throw new Error(`${needle} is not in ${file}`);
    return { start: positionAt(text, offset), end: positionAt(text, offset + needle.length) };
  }

  /** Waits until a notification makes `found` give something. */
  async until(found) {
    const signal = AbortSignal.timeout(60_000);
    while (!found()) await once(this.#events, 'notified', { signal });
    return found();
  }

  diagnostics(file, wanted = () => true) {
    const current = () => this.published.get(file)?.diagnostics;
    return this.until(() => current() && wanted(current()) && current());
  }

  request(method, file, params = {}, ...rest) {
    return this.connection.sendRequest(method, { textDocument: { uri: uriOf(file) }, ...params }, ...rest);
  }

  /** A request at the second character of the first `needle`. */
  at(method, file, needle, params = {}) {
    const { line, character } = this.rangeOf(file, needle).start;
    return this.request(`textDocument/${method}`, file, { position: { line, character: character + 1 }, ...params });
  }
}
