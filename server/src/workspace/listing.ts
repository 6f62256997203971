import path from 'node:path';
import { check } from '../engine/check';
import { withFixesOnOffer } from '../engine/fix';
import type { Severity } from '../folder/configuration';
import type { Folder } from '../folder/folder';
import type { Place, Span } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { count, visible } from '../text/wording';

/** Lines and columns count from 1. */
export interface Located {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A finding with paths and lines, so that its folder need not be kept. */
export interface Listed extends Located {
  rule: string;
  severity: Severity;
  message: string;
  token: string | null;
  related: (Located & { message: string })[];
  fixes: { title: string; safe: boolean; onRequest?: boolean }[];
  stack?: string;
  excerpt: [before: string, marked: string, after: string];
}

const REACH = 60;

function located(file: string, text: TextBuffer, { start, end }: Span): Located {
  const from = text.positionAt(start);
  const to = text.positionAt(end);
  return { file, line: from.line + 1, column: from.character + 1, endLine: to.line + 1, endColumn: to.character + 1 };
}

export function listFindings(directory: string, folder: Folder, findings = check(folder)): Listed[] {
  const locate = (at: Place) => located(path.join(directory, at.file), folder.textOf(at.file), at);
  return withFixesOnOffer(folder, findings)
    .toSorted((a, b) => folder.names.indexOf(a.at.file) - folder.names.indexOf(b.at.file) || a.at.start - b.at.start)
    .map(({ rule, severity, message, token, at, related, fixes, stack }) => ({
      rule,
      severity,
      message,
      token: token ?? null,
      ...locate(at),
      related: related.map((other) => ({ message: other.message, ...locate(other.at) })),
      fixes: fixes.map(({ title, safe = false, onRequest }) => ({ title, safe, onRequest })),
      stack,
      excerpt: excerptAt(folder.textOf(at.file), at),
    }));
}

/** A finding in a file that is no part of a folder. */
export const listedIn = (
  file: string,
  text: TextBuffer,
  at: Span,
  said: Pick<Listed, 'rule' | 'severity' | 'message'>,
): Listed => ({
  ...said,
  token: null,
  ...located(file, text, at),
  related: [],
  fixes: [],
  excerpt: excerptAt(text, at),
});

/** "2 errors, 1 info" */
export function tally(findings: Listed[]): string {
  const of = (severity: Severity) => findings.filter((finding) => finding.severity === severity).length;
  const counts = [count(of('error'), 'error'), count(of('warning'), 'warning'), `${of('info')} info`];
  return counts.filter((part) => !part.startsWith('0')).join(', ') || 'No findings';
}

function excerptAt(text: TextBuffer, { start, end }: Span): Listed['excerpt'] {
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
