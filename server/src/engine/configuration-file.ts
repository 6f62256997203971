import { type Configuration, DEFAULT_CONFIGURATION, type IgnoreEntry, type Severity } from '../folder/configuration';
import { TARGET_NAMES } from '../loaders/targets';
import { RULE_NAMES } from '../rules/index';
import { get, itemsOf, type JsonNode, type JsonObject, membersOf, stringOf } from '../syntax/json/nodes';
import { parseJson } from '../syntax/json/parser';
import { isFatal } from '../syntax/json/problems';
import { insertEntries, layoutOf, setMembers } from '../syntax/json/splices';
import { present } from '../text/collections';
import { nearMatch } from '../text/near-match';
import type { Span, Splice } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import { list, quote } from '../text/wording';

const KEYS = ['$schema', 'targets', 'rules', 'ignore', 'placeholders'];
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
      : allowed.length > 6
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

  for (const { key } of objectAt(root)) oneOf(key, 'setting', KEYS);
  const targets = listAt(get(root, 'targets')).flatMap((node) => oneOf(node, 'target', TARGET_NAMES));
  const rules = objectAt(get(root, 'rules')).flatMap(({ key, value }) =>
    oneOf(key, 'rule', RULE_NAMES).flatMap((name) =>
      oneOf(value, 'level', LEVELS).map((level): [string, Severity | 'off'] => [name, level]),
    ),
  );
  const placeholders = listAt(get(root, 'placeholders')).flatMap((node) =>
    stringOf(node)?.split('{n}').length === 2
      ? [present(stringOf(node))]
      : complain(node, 'A placeholder pattern has {n} exactly once.'),
  );
  const ignore = listAt(get(root, 'ignore')).flatMap((node) => ignoreEntry(node).map((entry) => ({ entry, node })));
  return {
    configuration: {
      targets: targets.length ? targets : DEFAULT_CONFIGURATION.targets,
      rules: new Map(rules),
      ignore: ignore.map(({ entry }) => entry),
      placeholders,
      folderPath: '',
    },
    problems,
    ignoreSpans: ignore.map(({ node }) => node),
  };
}

/** Adds an entry to `ignore`, in a file that may be yet to be created. */
export function ignoreSplices(text: TextBuffer | undefined, entry: IgnoreEntry): Splice[] {
  if (!text) return [{ start: 0, end: 0, text: `${JSON.stringify({ ignore: [entry] }, null, 2)}\n` }];
  const root = parseJson(text.bytes).root as JsonObject;
  const ignore = get(root, 'ignore');
  if (ignore?.type !== 'array') return setMembers(text, root, [['ignore', [entry]]]);
  return insertEntries(text, ignore, [{ index: Infinity, text: layoutOf(text, ignore).value(entry) }]);
}
