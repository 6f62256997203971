import { addedTokensOf, type TokenInfo } from '../analysis/tokens/catalog';
import { describeRows, searchTokens } from '../analysis/tokens/token-list';
import { rowFault, rowOf } from '../analysis/weights/rows';
import { Refusal } from '../edits/plan';
import { withAnswers } from '../engine/answers';
import { isSerious } from '../engine/check';
import type { TargetName } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import { FLAGS } from '../formats/mention';
import { tuneForOnePass } from '../host/tuning';
import { compare } from '../inspect/compare';
import { sectionsOf } from '../inspect/compare-sections';
import { differs, type Verdict, VERDICTS } from '../inspect/comparison';
import { requireTokenizer } from '../inspect/packed';
import { loadsOf } from '../loaders/loads';
import { TARGET_NAMES, titleOf } from '../loaders/targets';
import { unreadableTokenFile } from '../phrases/unchecked';
import { grouped, quote, visible } from '../text/wording';
import { ModelFolder, readFolderNow, requireUsable } from '../workspace/model-folder';
import { withRevisions } from '../workspace/model-names';
import { findSites, siteOf, sitesOfChanged } from '../workspace/sites';
import { findingsAcross, type FolderReport, reportFromDisk } from '../workspace/survey';
import { Workspace } from '../workspace/workspace';
import { type FindingsFormat, printFindings } from './findings-output';
import { useEarlier } from './since';
import { paint, paintDiffLine, print, printJson, table, warn } from './terminal';

type Format = 'text' | 'json';

interface CheckOptions {
  format: FindingsFormat;
  target?: TargetName[];
  changed?: boolean;
  strict?: boolean;
  since?: string;
}

export async function runCheck(
  paths: string[],
  { format, target, changed, strict, since }: CheckOptions,
): Promise<number> {
  let isIncomplete = false;
  const passOver = (message: string) => {
    isIncomplete = true;
    warn(message);
  };
  const sites = changed ? sitesOfChanged(paths) : findSites(paths, passOver);
  const workspace = new Workspace({ targets: target });
  useEarlier(workspace, sites, since);
  const reports: FolderReport[] = [];
  workspace.probes.library.child.start();
  tuneForOnePass();
  try {
    for (const site of sites) {
      const model = new ModelFolder(workspace, site);
      requireUsable(model);
      const report = await reportFromDisk(site, model);
      const { trouble = 'it has no tokenizer files any more' } = model.snapshot();
      if (report) reports.push(report);
      else if (sites.length === 1) throw new Refusal(`Cannot read ${site.directory}: ${trouble}.`);
      else warn(`Passed over ${site.directory}: ${trouble}.`);
    }
  } finally {
    workspace.probes.release();
  }
  const findings = [...reports.flatMap((report) => report.findings), ...findingsAcross(workspace, reports)];
  printFindings(findings, reports, format);
  isIncomplete ||= reports.some(({ unchecked }) => unchecked.some(({ file }) => file !== undefined));
  return findings.some(isSerious) || (strict && isIncomplete) ? 1 : 0;
}

const MOST_MATCHES = 200;

export function runTokens(
  given: string,
  query: string | undefined,
  { format, target }: { format: Format; target?: TargetName[] },
): number {
  const folder = readFolderNow(new Workspace({ targets: target }), siteOf(given));
  requireTokenizer(folder);
  const { targets } = folder.configuration;
  const chosen = [...(target ?? []), ...TARGET_NAMES].find((name) => targets.includes(name));
  const load = loadsOf(folder).every.find((other) => other.target === chosen);
  if (!load) throw new Refusal('The tokenizers library loads only tokenizer.json, and this folder has none.');
  const matches = query === undefined ? undefined : searchTokens(folder, query);
  const tokens = matches
    ? describeRows(folder, matches.slice(0, format === 'json' ? Infinity : MOST_MATCHES), load)
    : addedTokensOf(folder, load);
  const unreadable = unreadableTokenFile(folder);
  const advice = 'Run "check" to see why.';
  if (unreadable && tokens.length === 0) throw new Refusal(`${unreadable.name} cannot be read. ${advice}`);
  if (unreadable) warn(`${unreadable.name} cannot be read, so tokens may be missing here. ${advice}`);

  if (format === 'json') {
    printJson({
      tokens: tokens.map((token) => ({
        ...token,
        decoded: undefined,
        rowFault: undefined,
        row: rowOf(folder, token.id),
      })),
    });
    return 0;
  }
  const lines = table([['ID', 'TOKEN', 'FLAGS', 'NOTES'], ...tokens.map((token) => tokenRow(folder, token))]);
  print(
    tokens.length
      ? lines.map((line, index) => (index ? line : paint('bold', line))).join('\n')
      : query === undefined
        ? 'There are no added tokens.'
        : `No token matches ${quote(query)}.`,
  );
  if (matches && matches.length > tokens.length)
    print(`… and ${grouped(matches.length - tokens.length)} more; --format json lists them all.`);
  if (unreadable) return 0;
  if (load.verdict === 'raises')
    warn(`${titleOf(load.target)} does not load this folder, so IDs are unknown. ${advice}`);
  else if (!load.known) warn(`The IDs that ${titleOf(load.target)} loads cannot be told from these files.`);
  return 0;
}

function tokenRow(folder: Folder, token: TokenInfo): string[] {
  const { id, writtenId, roles, free, placeholder, added } = token;
  const written = writtenId === id ? '' : writtenId === null ? 'not among the added tokens' : `written ${writtenId}`;
  const notes = [
    written,
    ...roles.map(visible),
    free ? 'free' : placeholder ? 'placeholder in use' : '',
    rowFault(folder, id),
  ];
  return [
    String(id ?? '?'),
    quote(token.content),
    added ? FLAGS.filter((flag) => token[flag]).join(' ') : '',
    notes.filter(Boolean).join(', '),
  ];
}

const MOST_ROWS = 20;

export async function runDiff(
  oldPath: string,
  newPath: string,
  { format, failOn }: { format: Format; failOn?: Verdict },
): Promise<number> {
  const workspace = new Workspace();
  const old = readFolderNow(workspace, siteOf(withRevisions(oldPath)));
  const now = readFolderNow(workspace, siteOf(withRevisions(newPath)));
  const comparison = await withAnswers(
    () => now,
    () => compare(old, now),
  ).finally(() => workspace.release());
  if (format === 'json') printJson(comparison);
  else {
    const { verdict, headline, reason } = comparison;
    print(
      `${paint(verdict === 'incompatible' ? 'red' : verdict === 'same' || verdict === 'as-is' ? 'green' : 'yellow', headline)} ${reason}`,
    );
    for (const { title, total, rows } of sectionsOf(comparison, MOST_ROWS)) {
      const lines = rows.some(({ diff }) => diff?.length)
        ? rows.flatMap(({ subject, diff = [] }) => [` ${subject}`, ...diff.map((line) => `   ${paintDiffLine(line)}`)])
        : table(rows.map((row) => [` ${row.subject}`, row.old, '→', row.new]));
      print(
        [
          '',
          paint('bold', `${title} (${grouped(total)})`),
          ...lines,
          ...(total > rows.length ? [` … and ${grouped(total - rows.length)} more`] : []),
        ].join('\n'),
      );
    }
  }
  const gravity = (verdict: Verdict) => Object.keys(VERDICTS).indexOf(verdict);
  return (failOn ? gravity(comparison.verdict) >= gravity(failOn) : differs(comparison)) ? 1 : 0;
}
