import {
  get,
  inside,
  integerOf,
  isSet,
  memberOf,
  stringOf,
  type JsonArray,
  type JsonNode,
  type JsonObject,
} from '../../syntax/json/nodes';
import { LARGEST_ID } from '../../syntax/json/row-scanner';
import { removeEntries, setMembers } from '../../syntax/json/splices';
import { isDefined } from '../../text/collections';
import { nearMatch } from '../../text/near-match';
import { list, quote } from '../../text/wording';
import type { JsonFormat } from '../format';
import { FLAGS, IN_JSON, withDefaults, type Declaration, type Flags, type TokenTable } from '../mention';
import { readModel } from '../model-section';
import { readPipeline } from '../pipeline/read-pipeline';
import { SECTIONS } from '../pipeline/sections';
import type { Parser } from '../problems';
import { headOf, meantInteger, valueProblem, wrongType, type Reading } from '../reading';
import { readTokenObject } from '../token-objects';

const TOP_LEVEL_KEYS = Object.keys(SECTIONS);

const RUST: readonly Parser[] = ['rust'];
const RUST_AND_PYTHON: readonly Parser[] = ['rust', 'python-entries'];

function readTokenizerJson(reading: Reading, root: JsonObject): void {
  const { file, facts, text } = reading;
  readAddedTokens(reading, root);
  readModel(reading, root);
  facts.pipeline = readPipeline(reading, root);

  for (const member of root.members.filter(({ key }) => !TOP_LEVEL_KEYS.includes(key.value))) {
    const near = nearMatch(member.key.value, TOP_LEVEL_KEYS);
    const meant = near && !memberOf(root, near) ? near : undefined;
    const repair = meant
      ? { title: `Write "${meant}"`, safe: true, splices: () => [{ ...inside(member.key), text: meant }] }
      : {
          title: `Remove ${quote(member.key.value)}`,
          safe: member.key.value === '$schema',
          splices: () => removeEntries(root, (entry) => entry === member),
        };
    const problem = `${quote(member.key.value)} is not a key that the tokenizers library knows`;
    facts.valueProblems.push(
      valueProblem(file, member.key, {
        problem,
        remedy: `${repair.title}.`,
        raisesIn: ['rust-outline'],
        group: 'top-level key',
        repair,
      }),
    );
  }
  const version = get(root, 'version');
  if (version && stringOf(version) !== '1.0') {
    const meant = text.slice(version) === '1.0' ? '1.0' : undefined;
    facts.valueProblems.push(
      ...wrongType(reading, version, { name: '"version"', wanted: '"1.0"', raisesIn: ['rust-outline'], meant }),
    );
  }
}

function readAddedTokens(reading: Reading, root: JsonObject): void {
  const { file, facts, text } = reading;
  const array = get(root, 'added_tokens');
  if (!array) {
    if (!facts.whole || root.members.some(({ key }) => nearMatch(key.value, ['added_tokens']))) return;
    const repair = {
      title: 'Add "added_tokens": []',
      safe: true,
      splices: () => setMembers(text, root, [['added_tokens', []]]),
    };
    const details = { problem: '"added_tokens" is missing', remedy: 'Add it, even if empty.', repair };
    facts.valueProblems.push(valueProblem(file, headOf(root), { ...details, raisesIn: ['python-entries'] }));
  } else if (array.type !== 'array') {
    const meant = isSet(array) ? undefined : [];
    facts.valueProblems.push(
      ...wrongType(reading, array, { name: '"added_tokens"', wanted: 'a list', raisesIn: RUST_AND_PYTHON, meant }),
    );
  } else {
    facts.table = flawlessTables.get(array) ?? readTable(reading, array);
    facts.mentions = [...facts.table.entries];
  }
}

/** An edit in the vocabulary keeps the node of `added_tokens`, and with it all that is memoized on its table. */
const flawlessTables = new WeakMap<JsonArray, TokenTable>();

function readTable(reading: Reading, container: JsonArray): TokenTable {
  const { file, facts } = reading;
  const hasNumericIds = container.items.some((item) => get(item, 'id')?.type === 'number');
  const entries = container.items.map((item) => readAddedToken(reading, item, hasNumericIds)).filter(isDefined);
  // Python sorts IDs that are all strings as text, which we do not follow.
  const complete = entries.length === container.items.length && (hasNumericIds || entries.length === 0);
  const table: TokenTable = { kind: 'tokenizer', file, label: `added_tokens of ${file}`, container, entries, complete };
  if (facts.valueProblems.length + facts.keyProblems.length === 0) flawlessTables.set(container, table);
  return table;
}

