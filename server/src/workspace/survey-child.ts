// Checks a workspace in a process of its own, so that no keystroke waits for it and its memory is given back.
import os from 'node:os';
import { withAnswers } from '../engine/answers';
import { isDirectory } from '../host/disk';
import { listedIn, type Listed } from './listing';
import { ModelFolder } from './model-folder';
import { sitesBelow } from './sites';
import { findingsAcross, reportOn, type FolderReport } from './survey';
import { Workspace } from './workspace';

export interface StampedReport extends FolderReport {
  /** The state of the files that it was made from. */
  stamp: string;
}

export interface SurveyJob {
  roots: string[];
  /** They stand as long as their files are unchanged. */
  known: StampedReport[];
}

export type SurveyNews =
  { directories: string[] } | { report: StampedReport; done: number; total: number } | { across: Listed[] };

const tell = (news: SurveyNews) => new Promise((resolve) => process.send!(news, resolve));

async function survey({ roots, known }: SurveyJob): Promise<void> {
  const workspace = new Workspace();
  const reports = new Map(known.map((report) => [report.site.directory, report]));
  const models = sitesBelow(roots.filter(isDirectory)).map((site) => ({
    site,
    stamp: new ModelFolder(workspace, site).stamp(),
  }));
  const outdated = models.filter(({ site, stamp }) => reports.get(site.directory)?.stamp !== stamp);
  await tell({ directories: models.map(({ site }) => site.directory) });

  for (const [index, { site, stamp }] of outdated.entries()) {
    const { folder, configurationFile } = new ModelFolder(workspace, site).snapshot();
    const report = folder
      ? await withAnswers(
          () => folder,
          (current) => reportOn(site, current),
        )
      : { site, findings: [], unchecked: [] };
    const { path, source, problems = [] } = configurationFile ?? {};
    const mistakes = problems.map(({ at, message }) =>
      listedIn(path!, source!.text, at, { rule: 'configuration', severity: 'warning', message }),
    );
    reports.set(site.directory, { ...report, findings: [...report.findings, ...mistakes], stamp });
    await tell({ report: reports.get(site.directory)!, done: index + 1, total: outdated.length });
  }
  await tell({
    across: findingsAcross(
      workspace,
      models.map(({ site }) => reports.get(site.directory)!),
    ),
  });
}

os.setPriority(os.constants.priority.PRIORITY_LOW);
process.once('message', (job: SurveyJob) => void survey(job).then(() => process.exit()));
process.on('disconnect', () => process.exit());
