import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import type { Severity } from '../folder/configuration';
import { RULES } from '../rules/index';
import type { Listed, Located } from '../workspace/listing';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

/** A path as code hosts want it: from the repository's root, with `/` between its parts. */
export const fromRepository = (file: string): string =>
  path
    .relative(process.env.GITHUB_WORKSPACE ?? '', file)
    .split(path.sep)
    .join('/');

function locationOf({ file, line, column, endLine, endColumn }: Located) {
  const relative = fromRepository(file);
  const uri = relative.startsWith('../')
    ? pathToFileURL(file).href
    : relative.split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}

/** In SARIF's plain text, square brackets make links and braces make placeholders. */
const messageOf = (text: string) => ({ text: text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') });

export function asSarif(findings: Listed[]): object {
  const rules = RULES.map(({ name, when, severity }) => ({
    id: name,
    fullDescription: { text: when.replaceAll('`', ''), markdown: when },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [locationOf(finding)],
    relatedLocations: finding.related.map((other, id) => ({
      id,
      message: messageOf(other.message),
      ...locationOf(other),
    })),
  }));
  const driver = { name: 'tokenizer-lens', version, rules };
  return { version: '2.1.0', runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }] };
}