function readAddedToken(reading: Reading, node: JsonNode, hasNumericIds: boolean): Declaration | undefined {
  const { file, facts } = reading;
  if (node.type !== 'object') {
    const name = 'An entry of added_tokens';
    const wanted = 'an object with "id", "content" and the five flags';
    facts.valueProblems.push(...wrongType(reading, node, { name, wanted, raisesIn: RUST_AND_PYTHON }));
    return undefined;
  }
  const keyProblemsBefore = facts.keyProblems.length;
  const { content, id: idNode, flags, hasAllFields, valueProblems } = readTokenObject(reading, node, RUST_AND_PYTHON);
  for (const found of valueProblems) facts.valueProblems.push(found);
  if (!hasAllFields) checkFields(reading, node, flags, keyProblemsBefore);
  if (!idNode) return undefined;

  const written = integerOf(idNode) ?? -1;
  const id = written >= 0 && written <= LARGEST_ID ? written : meantInteger(idNode);
  if (id !== written) {
    const raisesIn = idNode.type === 'number' || !hasNumericIds ? RUST : RUST_AND_PYTHON;
    facts.valueProblems.push(
      ...wrongType(reading, idNode, {
        name: '"id"',
        wanted: 'a whole number from 0 up',
        raisesIn,
        meant: id,
        idOf: content?.value,
      }),
    );
  }
  if (!content || id === undefined) return undefined;
  return {
    kind: 'declaration',
    file,
    key: 'added_tokens',
    table: 'tokenizer',
    content: content.value,
    nameAt: inside(content),
    id,
    idAt: idNode,
    quoting: IN_JSON,
    entry: node,
    object: node,
    flags,
  };
}

/** Rust wants each field exactly once, so here a misspelt or repeated key is no mere warning. */
function checkFields(
  { file, facts, text }: Reading,
  object: JsonObject,
  flags: Partial<Flags>,
  firstKeyProblem: number,
): void {
  let missing = object.sound ? ['id', 'content', ...FLAGS].filter((key) => !memberOf(object, key)) : [];
  for (const odd of facts.keyProblems.splice(firstKeyProblem)) {
    const { member, meant, repeatedBy } = odd;
    if (repeatedBy) {
      const safe = text.slice(member.value) === text.slice(repeatedBy.value);
      const repair = {
        title: `Remove the first "${meant}"`,
        safe,
        splices: () => removeEntries(object, (entry) => entry === member),
      };
      const problem = `${quote(meant)} stands twice in this entry`;
      facts.valueProblems.push(
        valueProblem(file, member.key, {
          problem,
          remedy: 'Remove one.',
          raisesIn: RUST,
          group: 'repeated field',
          repair,
        }),
      );
    } else if (missing.includes(meant)) {
      missing = missing.filter((key) => key !== meant);
      const repair = { title: `Write "${meant}"`, safe: true, splices: () => [{ ...inside(member.key), text: meant }] };
      const problem = `This entry has ${quote(member.key.value)} and no "${meant}"`;
      facts.valueProblems.push(
        valueProblem(file, member.key, {
          problem,
          remedy: `${repair.title}.`,
          raisesIn: RUST,
          group: `spelling of ${meant}`,
          repair,
        }),
      );
    } else facts.keyProblems.push(odd);
  }
  if (missing.length === 0) return;
  const defaults = Object.entries(withDefaults(flags)).filter(([flag]) => missing.includes(flag));
  const names = list(
    missing.map((key) => `"${key}"`),
    7,
  );
  const splices = () => setMembers(text, object, defaults);
  facts.valueProblems.push(
    valueProblem(file, headOf(get(object, 'content') ?? object), {
      problem: `This entry of added_tokens lacks ${names}`,
      remedy: 'Every entry needs "id", "content" and all five flags.',
      raisesIn: missing.includes('id') ? RUST_AND_PYTHON : RUST,
      group: 'missing field',
      // Whether a token is special is the author's to say.
      repair:
        defaults.length === missing.length
          ? { title: 'Add the missing flags', safe: !missing.includes('special'), splices }
          : undefined,
    }),
  );
}

export const tokenizerFormat: JsonFormat = {
  name: 'tokenizer.json',
  content: 'json',
  marksFolder: true,
  parsedBy: ['rust-outline'],
  hasShape: (members) =>
    members.some(
      ({ key, value }) => key.value === 'added_tokens' || (key.value === 'model' && value.type === 'object'),
    ),
  read: readTokenizerJson,
};
