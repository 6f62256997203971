import { createTwoFilesPatch } from 'diff';
import path from 'node:path';
import { Refusal } from '../edits/plan';
import { planRequest, type EditRequest } from '../edits/requests';
import { withAnswers } from '../engine/answers';
import { isSerious } from '../engine/check';
import { fixAll } from '../engine/fix';
import { vet } from '../engine/gate';
import type { Folder } from '../folder/folder';
import { FLAGS, type Flags } from '../formats/mention';
import type { TextFile } from '../formats/text-file';
import { changesBetween, writeAll } from '../host/write';
import type { TargetName } from '../loaders/load';
import { list, quote, visible } from '../text/wording';
import { readFolderNow } from '../workspace/model-folder';
import { findSites, siteOf } from '../workspace/sites';
import { Workspace } from '../workspace/workspace';
import { listFindings, printFindings, type Listed } from './findings-output';
import { paint, print, warn } from './terminal';

/** Writes the edited files, or with `diff` prints what would change. Returns their names. */
function deliver(directory: string, before: Folder, after: Folder, diff: boolean | undefined): string[] {
  const changes = changesBetween(before, after);
  if (!diff) writeAll(directory, changes);
  for (const change of diff ? changes : []) {
    const file = path.join(directory, change.after.name).split(path.sep).join('/');
    const content = (source: TextFile | undefined) =>
      (source?.disk.hiddenBom ? '\uFEFF' : '') + (source?.text.toString() ?? '');
    const patch = createTwoFilesPatch(
      change.before ? file : '/dev/null',
      file,
      content(change.before),
      content(change.after),
      undefined,
      undefined,
      { context: 3 },
    );
    const lines = patch.slice(patch.indexOf('--- '), -1).split('\n');
    // For a pipe, the patch stays exact so that it applies.
    print((process.stdout.isTTY ? lines.map(forTerminal) : lines).join('\n'));
  }
  return changes.map((change) => change.after.name);
}

function forTerminal(line: string): string {
  const shown = line.replace(/\r$/, '').split('\t').map(visible).join('\t');
  return line.startsWith('+') ? paint('green', shown) : line.startsWith('-') ? paint('red', shown) : shown;
}

export async function runEdit(given: string, request: EditRequest, { diff }: { diff?: boolean }): Promise<number> {
  const [site, workspace] = [siteOf(given), new Workspace()];
  const folder = readFolderNow(workspace, site);
  const { after, notes } = await withAnswers(
    () => folder,
    (current) => vet(current, () => planRequest(current, request)),
  ).finally(() => workspace.release());
  const written = deliver(site.directory, folder, after, diff);
  if (!diff)
    print([...notes, written.length ? `Wrote ${list(written, 12)}.` : 'Nothing changed.'].map(visible).join('\n'));
  return 0;
}

export async function runFix(
  paths: string[],
  options: { unsafe?: boolean; rule?: string[]; target?: TargetName[]; diff?: boolean },
): Promise<number> {
  const sites = findSites(paths, warn);
  const workspace = new Workspace({ targets: options.target });
  const remaining: Listed[] = [];
  for (const site of sites) {
    const folder = readFolderNow(workspace, site);
    const { after, applied, refused } = await withAnswers(
      () => folder,
      (current) => fixAll(current, { unsafe: options.unsafe, rules: options.rule }),
    );
    deliver(site.directory, folder, after, options.diff);
    const where = (file: string) => visible(path.join(site.directory, file));
    for (const { finding, title, notes } of options.diff ? [] : applied) {
      print(
        `${paint('green', 'Fixed')} ${where(finding.at.file)} [${finding.rule}] ${visible([`${title}.`, ...notes].join(' '))}`,
      );
    }
    for (const { finding, title, reason } of refused)
      warn(`${where(finding.at.file)} [${finding.rule}] ${title}: ${reason}`);
    remaining.push(
      ...(await withAnswers(
        () => after,
        (current) => listFindings(site.directory, current),
      )),
    );
  }
  workspace.release();
  if (!options.diff) printFindings(remaining, sites.length, 'text');
  return remaining.some(isSerious) ? 1 : 0;
}

export function parseFlags(settings: string[]): Partial<Flags> {
  const entries = settings.map((setting) => {
    const [name, value] = setting.split('=');
    if (!FLAGS.some((flag) => flag === name) || (value !== 'true' && value !== 'false')) {
      throw new Refusal(`${quote(setting)} is not FLAG=true or FLAG=false. The flags are ${list(FLAGS, 5)}.`);
    }
    return [name!, value === 'true'] as const;
  });
  return Object.fromEntries(entries);
}
