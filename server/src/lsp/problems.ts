import type { Connection, Diagnostic } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { RULES_PAGE } from '../host/manual';
import { EXPLAIN_COMMAND } from '../protocol/messages';
import { RULE_NAMES } from '../rules/index';
import { uniqueBy } from '../text/collections';
import type { Client } from './client';

export type DiagnosticsByUri = ReadonlyMap<string, Diagnostic[]>;

/** Editors differ in what they escape, and in the case of a drive's letter. */
const normalized = (uri: string): string => URI.parse(uri).toString();

/** What the editor shows. A file's list may have several sources: folders share a configuration file, for one. */
export class Problems {
  private readonly sources = new Map<string, DiagnosticsByUri>();

  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
  ) {}

  /** Replaces what a source shows, and publishes every file that this concerns. `open` are its files in the editor. */
  show(source: string, byUri: DiagnosticsByUri, open: readonly { uri: string; version: number }[] = []): void {
    const shown = [...(this.sources.get(source) ?? [])].flatMap(([file, diagnostics]) =>
      diagnostics.length ? [file] : [],
    );
    const byFile = new Map([...byUri].map(([uri, diagnostics]) => [normalized(uri), diagnostics]));
    if (byFile.size > 0) this.sources.set(source, byFile);
    else this.sources.delete(source);

    for (const file of new Set([...byFile.keys(), ...shown])) {
      const all = [...this.sources.values()].flatMap((other) => other.get(file) ?? []);
      const diagnostics = uniqueBy(all, ({ range, message }) => JSON.stringify([range, message])).sort(
        (a, b) => (a.severity ?? 0) - (b.severity ?? 0),
      );
      const { uri = file, version } = open.find((document) => normalized(document.uri) === file) ?? {};
      void this.connection.sendDiagnostics({ uri, version, diagnostics: diagnostics.map((one) => this.linked(one)) });
    }
  }

  /** The rule's name leads to its explanation. */
  private linked(diagnostic: Diagnostic): Diagnostic {
    const rule = String(diagnostic.code);
    if (!this.client.linksCodes || !RULE_NAMES.includes(rule)) return diagnostic;

    const href = this.client.isOwn
      ? `command:${EXPLAIN_COMMAND}?${encodeURIComponent(JSON.stringify([rule]))}`
      : URI.file(RULES_PAGE).with({ fragment: rule }).toString();
    return { ...diagnostic, codeDescription: { href } };
  }
}
