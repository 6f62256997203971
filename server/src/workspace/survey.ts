// Checking many folders: each is reduced to a small report, and some findings show only across the reports.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { withAnswers } from '../engine/answers';
import { findingsFrom, usedIgnoreEntries } from '../engine/check';
import { readConfiguration } from '../engine/configuration-file';
import { uncheckedIn } from '../engine/subjects';
import type { Folder } from '../folder/folder';
import type { Subject } from '../folder/subject';
import { CONFIGURATION_FILE } from '../formats/file-kinds';
import { readText } from '../host/disk';
import { type Unchecked } from '../phrases/unchecked';
import { oddCheckpoint, oddCheckpointDrafts, tokenState } from '../rules/odd-checkpoint';
import { unusedIgnore, unusedIgnoreMessage } from '../rules/unused-ignore';
import { groupBy } from '../text/collections';
import { nearestConfiguration } from './configuration';
import { type Listed, listedIn, listFindings } from './listing';
import { ModelFolder } from './model-folder';
import { type FolderSite, sitesBelow } from './sites';
import type { Workspace } from './workspace';

const CHECKPOINT = /^(checkpoint|ckpt|(global_)?step|epoch|iter)[-_]?\d+$/i;

export interface FolderReport {
  site: FolderSite;
  kind: Subject['kind'];
  findings: Listed[];
  unchecked: Unchecked[];
  /** Why the tokenizers library could not be asked. */
  trouble?: string;
  /** For a checkpoint: the same for folders whose tokens are the same. */
  fingerprint?: string;
  /** The path of its configuration file, and the indexes of the `ignore` entries that matched, or might have. */
  configuration?: { path: string; usedEntries: number[] };
}

export function reportOn(site: FolderSite, folder: Folder): FolderReport {
  const isCheckpoint = site.loneName === undefined && CHECKPOINT.test(path.basename(path.resolve(site.directory)));
  const state = isCheckpoint ? tokenState(folder) : undefined;
  const file = folder.configuration.ignore.length > 0 ? nearestConfiguration(site.directory) : undefined;
  return {
    site,
    kind: folder.subject.kind,
    findings: listFindings(site.directory, folder),
    unchecked: uncheckedIn(folder),
    trouble: folder.host.trouble(),
    fingerprint:
      state &&
      createHash('sha256')
        .update(JSON.stringify([...state]))
        .digest('hex'),
    configuration: file === undefined ? undefined : { path: file, usedEntries: usedIgnoreEntries(folder) },
  };
}

/** A trainer deletes old checkpoints at any time. A folder that loses files meanwhile is read again, and may be gone. */
export async function reportFromDisk(site: FolderSite, model: ModelFolder): Promise<FolderReport | undefined> {
  const { folder } = model.snapshot();
  if (!folder) return undefined;
  const report = await withAnswers(
    () => folder,
    () => reportOn(site, folder),
  );
  model.invalidate();
  const left = model.snapshot().folder?.names ?? [];
  return folder.names.every((name) => left.includes(name)) ? report : reportFromDisk(site, model);
}

export function findingsAcross(workspace: Workspace, reports: FolderReport[]): Listed[] {
  return [...oddCheckpoints(workspace, reports), ...(workspace.targets ? [] : unusedIgnores(reports))];
}

function oddCheckpoints(workspace: Workspace, reports: FolderReport[]): Listed[] {
  const checkpoints = reports.filter(({ fingerprint }) => fingerprint);
  return [...groupBy(checkpoints, ({ site }) => path.resolve(site.directory, '..')).values()].flatMap((run) => {
    const usual = [...groupBy(run, ({ fingerprint }) => fingerprint).values()].find(
      (same) => 2 * same.length > run.length,
    );
    if (!usual || usual.length === run.length) return [];
    const reopen = (site: FolderSite) => new ModelFolder(workspace, site).snapshot().folder;
    const sibling = reopen(usual[0].site);
    return run
      .filter((report) => !usual.includes(report))
      .flatMap(({ site }) => {
        const folder = reopen(site);
        if (!folder || !sibling) return [];
        const drafts = oddCheckpointDrafts(folder, { folder: sibling, count: usual.length });
        return listFindings(site.directory, folder, findingsFrom(folder, oddCheckpoint, drafts));
      });
  });
}

function unusedIgnores(reports: FolderReport[]): Listed[] {
  const configured = reports.flatMap(({ configuration, site }) =>
    configuration && site.loneName === undefined ? { site, ...configuration } : [],
  );
  return [...groupBy(configured, (report) => report.path)].flatMap(([file, checked]) => {
    const { text } = readText(path.dirname(file), CONFIGURATION_FILE);
    const { configuration, ignoreSpans } = readConfiguration(text);
    const severity = configuration.rules.get(unusedIgnore.name) ?? unusedIgnore.severity;
    const used = new Set(checked.flatMap(({ usedEntries }) => usedEntries));
    const unused = ignoreSpans.filter((_, index) => !used.has(index));
    if (severity === 'off' || unused.length === 0) return [];

    const covered = sitesBelow([path.dirname(file)]).filter(
      ({ directory, loneName }) => loneName === undefined && nearestConfiguration(directory) === file,
    );
    if (covered.length > checked.length) return [];
    const shownAs = path.isAbsolute(checked[0].site.directory) ? file : path.relative('', file);
    return unused.map((at) =>
      listedIn(shownAs, text, at, { rule: unusedIgnore.name, severity, message: unusedIgnoreMessage(checked.length) }),
    );
  });
}
