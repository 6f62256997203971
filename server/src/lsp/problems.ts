import type { Connection, Diagnostic } from 'vscode-languageserver';
import { uniqueBy } from '../text/collections';

export type DiagnosticsByUri = ReadonlyMap<string, Diagnostic[]>;

/** What the editor shows. A file's list may have several sources: folders share a configuration file, for one. */
export class Problems {
  private readonly sources = new Map<string, DiagnosticsByUri>();

  constructor(private readonly connection: Connection) {}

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
      void this.connection.sendDiagnostics({ uri, version: versions?.get(uri), diagnostics });
    }
  }
}
