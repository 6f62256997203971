import os from 'node:os';
import { isDirectory } from '../host/disk';
import { type Listed, listedIn } from './listing';
import { ModelFolder } from './model-folder';
import { type FolderSite, sitesBelow } from './sites';
import { findingsAcross, type FolderReport, reportFromDisk } from './survey';
import { Workspace } from './workspace';

export interface StampedReport extends FolderReport {
  /** The state of the files that it was made from. None if a failure of ours left it incomplete. */
  stamp: string | undefined;
}

export interface SurveyOrder {
  roots: string[];
  storage: string | undefined;
  /** They stand as long as their files are unchanged. */
  known: StampedReport[];
}

export type SurveyNews =
  { directories: string[]; passedOver: string[] } | { report: StampedReport; done: number; total: number };

async function reportOnModel(workspace: Workspace, site: FolderSite, stamp: string): Promise<StampedReport> {
  const model = new ModelFolder(workspace, site);
  const report = (await reportFromDisk(site, model)) ?? { site, kind: 'folder', findings: [], unchecked: [] };
  const file = model.snapshot().configurationFile;
  const mistakes = (file?.problems ?? []).flatMap(({ at, message }) =>
    file ? listedIn(file.path, file.source.text, at, { rule: 'configuration', severity: 'warning', message }) : [],
  );
  return { ...report, findings: [...report.findings, ...mistakes], stamp: report.trouble ? undefined : stamp };
}

/** Tells of each folder that is new or has changed, and gives the findings that show only across folders. */
export async function surveyWorkspace(
  { roots, storage, known }: SurveyOrder,
  tell: (news: SurveyNews) => Promise<void>,
): Promise<Listed[]> {
  os.setPriority(os.constants.priority.PRIORITY_LOW);
  const workspace = new Workspace();
  workspace.storage = storage;
  const reports = new Map(known.map((report) => [report.site.directory, report]));
  const passedOver: string[] = [];
  const models = sitesBelow(roots.filter(isDirectory), (message) => passedOver.push(message))
    .filter(({ loneName }) => loneName === undefined)
    .map((site) => ({
      site,
      stamp: new ModelFolder(workspace, site).stamp(),
    }));
  const outdated = models.filter(({ site, stamp }) => reports.get(site.directory)?.stamp !== stamp);
  await tell({ directories: models.map(({ site }) => site.directory), passedOver });

  for (const [index, { site, stamp }] of outdated.entries()) {
    const report = await reportOnModel(workspace, site, stamp);
    reports.set(site.directory, report);
    await tell({ report, done: index + 1, total: outdated.length });
  }
  return findingsAcross(
    workspace,
    models.flatMap(({ site }) => reports.get(site.directory) ?? []),
  );
}
