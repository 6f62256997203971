import path from 'node:path';
import { isSerious } from '../engine/check';
import type { Severity } from '../folder/configuration';
import { describeUnchecked } from '../phrases/unchecked';
import { groupBy, type NonEmpty } from '../text/collections';
import { count, list, visible } from '../text/wording';
import { type Listed, type Located, tally } from '../workspace/listing';
import type { FolderReport } from '../workspace/survey';
import { asSarif, fromRepository } from './sarif';
import { forLog, paint, print, printExactly, printJson, stackLines, type Style, widthOf } from './terminal';

const STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'blue' };

const position = ({ file, line, column }: Located): string => `${visible(file)}:${line}:${column}`;

/** A finding, and the other folders that have the very same. */
export function asParagraph([finding, ...repeats]: NonEmpty<Listed>): string {
  const folders = repeats.map(({ file }) => visible(path.dirname(file)));
  const { rule, severity, message, line, related, fixes } = finding;
  const [before, marked, after] = finding.excerpt;
  const gutter = (label: string) => paint('dim', `  ${label.padStart(String(line).length)} |`);
  const source = [
    `${gutter(String(line))} ${before}${marked}${after}`,
    `${gutter('')} ${' '.repeat(widthOf(before))}${paint(STYLES[severity], '^'.repeat(Math.max(1, widthOf(marked))))}`,
  ];
  return [
    `${paint('bold', position(finding))}: ${paint(STYLES[severity], severity)} ${paint('dim', `[${rule}]`)} ${visible(message)}`,
    ...stackLines(finding.stack),
    ...(before + marked + after ? source : []),
    ...related.slice(0, 3).map((other) => paint('dim', `  ${position(other)}: ${visible(other.message)}`)),
    ...fixes.map(({ title, safe }) => `  ${paint('green', safe ? 'safe fix' : 'fix')}: ${visible(title)}`),
    ...(folders.length
      ? [`  ${paint('bold', `The same in ${count(folders.length, 'more folder')}`)}: ${list(folders, 5)}`]
      : []),
    '',
  ].join('\n');
}

export function asAnnotation({ rule, severity, message, file, line, column, endLine, endColumn }: Listed): string {
  const data = (text: string) => forLog(visible(text).replaceAll('%', '%25'));
  const property = (text: string) => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
  const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';

  return `::${severity === 'info' ? 'notice' : severity} file=${property(fromRepository(file))},line=${line},endLine=${endLine}${columns},title=${rule}::${data(message)}`;
}

/** The command that takes a finding's first fix. */
function commandFor({ rule, fixes }: Listed): string {
  if (fixes.some(({ safe }) => safe)) return 'fix';
  return fixes[0]?.onRequest ? `fix --unsafe --rule ${rule}` : 'fix --unsafe';
}

function summary(findings: Listed[], reports: FolderReport[], isWorthFixing: (finding: Listed) => boolean): string {
  const files = reports.filter(({ kind }) => kind !== 'folder').length;
  const folders = reports.length - files;
  const checked = [...(folders || !files ? [count(folders, 'folder')] : []), ...(files ? [count(files, 'file')] : [])];
  const fixable = findings.filter((finding) => isSerious(finding) && finding.fixes.length && isWorthFixing(finding));
  const hints = [...groupBy(fixable, commandFor)]
    .sort(([a], [b]) => a.length - b.length)
    .map(([command, { length }], index) =>
      command === 'fix' ? `"fix" mends ${length}` : `"${command}" has a fix for ${length}${index ? ' more' : ''}`,
    );
  return `${tally(findings)} in ${list(checked)}.${hints.length ? ` ${hints.join('; ')}.` : ''}`;
}

export type FindingsFormat = 'text' | 'json' | 'github' | 'sarif';

export const forJson = (finding: Listed): object => ({ ...finding, excerpt: undefined });

/** One line on what "No findings" does not cover. */
function uncheckedLine(reports: FolderReport[]): string[] {
  const all = reports.flatMap(({ unchecked }) => unchecked);
  const described =
    reports.length > 1
      ? [...groupBy(all, ({ what }) => what)].map(([what, same]) => `${what} in ${count(same.length, 'folder')}`)
      : all.map(describeUnchecked);
  return all.length ? [paint('dim', visible(`Not checked: ${described.join('; ')}.`))] : [];
}

export function printFindings(
  findings: Listed[],
  reports: FolderReport[],
  format: FindingsFormat,
  isWorthFixing: (finding: Listed) => boolean = () => true,
): void {
  const unchecked = reports.flatMap(({ site, unchecked: all }) =>
    all.map((entry) => ({ folder: site.directory, ...entry })),
  );
  if (format === 'json') return printJson({ findings: findings.map(forJson), unchecked });
  if (format === 'sarif')
    return printJson(
      asSarif(
        findings,
        unchecked.map((entry) => ({ where: entry.folder, what: describeUnchecked(entry) })),
      ),
    );
  const shared = [
    ...groupBy(
      findings,
      ({ file, line, column, message }) => `${path.basename(file)}:${line}:${column} ${message}`,
    ).values(),
  ];
  const listed = format === 'github' ? findings : shared.map(([first]) => first);
  const ending = [...uncheckedLine(reports), summary(listed, reports, isWorthFixing)];
  if (format === 'github') printExactly([...findings.map(asAnnotation), ...ending.map(forLog)].join('\n'));
  else print([...shared.map(asParagraph), ...ending].join('\n'));
}
