import { createHash } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import { INTERNAL_ERROR } from '../engine/check';
import type { Severity } from '../folder/configuration';
import { sectionOnRule } from '../host/manual';
import { plainText } from '../ide/markdown';
import { RULES } from '../rules';
import { capitalized } from '../text/wording';
import type { Listed, Located } from '../workspace/listing';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';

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

/** The manual's links lead to its other pages, which a code host does not have. */
function texts(markdown: string) {
  const unlinked = markdown.replace(/\[([^\]`]+)\]\([^)]+\)/g, '$1');
  return { text: plainText(unlinked), markdown: unlinked };
}

const descriptorOf = (id: string, severity: Severity, when: string, help: string) => ({
  id,
  shortDescription: { text: capitalized(id.replaceAll('-', ' ')) },
  fullDescription: texts(when),
  help: texts(help),
  defaultConfiguration: { level: LEVELS[severity] },
});

/** Each is the same in the next run, though lines were added above it. Findings that are alike are counted. */
function fingerprintsOf(findings: Listed[]): string[] {
  const seen = new Map<string, number>();
  return findings.map(({ rule, file, token, excerpt: [, marked] }) => {
    const hash = createHash('sha256').update(JSON.stringify([rule, fromRepository(file), token ?? marked]));
    const key = hash.digest('hex').slice(0, 32);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${key}:${seen.get(key)}`;
  });
}

export function asSarif(findings: Listed[], unchecked: { where: string; what: string }[]): object {
  const rules = [
    ...RULES.map(({ name, severity, when }) => descriptorOf(name, severity, when, sectionOnRule(name))),
    descriptorOf(INTERNAL_ERROR, 'warning', 'A rule crashed, and so checked nothing.', 'Please report this.'),
  ];
  const fingerprints = fingerprintsOf(findings);
  const results = findings.map((finding, index) => ({
    ruleId: finding.rule,
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [locationOf(finding)],
    partialFingerprints: { 'tokenizerLens/v1': fingerprints[index] },
    relatedLocations: finding.related.map((other, id) => ({
      id,
      message: messageOf(other.message),
      ...locationOf(other),
    })),
  }));
  const driver = { name: 'tokenizer-lens', version, rules };
  const toolExecutionNotifications = unchecked.map(({ where, what }) => ({
    level: 'note',
    message: messageOf(`Not checked in ${fromRepository(where) || '.'}: ${what}.`),
  }));
  const invocations = [{ executionSuccessful: !findings.some(({ stack }) => stack), toolExecutionNotifications }];
  const run = { tool: { driver }, invocations, columnKind: 'utf16CodeUnits', results };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}
