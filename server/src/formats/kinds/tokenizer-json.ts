import {
  get,
  inside,
  integerOf,
  isId,
  isSet,
  type JsonArray,
  type JsonNode,
  type JsonObject,
  memberOf,
  stringOf,
} from '../../syntax/json/nodes';
import { removeEntries, setMembers } from '../../syntax/json/splices';
import { nearMatch } from '../../text/near-match';
import { list, quote } from '../../text/wording';
import type { JsonFormat } from '../format';
import { type Declaration, FLAGS, type Flags, IN_JSON, type TokenTable, withDefaults } from '../mention';
import { readModel } from '../model-section';
import { readPipeline } from '../pipeline/read-pipeline';
import { SECTIONS } from '../pipeline/sections';
import type { Parser } from '../problems';
import { headOf, meantInteger, type Reading, valueProblem, wrongType } from '../reading';
import { readTokenObject, takeOtherNames, withName } from '../token-objects';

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
          safe: false,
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
  const entries: Declaration[] = [];
  const read = container.items.filter((item) => readAddedToken(reading, item, hasNumericIds, entries)).length;
  // Python sorts IDs that are all strings as text, which we do not follow.
  const complete = read === container.items.length && (hasNumericIds || read === 0);
  const table: TokenTable = { kind: 'tokenizer', file, label: `added_tokens of ${file}`, container, entries, complete };
  if (facts.valueProblems.length + facts.keyProblems.length === 0) flawlessTables.set(container, table);
  return table;
}

/** Adds what an item declares to `entries`, and tells whether it has a text and an ID. */
function readAddedToken(reading: Reading, node: JsonNode, hasNumericIds: boolean, entries: Declaration[]): boolean {
  const { file, facts } = reading;
  if (node.type !== 'object') {
    const name = 'An entry of added_tokens';
    const wanted = 'an object with "id", "content" and the five flags';
    facts.valueProblems.push(...wrongType(reading, node, { name, wanted, raisesIn: RUST_AND_PYTHON }));
    return false;
  }
  const keyProblemsBefore = facts.keyProblems.length;
  const { content, id: idNode, flags, hasAllFields, valueProblems } = readTokenObject(reading, node, RUST_AND_PYTHON);
  for (const found of valueProblems) facts.valueProblems.push(found);
  const otherNames = content && !hasAllFields ? takeOtherNames(reading, keyProblemsBefore, content) : [];
  if (!hasAllFields) checkFields(reading, node, flags, keyProblemsBefore);
  if (!idNode) return false;

  const written = integerOf(idNode) ?? -1;
  const id = isId(written) ? written : meantInteger(idNode);
  if (!isId(written)) {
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
  if (!content || id === undefined) return false;
  const entry: Declaration = {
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
  for (const name of otherNames) {
    const details = { problem: 'This entry has two names', remedy: 'Give each its own entry.', isSharedId: true };
    facts.valueProblems.push(valueProblem(file, name, { ...details, raisesIn: RUST }));
    entries.push(withName(entry, name));
  }
  entries.push(entry);
  return true;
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
