import { setImmediate as nextTurn } from 'node:timers/promises';
import { DiagnosticSeverity, type Connection, type Diagnostic } from 'vscode-languageserver';
import { check, findingsOf } from '../engine/check';
import { sizeOf } from '../host/disk';
import type { Folder } from '../model/folder';
import { RULES } from '../rules';
import { SOURCE, toDiagnostic, toRange } from './convert';
import type { OpenFolder, Snapshot } from './open-folder';

/** Long enough for a request that follows a keystroke to be answered first. */
const KEYSTROKE_DELAY_MS = 3;
const LONGEST_TURN_MS = 10;
const SLOW_BYTES = 8 * 2 ** 20;

interface Progress {
  timer?: NodeJS.Timeout;
  /** Counts changes; a check that sees it rise is for a superseded version, and stops. */
  revision: number;
  /** The files that show findings now. */
  showing: Set<string>;
  published?: Snapshot;
}

/** Checks a folder after each change, and pushes a complete list for each of its files. */
export class Diagnostics {
  private readonly folders = new Map<OpenFolder, Progress>();

  constructor(
    private readonly connection: Connection,
    private readonly checked: (uris: string[]) => void,
  ) {}

  schedule(home: OpenFolder, delay = KEYSTROKE_DELAY_MS): void {
    const progress = this.folders.get(home) ?? { revision: 0, showing: new Set() };
    this.folders.set(home, progress);
    progress.revision++;
    clearTimeout(progress.timer);
    progress.timer = setTimeout(
      () => void this.run(home, progress).catch((error) => this.connection.console.error(String(error))),
      delay,
    );
  }

  republish(home: OpenFolder): void {
    const progress = this.folders.get(home);
    if (progress?.published?.configurationFile?.problems.length) this.publish(home, home.snapshot(), progress);
  }

  clear(home: OpenFolder): void {
    const progress = this.folders.get(home);
    if (!progress) return;
    progress.revision++;
    clearTimeout(progress.timer);
    this.folders.delete(home);
    for (const uri of progress.showing) void this.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  private async run(home: OpenFolder, progress: Progress): Promise<void> {
    const { revision } = progress;
    const reporter =
      !progress.published && isLarge(home) ? await this.connection.window.createWorkDoneProgress() : undefined;
    reporter?.begin('Tokenizer Lens', undefined, 'reading the tokenizer');
    try {
      if (reporter) await nextTurn();
      if (progress.revision !== revision) return;
      const snapshot = home.snapshot();
      if (snapshot === progress.published) return;
      let turnStart = performance.now();
      for (const rule of snapshot.folder ? RULES : []) {
        findingsOf(snapshot.folder!, rule);
        if (performance.now() - turnStart < LONGEST_TURN_MS) continue;
        await nextTurn();
        if (progress.revision !== revision) return;
        turnStart = performance.now();
      }
      this.publish(home, snapshot, progress);
    } finally {
      reporter?.done();
    }
  }

  private publish(home: OpenFolder, snapshot: Snapshot, progress: Progress): void {
    const byUri = diagnosticsOf(home, snapshot);
    const versions = new Map([...home.documents.values()].map(({ uri, version }) => [uri, version]));
    for (const uri of new Set([...byUri.keys(), ...progress.showing])) {
      const diagnostics = (byUri.get(uri) ?? []).sort((a, b) => a.severity! - b.severity!);
      void this.connection.sendDiagnostics({ uri, version: versions.get(uri), diagnostics });
    }
    progress.showing = new Set([...byUri].filter(([, diagnostics]) => diagnostics.length > 0).map(([uri]) => uri));
    if (progress.published !== snapshot) this.checked(snapshot.folder?.names.map((name) => home.uriOf(name)) ?? []);
    progress.published = snapshot;
  }
}

function isLarge(home: OpenFolder): boolean {
  const file = home.pathOf('tokenizer.json');
  return file !== undefined && (sizeOf(file) ?? 0) > SLOW_BYTES;
}

function diagnosticsOf(home: OpenFolder, { folder, configurationFile, trouble }: Snapshot): Map<string, Diagnostic[]> {
  if (!folder) return new Map();
  const byUri = new Map<string, Diagnostic[]>([...home.documents.values()].map(({ uri }) => [uri, []]));
  const add = (uri: string, diagnostic: Diagnostic) => byUri.set(uri, [...(byUri.get(uri) ?? []), diagnostic]);
  addFindings(home, folder, add);
  const warning = { severity: DiagnosticSeverity.Warning, source: SOURCE };
  for (const { at, message } of configurationFile?.problems ?? []) {
    add(configurationFile!.uri, {
      ...warning,
      code: 'configuration',
      message,
      range: toRange(configurationFile!.source.text, at),
    });
  }
  for (const { uri } of trouble ? home.documents.values() : []) {
    const start = { line: 0, character: 0 };
    add(uri, {
      ...warning,
      code: 'unreadable-file',
      message: `This file's folder cannot be read: ${trouble}. Only the open files are checked.`,
      range: { start, end: start },
    });
  }
  return byUri;
}

function addFindings(home: OpenFolder, folder: Folder, add: (uri: string, diagnostic: Diagnostic) => void): void {
  for (const finding of check(folder)) {
    // Whichever copy of a fault the user has open is underlined.
    const open = finding.related.filter(({ at, sameFault }) => sameFault && home.documents.has(at.file));
    const isShownOnCopy = !home.documents.has(finding.at.file) && open.some(({ isCopy }) => isCopy);
    for (const at of [...(isShownOnCopy ? [] : [finding.at]), ...open.map((other) => other.at)])
      add(home.uriOf(at.file), toDiagnostic({ home, folder }, finding, at));
  }
}
