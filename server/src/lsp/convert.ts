import { DiagnosticSeverity, type Diagnostic, type Location, type Range, type TextEdit } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Finding } from '../engine/check';
import { groupBy } from '../text/collections';
import { byStart, type Place, type Span, type Splice } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import type { ConfigurationFile } from '../workspace/configuration';
import type { Listed, Located } from '../workspace/listing';
import type { OpenFile } from './open-folders';

type Context = Pick<OpenFile, 'openFolder' | 'folder'>;

export const SOURCE = 'tokenizer-lens';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

const withStack = ({ message, stack }: Finding | Listed): string => (stack ? `${message}\n\n${stack}` : message);

export const toRange = (text: TextBuffer, { start, end }: Span): Range => ({
  start: text.positionAt(start),
  end: text.positionAt(end),
});

export const toSpan = (text: TextBuffer, { start, end }: Range): Span => ({
  start: text.offsetAt(start),
  end: text.offsetAt(end),
});

export const toTextEdits = (text: TextBuffer, splices: Splice[]): TextEdit[] =>
  splices.toSorted(byStart).map((splice) => ({ range: toRange(text, splice), newText: splice.text }));

export const uriOfConfiguration = ({ buffer, path }: ConfigurationFile): string =>
  buffer?.uri ?? URI.file(path).toString();

export const toLocation = ({ openFolder, folder }: Context, at: Place): Location => ({
  uri: openFolder.uriOf(at.file),
  range: toRange(folder.textOf(at.file), at),
});

/** The finding as it is shown at `at`: its own place, or one of those with the same fault. */
export function toDiagnostic(context: Context, finding: Finding, at = finding.at): Diagnostic {
  const others =
    at === finding.at
      ? finding.related
      : [{ at: finding.at, message: 'The same here.' }, ...finding.related.filter((other) => other.at !== at)];
  return {
    range: toLocation(context, at).range,
    severity: SEVERITIES[finding.severity],
    code: finding.rule,
    source: SOURCE,
    message: withStack(finding),
    relatedInformation: others.map((other) => ({ location: toLocation(context, other.at), message: other.message })),
  };
}

/** Findings from disk, by the file that each stands in. */
export function listedDiagnostics(findings: Listed[]): Map<string, Diagnostic[]> {
  const locationOf = ({ file, line, column, endLine, endColumn }: Located): Location => ({
    uri: URI.file(file).toString(),
    range: { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } },
  });
  const diagnosticOf = (finding: Listed): Diagnostic => ({
    range: locationOf(finding).range,
    severity: SEVERITIES[finding.severity],
    code: finding.rule,
    source: SOURCE,
    message: withStack(finding),
    relatedInformation: finding.related.map((other) => ({ location: locationOf(other), message: other.message })),
  });
  return new Map(
    [...groupBy(findings, (finding) => locationOf(finding).uri)].map(([uri, inFile]) => [
      uri,
      inFile.map(diagnosticOf),
    ]),
  );
}
