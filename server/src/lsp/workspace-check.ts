import path from 'node:path';
import type { Connection, WorkDoneProgressReporter } from 'vscode-languageserver';
import { bearsOnFolder } from '../formats/file-kinds';
import { ChildFailure } from '../host/child';
import { isDirectory } from '../host/disk';
import { isWithin, locate } from '../host/paths';
import { CHECK_FOLDERS_COMMAND } from '../protocol/messages';
import { count } from '../text/wording';
import type { Listed } from '../workspace/listing';
import { isPassedOver } from '../workspace/sites';
import type { StampedReport, SurveyNews } from '../workspace/workspace-survey';
import { listedDiagnostics } from './convert';
import { runApart } from './jobs';
import type { Messages } from './messages';
import type { Problems } from './problems';
import { beginProgress } from './progress';

/** A checkout or a training step comes as a burst of events. */
const SETTLING_MS = 500;
const ACROSS = 'across folders';

export interface Surveyed {
  folders: number;
  findings: Listed[];
}

/** Checks every model folder of the workspace from disk. A folder with an open file shows its live findings instead. */
export class WorkspaceCheck {
  roots: string[] = [];
  storage: string | undefined;
  private isOn = false;
  private readonly reports = new Map<string, StampedReport>();
  private running = new AbortController();
  /** What the user was last told of a failure. A check in the background does not say it again. */
  private told: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private runs: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly problems: Problems,
    private readonly messages: Messages,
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
    if (this.roots.length > 0 || this.reports.size > 0)
      this.timer = setTimeout(() => void this.run({ isAskedFor: false }), delay);
  }

  /** Something at this path was created, changed or deleted. */
  changed(file: string): void {
    const root = this.roots.find((other) => isWithin(file, other));
    if (root === undefined || !(this.isOn || this.reports.size > 0)) return;
    if (path.relative(root, path.dirname(file)).split(path.sep).some(isPassedOver)) return;
    const { name } = locate(file);
    const holdsModel = () => [...this.reports.keys()].some((directory) => isWithin(directory, file));
    if (bearsOnFolder(name) || (!isPassedOver(name) && isDirectory(file)) || holdsModel()) this.schedule();
  }

  /** The folder's last file was closed: what the disk holds counts again. */
  restore(source: string): void {
    this.problems.show(source, listedDiagnostics(this.reports.get(source)?.findings ?? []));
    if (this.reports.has(source)) this.schedule(0);
  }

  /** Gives the findings of all folders, or nothing if it was stopped or has said why it failed. */
  run({ isAskedFor }: { isAskedFor: boolean }): Promise<Surveyed | undefined> {
    const result = this.runs.then(() => {
      if (isAskedFor) this.told = undefined;
      return this.survey();
    });
    this.runs = result;
    return result;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.running.abort();
  }

  private async survey(): Promise<Surveyed | undefined> {
    const { signal } = (this.running = new AbortController());
    let progress: Promise<WorkDoneProgressReporter | undefined> | undefined;
    const onNews = (news: SurveyNews) => {
      if ('directories' in news) {
        for (const message of news.passedOver) this.connection.console.warn(message);
        return this.keepOnly(news.directories);
      }
      const { report, done, total } = news;
      this.reports.set(report.site.directory, report);
      this.showUnlessOpen(report.site.directory, report.findings);
      if (total > 1) progress ??= beginProgress(this.connection, 'checking the workspace', 0);
      void progress?.then((reporter) =>
        reporter?.report(Math.round((100 * done) / total), `checked ${done} of ${total} folders`),
      );
    };

    try {
      const order = { roots: this.roots, storage: this.storage, known: [...this.reports.values()] };
      const across = await runApart('survey', order, { onNews, signal });
      this.problems.show(ACROSS, listedDiagnostics(across));
      const reports = [...this.reports.values()];
      const troubles = reports.flatMap(({ trouble }) => trouble ?? []);
      this.tell(troubles[0] && `${count(troubles.length, 'folder')} could not be checked in full, as ${troubles[0]}.`);
      return { folders: reports.length, findings: [...reports.flatMap(({ findings }) => findings), ...across] };
    } catch (error) {
      if (signal.aborted) return undefined;
      if (!(error instanceof ChildFailure)) throw error;
      this.connection.console.error(`The check of the workspace failed: ${error.message}.\n${error.log}`);
      this.tell(
        `The check of the workspace stopped, as ${error.message}. Folders that show no findings may have some.`,
      );
      return undefined;
    } finally {
      void progress?.then((reporter) => reporter?.done());
    }
  }

  private tell(failure: string | undefined): void {
    if (failure && failure !== this.told)
      this.messages.warn(`${failure} Check the workspace again.`, {
        title: 'Check Again',
        command: CHECK_FOLDERS_COMMAND,
      });
    this.told = failure;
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
