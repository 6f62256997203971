import type { Connection, Diagnostic } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { RULES_PAGE } from '../host/manual';
import { EXPLAIN_COMMAND } from '../protocol/messages';
import { RULE_NAMES } from '../rules/index';
import { uniqueBy } from '../text/collections';
import type { Client } from './client';

export type DiagnosticsByUri = ReadonlyMap<string, Diagnostic[]>;

/** What the editor shows. A file's list may have several sources: folders share a configuration file, for one. */
export class Problems {
  private readonly sources = new Map<string, DiagnosticsByUri>();

  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
  ) {}

  /** Replaces what a source shows, and publishes every file that this concerns. */
  show(source: string, byUri: DiagnosticsByUri, versions?: ReadonlyMap<string, number>): void {
    const shown = [...(this.sources.get(source) ?? [])].flatMap(([uri, diagnostics]) =>
      diagnostics.length ? [uri] : [],
    );
    if (byUri.size > 0) this.sources.set(source, byUri);
    else this.sources.delete(source);
    for (const uri of new Set([...byUri.keys(), ...shown])) {
      const all = [...this.sources.values()].flatMap((other) => other.get(uri) ?? []);
      const diagnostics = uniqueBy(all, ({ range, message }) => JSON.stringify([range, message])).sort(
        (a, b) => a.severity! - b.severity!,
      );
      void this.connection.sendDiagnostics({
        uri,
        version: versions?.get(uri),
        diagnostics: diagnostics.map((one) => this.linked(one)),
      });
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
