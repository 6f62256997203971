import { fork, type ChildProcess } from 'node:child_process';
import path from 'node:path';
import type { Connection, WorkDoneProgressReporter } from 'vscode-languageserver';
import { CONFIGURATION_FILE, kindOfName } from '../formats/file-kinds';
import { isDirectory } from '../host/disk';
import { isWithin, locate } from '../host/paths';
import type { Listed } from '../workspace/listing';
import { isPassedOver } from '../workspace/sites';
import type { StampedReport, SurveyJob, SurveyNews } from '../workspace/survey-child';
import { listedDiagnostics } from './convert';
import type { Problems } from './problems';
import { beginProgress } from './progress';

/** A checkout or a training step comes as a burst of events. */
const SETTLING_MS = 500;
const ACROSS = 'across folders';

/** Checks every model folder of the workspace from disk. A folder with an open file shows its live findings instead. */
export class WorkspaceCheck {
  roots: string[] = [];
  private isOn = false;
  private readonly reports = new Map<string, StampedReport>();
  private child: ChildProcess | undefined;
  private timer: NodeJS.Timeout | undefined;
  private runs: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly problems: Problems,
    private readonly isOpen: (directory: string) => boolean,
  ) {}

  turn(isOn: boolean): void {
    if (isOn === this.isOn) return;
    this.isOn = isOn;
    if (isOn) return this.schedule(0);
    this.stop();
    this.keepOnly([]);
    this.problems.show(ACROSS, new Map());
  }

  schedule(delay = SETTLING_MS): void {
    clearTimeout(this.timer);
    if (this.roots.length > 0 || this.reports.size > 0) this.timer = setTimeout(() => void this.run(), delay);
  }

  /** Something at this path was created, changed or deleted. */
  changed(file: string): void {
    const root = this.roots.find((other) => isWithin(file, other));
    if (root === undefined || !(this.isOn || this.reports.size > 0)) return;
    if (path.relative(root, path.dirname(file)).split(path.sep).some(isPassedOver)) return;
    const { name } = locate(file);
    const holdsModel = () => [...this.reports.keys()].some((directory) => isWithin(directory, file));
    if (name === CONFIGURATION_FILE || kindOfName(name) || (!isPassedOver(name) && isDirectory(file)) || holdsModel())
      this.schedule();
  }

  /** The folder's last file was closed: what the disk holds counts again. */
  restore(source: string): void {
    this.problems.show(source, listedDiagnostics(this.reports.get(source)?.findings ?? []));
    if (this.reports.has(source)) this.schedule(0);
  }

  /** Gives the findings of all folders, or nothing if it was stopped. */
  run(): Promise<{ folders: number; findings: Listed[] } | undefined> {
    const result = this.runs.then(() => this.survey());
    this.runs = result;
    return result;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.child?.kill();
  }

  private survey(): Promise<{ folders: number; findings: Listed[] } | undefined> {
    const child = (this.child = fork(path.join(__dirname, 'survey-child.js'), {
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    }));
    let progress: Promise<WorkDoneProgressReporter | undefined> | undefined;
    let across: Listed[] | undefined;
    child.on('message', (news: SurveyNews) => {
      if (child.killed) return;
      if ('directories' in news) return this.keepOnly(news.directories);
      if ('across' in news) return this.problems.show(ACROSS, listedDiagnostics((across = news.across)));
      const { report, done, total } = news;
      this.reports.set(report.site.directory, report);
      this.showUnlessOpen(report.site.directory, report.findings);
      if (total > 1) progress ??= beginProgress(this.connection, 'checking the workspace', 0);
      void progress?.then((reporter) =>
        reporter?.report(Math.round((100 * done) / total), `checked ${done} of ${total} folders`),
      );
    });
    child.send({ roots: this.roots, known: [...this.reports.values()] } satisfies SurveyJob);
    return new Promise((resolve) => {
      const end = () => {
        void progress?.then((reporter) => reporter?.done());
        resolve(
          across && {
            folders: this.reports.size,
            findings: [...[...this.reports.values()].flatMap(({ findings }) => findings), ...across],
          },
        );
      };
      child.on('close', end).on('error', end);
    });
  }

  private keepOnly(directories: string[]): void {
    const present = new Set(directories);
    for (const directory of [...this.reports.keys()].filter((other) => !present.has(other))) {
      this.reports.delete(directory);
      this.showUnlessOpen(directory, []);
    }
  }

  private showUnlessOpen(directory: string, findings: Listed[]): void {
    if (!this.isOpen(directory)) this.problems.show(directory, listedDiagnostics(findings));
  }
}
