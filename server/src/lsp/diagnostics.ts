import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Connection, type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import { withAnswers } from '../engine/answers';
import { check, findingsOf, INTERNAL_ERROR } from '../engine/check';
import type { Folder } from '../folder/folder';
import { sizeOf } from '../host/disk';
import { RULES } from '../rules/index';
import type { Snapshot } from '../workspace/model-folder';
import { SOURCE, toDiagnostic, toRange, uriOfConfiguration } from './convert';
import { logFailure } from './failures';
import type { OpenFolder } from './open-folder';
import type { Problems } from './problems';
import { beginProgress } from './progress';

/** Long enough for a request that follows a keystroke to be answered first. */
const KEYSTROKE_DELAY_MS = 3;
const LONGEST_TURN_MS = 10;
const SLOW_BYTES = 8 * 2 ** 20;

interface Progress {
  timer?: NodeJS.Timeout;
  /** Counts changes; a check that sees it rise is for a superseded version, and stops. */
  revision: number;

  published?: Snapshot;
  /** How many findings that had. */
  shown?: number;
}

/** Checks a folder after each change, and pushes a complete list for each of its files. */
export class Diagnostics {
  private readonly folders = new Map<OpenFolder, Progress>();

  constructor(
    private readonly connection: Connection,
    private readonly problems: Problems,
    private readonly checked: (uris: string[]) => void,
  ) {}

  schedule(openFolder: OpenFolder, delay = KEYSTROKE_DELAY_MS): void {
    const progress = this.folders.get(openFolder) ?? { revision: 0 };
    this.folders.set(openFolder, progress);
    progress.revision++;
    clearTimeout(progress.timer);
    progress.timer = setTimeout(
      () => void this.run(openFolder, progress).catch((error: unknown) => this.showFailure(openFolder, error)),
      delay,
    );
  }

  forget(openFolder: OpenFolder): void {
    const progress = this.folders.get(openFolder);
    if (!progress) return;
    progress.revision++;
    clearTimeout(progress.timer);
    this.folders.delete(openFolder);
  }

  private async run(openFolder: OpenFolder, progress: Progress): Promise<void> {
    const { revision } = progress;
    const isCurrent = () => progress.revision === revision;
    const reporter =
      !progress.published && isLarge(openFolder)
        ? await beginProgress(this.connection, 'reading the tokenizer')
        : undefined;
    // What waits to be sent, such as the answer to a hover, goes out first.
    await nextTurn();
    if (!isCurrent()) return reporter?.done();

    const snapshot = openFolder.snapshot();
    const { folder } = snapshot;
    if (folder) await checkInTurns(folder, isCurrent);
    reporter?.done();
    if (isCurrent() && snapshot !== progress.published) this.publish(openFolder, snapshot, progress);
    if (!folder) return;
    if (isCurrent()) openFolder.model.remember(folder, check(folder));

    // Slow answers never delay a keystroke's findings: those that need them follow.
    const all = await withAnswers(
      () => folder,
      () => (isCurrent() ? check(folder).length : undefined),
    );
    if (all !== undefined && all !== progress.shown) this.publish(openFolder, snapshot, progress);
  }

  private publish(openFolder: OpenFolder, snapshot: Snapshot, progress: Progress): void {
    this.problems.show(openFolder.key, diagnosticsOf(openFolder, snapshot), [...openFolder.documents.values()]);
    this.checked(snapshot.folder?.names.map((name) => openFolder.uriOf(name)) ?? []);
    progress.published = snapshot;
    progress.shown = snapshot.folder && check(snapshot.folder).length;
  }

  private showFailure(openFolder: OpenFolder, error: unknown): void {
    const diagnostic = atTop(INTERNAL_ERROR, `Nothing is checked here. ${logFailure(error)}`);
    this.problems.show(
      openFolder.key,
      new Map([...openFolder.documents.values()].map(({ uri }) => [uri, [diagnostic]])),
    );
  }
}

/** Runs the rules, and lets requests be answered in between. */
async function checkInTurns(folder: Folder, isCurrent: () => boolean): Promise<void> {
  let turnStart = performance.now();
  for (const rule of RULES) {
    findingsOf(folder, rule);
    if (performance.now() - turnStart < LONGEST_TURN_MS) continue;
    await nextTurn();
    if (!isCurrent()) return;
    turnStart = performance.now();
  }
}

function atTop(code: string, message: string): Diagnostic {
  const start = { line: 0, character: 0 };
  return { severity: DiagnosticSeverity.Warning, source: SOURCE, code, message, range: { start, end: start } };
}

function isLarge(openFolder: OpenFolder): boolean {
  const file = openFolder.model.pathOf('tokenizer.json');
  return file !== undefined && (sizeOf(file) ?? 0) > SLOW_BYTES;
}

function diagnosticsOf(
  openFolder: OpenFolder,
  { folder, configurationFile, trouble }: Snapshot,
): Map<string, Diagnostic[]> {
  if (!folder) return new Map();
  const byUri = new Map<string, Diagnostic[]>([...openFolder.documents.values()].map(({ uri }) => [uri, []]));
  const add = (uri: string, diagnostic: Diagnostic) => byUri.set(uri, [...(byUri.get(uri) ?? []), diagnostic]);
  addFindings(openFolder, folder, add);
  if (configurationFile) {
    const { problems, source } = configurationFile;
    for (const { at, message } of problems)
      add(uriOfConfiguration(configurationFile), {
        ...atTop('configuration', message),
        range: toRange(source.text, at),
      });
  }
  for (const { uri } of trouble ? openFolder.documents.values() : [])
    add(
      uri,
      atTop('unreadable-file', `This file's folder cannot be read: ${trouble}. Only the open files are checked.`),
    );
  return byUri;
}

function addFindings(openFolder: OpenFolder, folder: Folder, add: (uri: string, diagnostic: Diagnostic) => void): void {
  for (const finding of check(folder)) {
    // Whichever copy of a fault the user has open is underlined.
    const open = finding.related.filter(({ at, sameFault }) => sameFault && openFolder.documents.has(at.file));
    const isShownOnCopy = !openFolder.documents.has(finding.at.file) && open.some(({ isCopy }) => isCopy);
    for (const at of [...(isShownOnCopy ? [] : [finding.at]), ...open.map((other) => other.at)])
      add(openFolder.uriOf(at.file), toDiagnostic({ openFolder, folder }, finding, at));
  }
}
