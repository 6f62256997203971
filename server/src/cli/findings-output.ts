import path from 'node:path';
import { check } from '../engine/check';
import type { Severity } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import type { Place } from '../text/span';
import { count, visible } from '../text/wording';
import { paint, print, printJson, widthOf, type Style } from './terminal';

interface Located {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A finding as plain data, so that its folder need not be kept. */
export interface Listed extends Located {
  rule: string;
  severity: Severity;
  message: string;
  token: string | null;
  related: (Located & { message: string })[];
  fixes: { title: string; safe: boolean }[];
  excerpt: [before: string, marked: string, after: string];
}

const REACH = 60;
const STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'blue' };

export function listFindings(directory: string, folder: Folder): Listed[] {
  const locate = ({ file, start, end }: Place): Located => {
    const [from, to] = [folder.textOf(file).positionAt(start), folder.textOf(file).positionAt(end)];
    return {
      file: path.join(directory, file),
      line: from.line + 1,
      column: from.character + 1,
      endLine: to.line + 1,
      endColumn: to.character + 1,
    };
  };
  return check(folder)
    .toSorted((a, b) => folder.names.indexOf(a.at.file) - folder.names.indexOf(b.at.file) || a.at.start - b.at.start)
    .map(({ rule, severity, message, token, at, related, fixes }) => ({
      rule,
      severity,
      message,
      token: token ?? null,
      ...locate(at),
      related: related.map((other) => ({ message: other.message, ...locate(other.at) })),
      fixes: fixes.map(({ title, safe = false }) => ({ title, safe })),
      excerpt: excerptAt(folder, at),
    }));
}

function excerptAt(folder: Folder, { file, start, end }: Place): Listed['excerpt'] {
  const text = folder.textOf(file);
  const line = text.lineAround(start, REACH);
  const shown = (from: number, to: number) => visible(text.slice({ start: from, end: to }).replaceAll('\t', '  '));
  const markEnd = Math.min(end, line.end);
  const cut = (offset: number) => ([undefined, 0x0a, 0x0d].includes(text.bytes[offset]) ? '' : '…');
  return [
    cut(line.start - 1) + shown(line.start, start),
    shown(start, markEnd),
    shown(markEnd, line.end) + cut(line.end),
  ];
}

const position = ({ file, line, column }: Located): string => `${visible(file)}:${line}:${column}`;

function asText(finding: Listed): string {
  const { rule, severity, message, line, related, fixes } = finding;
  const [before, marked, after] = finding.excerpt;
  const gutter = (label: string) => paint('dim', `  ${label.padStart(String(line).length)} |`);
  const source = [
    `${gutter(String(line))} ${before}${marked}${after}`,
    `${gutter('')} ${' '.repeat(widthOf(before))}${paint(STYLES[severity], '^'.repeat(Math.max(1, widthOf(marked))))}`,
  ];
  return [
    `${paint('bold', position(finding))}: ${paint(STYLES[severity], severity)} ${paint('dim', `[${rule}]`)} ${visible(message)}`,
    ...(before + marked + after ? source : []),
    ...related.slice(0, 3).map((other) => paint('dim', `  ${position(other)}: ${visible(other.message)}`)),
    ...fixes.map(({ title, safe }) => `  ${paint('green', safe ? 'safe fix' : 'fix')}: ${visible(title)}`),
    '',
  ].join('\n');
}

function asAnnotation({ rule, severity, message, file, line, column, endLine, endColumn }: Listed): string {
  // `##[` starts a command of the runner's older syntax anywhere in a line.
  const data = (text: string) => visible(text).replaceAll('%', '%25').replaceAll('##[', '## [');
  const property = (text: string) => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
  const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';
  const relative = path.relative('', file).split(path.sep).join('/');
  return `::${severity === 'info' ? 'notice' : severity} file=${property(relative)},line=${line},endLine=${endLine}${columns},title=${rule}::${data(message)}`;
}

function summary(findings: Listed[], folders: number): string {
  const of = (severity: Severity) => findings.filter((finding) => finding.severity === severity).length;
  const counts = [count(of('error'), 'error'), count(of('warning'), 'warning'), `${of('info')} info`].filter(
    (part) => !part.startsWith('0'),
  );
  const fixable = findings.filter(({ severity, fixes }) => severity !== 'info' && fixes.length);
  const safe = fixable.filter(({ fixes }) => fixes.some((fix) => fix.safe)).length;
  const hints = [
    safe && `"fix" mends ${safe}`,
    fixable.length > safe && `"fix --unsafe" has a fix for ${fixable.length - safe}${safe ? ' more' : ''}`,
  ].filter(Boolean);
  return `${counts.join(', ') || 'No findings'} in ${count(folders, 'folder')}.${hints.length ? ` ${hints.join('; ')}.` : ''}`;
}

export type FindingsFormat = 'text' | 'json' | 'github';

export function printFindings(findings: Listed[], folders: number, format: FindingsFormat): void {
  if (format === 'json')
    return printJson({ findings: findings.map((finding) => ({ ...finding, excerpt: undefined })) });
  print([...findings.map(format === 'github' ? asAnnotation : asText), summary(findings, folders)].join('\n'));
}
