import { COLUMNS } from '../analysis/dataset/columns';
import {
  type Configuration,
  type DatasetEntry,
  DEFAULT_CONFIGURATION,
  type IgnoreEntry,
  type Severity,
} from '../folder/configuration';
import { TARGET_NAMES } from '../loaders/targets';
import { RULE_NAMES } from '../rules';
import {
  booleanOf,
  get,
  integerOf,
  isSet,
  itemsOf,
  type JsonNode,
  type JsonObject,
  membersOf,
  stringOf,
} from '../syntax/json/nodes';
import { parseJson } from '../syntax/json/parser';
import { isFatal } from '../syntax/json/problems';
import { insertEntries, replaceValue, setMembers, spacingOf } from '../syntax/json/splices';
import { nearMatch } from '../text/near-match';
import type { Span, Splice } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { list, quote } from '../text/wording';

const KEYS = ['$schema', 'targets', 'rules', 'ignore', 'placeholders', 'datasets'];
const DATASET_KEYS = ['files', 'model', 'maxLength', 'assistantOnly', 'columns'];
const LEVELS = ['off', 'info', 'warning', 'error'] as const;

export interface ConfigurationProblem {
  at: Span;
  message: string;
}

/** Reads `.tokenizer-lens.json`. What is wrong in it is listed, and the rest still counts. */
export function readConfiguration(text: TextBuffer): {
  configuration: Configuration;
  problems: ConfigurationProblem[];
  /** Where each entry of `ignore` stands. */
  ignoreSpans: Span[];
} {
  const { root, syntaxProblems } = parseJson(text.bytes);
  const problems = syntaxProblems
    .filter(isFatal)
    .slice(0, 1)
    .map((fault): ConfigurationProblem => ({
      at: fault,
      message: 'problem' in fault ? `${fault.problem}.` : 'It is nested too deeply.',
    }));
  if (problems.length) return { configuration: DEFAULT_CONFIGURATION, problems, ignoreSpans: [] };
  const complain = (at: Span, message: string): never[] => (problems.push({ at, message }), []);

  function oneOf<T extends string>(node: JsonNode, what: string, allowed: readonly T[]): T[] {
    const value = stringOf(node) ?? text.slice(node);
    const near = nearMatch(value, allowed);
    const hint = near
      ? `Did you mean "${near}"?`
      : allowed.length > COLUMNS.length
        ? 'See docs/rules.md.'
        : `There are ${list(allowed, 6)}.`;
    return allowed.includes(value as T) ? [value as T] : complain(node, `${quote(value)} is no ${what}. ${hint}`);
  }
  const objectAt = (node: JsonNode | undefined) =>
    !node || node.type === 'object' ? membersOf(node) : complain(node, 'Expected an object here.');
  const listAt = (node: JsonNode | undefined) =>
    !node || node.type === 'array' ? itemsOf(node) : complain(node, 'Expected a list here.');

  function ignoreEntry(node: JsonNode): IgnoreEntry[] {
    const before = problems.length;
    const fields = objectAt(node).flatMap(({ key, value }) => {
      if (value.type !== 'string') return complain(value, 'Expected a string here.');
      if (key.value === 'rule') oneOf(value, 'rule', RULE_NAMES);
      return oneOf(key, 'field of an ignore entry', ['rule', 'token', 'file']).map(
        (name) => [name, value.value] as const,
      );
    });
    if (problems.length > before) return [];
    return fields.length ? [Object.fromEntries(fields)] : complain(node, 'An empty entry would ignore everything.');
  }

  function datasetEntry(node: JsonNode): DatasetEntry[] {
    const before = problems.length;
    const [files, model, maxLength, assistantOnly, columns] = DATASET_KEYS.map((key) => get(node, key));
    for (const { key } of objectAt(node)) oneOf(key, 'field of a dataset', DATASET_KEYS);
    if (problems.length > before) return [];
    if (!files || !model) return complain(node, 'A dataset needs "files" and "model".');
    const textAt = (value: JsonNode) => stringOf(value) || complain(value, 'Expected a path here.');
    const patterns = (files.type === 'array' ? itemsOf(files) : [files]).flatMap(textAt);
    const [folder = ''] = [model].flatMap(textAt);
    if (isSet(maxLength) && (integerOf(maxLength) ?? 0) < 1) complain(maxLength, 'Expected a number of tokens here.');
    if (assistantOnly && booleanOf(assistantOnly) === undefined)
      complain(assistantOnly, 'Expected true or false here.');
    const names = objectAt(columns).flatMap(({ key, value }) =>
      value.type === 'string'
        ? oneOf(key, 'column that we read', COLUMNS).map((ours) => [ours, value.value] as const)
        : complain(value, "Expected the column's name in your file here."),
    );
    const settings = {
      maxLength: integerOf(maxLength),
      assistantOnly: booleanOf(assistantOnly),
      columns: columns && Object.fromEntries(names),
    };
    return problems.length > before ? [] : [{ files: patterns, model: folder, ...settings }];
  }

  for (const { key } of objectAt(root)) oneOf(key, 'setting', KEYS);
  const targets = listAt(get(root, 'targets')).flatMap((node) => oneOf(node, 'target', TARGET_NAMES));
  const rules = objectAt(get(root, 'rules')).flatMap(({ key, value }) =>
    oneOf(key, 'rule', RULE_NAMES).flatMap((name) =>
      oneOf(value, 'level', LEVELS).map((level): [string, Severity | 'off'] => [name, level]),
    ),
  );
  const placeholders = listAt(get(root, 'placeholders')).flatMap((node) =>
    node.type === 'string' && node.value.split('{n}').length === 2
      ? [node.value]
      : complain(node, 'A placeholder pattern has {n} exactly once.'),
  );
  const ignore = listAt(get(root, 'ignore')).flatMap((node) => ignoreEntry(node).map((entry) => ({ entry, node })));
  return {
    configuration: {
      targets: targets.length ? targets : DEFAULT_CONFIGURATION.targets,
      rules: new Map(rules),
      ignore: ignore.map(({ entry }) => entry),
      placeholders,
      datasets: listAt(get(root, 'datasets')).flatMap(datasetEntry),
      folderPath: '',
    },
    problems,
    ignoreSpans: ignore.map(({ node }) => node),
  };
}

/** Adds an entry to a list, in a file that may be yet to be created. Of `datasets`, the last that matches counts. */
export function entrySplices(text: TextBuffer | undefined, key: 'ignore' | 'datasets', entry: object): Splice[] {
  if (!text) return [{ start: 0, end: 0, text: `${JSON.stringify({ [key]: [entry] }, null, 2)}\n` }];
  const root = parseJson(text.bytes).root as JsonObject;
  const entries = get(root, key);
  if (entries?.type !== 'array') return setMembers(text, root, [[key, [entry]]]);
  const json = spacingOf(text, entries).value(entry);
  const files = 'files' in entry ? entry.files : undefined;
  const same = itemsOf(entries).find((other) => files && stringOf(get(other, 'files')) === files);
  return same ? [replaceValue(same, json)] : insertEntries(text, entries, [{ index: Infinity, text: json }]);
}
