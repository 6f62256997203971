import path from 'node:path';
import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import { type Finding, isSerious } from '../engine/check';
import { chosenRecovery, fixAll, type FixResult } from '../engine/fix';
import type { TargetName } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import { isGguf } from '../formats/file-kinds';
import { isDirectory } from '../host/disk';
import { groupBy } from '../text/collections';
import { count, summedUp, visible } from '../text/wording';
import { findSites, type FolderSite } from '../workspace/sites';
import { type FolderReport, reportOn } from '../workspace/survey';
import { Workspace } from '../workspace/workspace';
import { editFolder, type EditOptions, explain, printPatch } from './editing';
import { forJson, printFindings } from './findings-output';
import { useEarlier } from './since';
import { paint, print, printJson, warn } from './terminal';

/** More fixes of one rule in one file than this are counted. */
const MOST_LISTED = 5;

interface Done {
  rule: string;
  file: string;
  title: string;
  notes: string[];
}

function printFixed(fixed: Done[]): void {
  for (const same of groupBy(fixed, ({ rule, file }) => `${rule} ${file}`).values()) {
    const lines = summedUp(
      same,
      ({ title, notes }) => [`${title}.`, ...notes].join(' '),
      (more) => `… and ${count(more, 'more fix', 'more fixes')}.`,
      MOST_LISTED,
    );
    for (const line of lines)
      print(`${paint('green', 'Fixed')} ${visible(`${same[0].file} [${same[0].rule}] ${line}`)}`);
  }
}

export async function runFix(
  paths: string[],
  options: EditOptions & { unsafe?: boolean; rule?: string[]; target?: TargetName[] },
): Promise<number> {
  const found = findSites(paths, warn);
  // A GGUF file is never written. Only where there is nothing else is that worth a refusal.
  const editable = found.filter(({ loneName = '' }) => !isGguf(loneName));
  const sites = editable.length ? editable : found;
  const workspace = new Workspace({ targets: options.target });
  useEarlier(workspace, sites, options.since);
  const isText = options.format === 'text';
  const fixed: Done[] = [];
  const reports: FolderReport[] = [];
  const failed: string[] = [];
  const patches: string[] = [];

  /** The files and rules whose fixes were tried in vain, and so are not advised again. */
  const stuck = new Set<string>();

  async function fixFolder(site: FolderSite): Promise<void> {
    const where = ({ at }: Finding) => path.join(site.directory, at.file);
    const fixOptions = { unsafe: options.unsafe, rules: options.rule };
    const recoveries: FixResult['applied'] = [];
    const recoveryOf = (folder: Folder) => {
      const chosen = chosenRecovery(folder, fixOptions);
      if (chosen) recoveries.push({ ...chosen, notes: [] });
      return chosen?.recovery;
    };
    const { after, applied, refused, patch } = await editFolder(
      workspace,
      site,
      { ...options, asksLibrary: true },
      recoveryOf,
      (folder) => fixAll(folder, fixOptions),
    );
    const done = [...recoveries, ...applied].map(({ finding, title, notes }) => ({
      rule: finding.rule,
      file: where(finding),
      title,
      notes,
    }));
    if (isText && options.diff) printPatch(patch);
    else if (isText) printFixed(done);
    for (const { finding, title, reason } of refused) {
      warn(`${where(finding)} [${finding.rule}] ${title}: ${reason}`);
      if (!finding.fixes[0]?.onRequest || options.rule) stuck.add(`${where(finding)} ${finding.rule}`);
    }
    for (const fix of done) fixed.push(fix);
    if (patch.length) patches.push(`${patch.join('\n')}\n`);
    reports.push(
      await withAnswers(
        () => after,
        (folder) => reportOn(site, folder),
      ),
    );
  }

  try {
    for (const site of sites) {
      await fixFolder(site).catch((error: unknown) => {
        if (!(error instanceof Refusal) || sites.length === 1) throw error;
        if (!isDirectory(site.directory)) return warn(`Passed over ${site.directory}: it was deleted meanwhile.`);
        warn(`${site.directory}: ${explain(error)}`);
        failed.push(site.directory);
      });
    }
  } finally {
    workspace.release();
  }

  const findings = reports.flatMap((report) => report.findings);
  if (!isText)
    printJson({
      written: !options.diff,
      fixed,
      failed,
      findings: findings.map(forJson),
      patch: patches.join('') || null,
    });
  else if (!options.diff) printFindings(findings, reports, 'text', ({ file, rule }) => !stuck.has(`${file} ${rule}`));
  if (failed.length) throw new Refusal(`${count(failed.length, 'folder')} of ${sites.length} could not be fixed.`);
  return findings.some(isSerious) ? 1 : 0;
}
