// Where a section departs from the table. The library has forms of its own that it takes, so these are only suspects.
import {
  get,
  inside,
  integerOf,
  itemsOf,
  type JsonNode,
  type JsonObject,
  membersOf,
  stringOf,
} from '../../syntax/json/nodes';
import { setMembers } from '../../syntax/json/splices';
import { isTypoOf, nearMatch } from '../../text/near-match';
import type { Parser, Repair, ValueProblem } from '../problems';
import { headOf, meantInteger, type Reading, valueProblem, wrongType } from '../reading';
import { fieldsFor, SECTIONS, stepType } from './sections';
import type { Step, StepField } from './step';

const RAISES_IN: readonly Parser[] = ['rust-outline'];

const WANTED: Partial<Record<StepField['type'], [wording: string, fits: (node: JsonNode) => boolean]>> = {
  boolean: ['true or false', ({ type }) => type === 'boolean'],
  string: ['a string', ({ type }) => type === 'string'],
  character: ['a string of one character', (node) => [...(stringOf(node) ?? '')].length === 1],
  integer: ['a whole number from 0 up', (node) => (integerOf(node) ?? -1) >= 0],
  number: ['a number from 0 to 1', (node) => node.type === 'number' && node.value >= 0 && node.value <= 1],
  steps: ['a list of steps', ({ type }) => type === 'array'],
  token: [
    'a [text, ID] pair',
    (node) =>
      itemsOf(node).length === 2 && itemsOf(node)[0]?.type === 'string' && (integerOf(itemsOf(node)[1]) ?? -1) >= 0,
  ],
  pattern: [
    '{"String": …} or {"Regex": …}',
    (node) => membersOf(node).length === 1 && (get(node, 'String') ?? get(node, 'Regex'))?.type === 'string',
  ],
};

const likely = (text: string | undefined, choices: string[]): string | undefined =>
  text === undefined
    ? undefined
    : (choices.find((one) => one.toLowerCase() === text.toLowerCase().replaceAll('_', '')) ?? nearMatch(text, choices));

function meantFor(field: StepField, node: JsonNode): unknown {
  const text = stringOf(node);
  if (field.choices) return likely(text, field.choices);
  if (field.type === 'integer') return meantInteger(node);
  if (field.type === 'pattern') return text === undefined ? undefined : { String: text };
  if (field.isNullable && /^(null|none)$/i.test(text ?? '')) return null;
  const spelling = text?.toLowerCase() ?? integerOf(node);
  return field.type === 'boolean'
    ? new Map<unknown, boolean>([
        ['true', true],
        [1, true],
        ['false', false],
        [0, false],
      ]).get(spelling)
    : undefined;
}

function fieldSuspects(
  reading: Reading,
  section: string,
  name: string,
  field: StepField,
  node: JsonNode,
): ValueProblem[] {
  const { choices } = field;
  const [wanted, fits] = choices
    ? [`one of ${choices.join(', ')}`, () => choices.includes(stringOf(node) ?? '')]
    : (WANTED[field.type] ?? ['', () => true]);
  if (node.type === 'null' && field.isNullable) return [];
  if (fits(node))
    return field.type === 'steps' ? itemsOf(node).flatMap((item) => suspectsIn(reading, section, item)) : [];
  // Whether a text is meant plainly or as a regular expression is the author's to say.
  return wrongType(reading, node, { name, wanted, raisesIn: RAISES_IN, meant: meantFor(field, node) }).map((found) =>
    found.repair && field.type === 'pattern' ? { ...found, repair: { ...found.repair, safe: false } } : found,
  );
}

function missingField(
  { file, text }: Reading,
  object: JsonObject,
  label: string,
  key: string,
  fields: Step['fields'],
): ValueProblem {
  const misspelt = object.members.find(
    (member) => !Object.hasOwn(fields, member.key.value) && isTypoOf(member.key.value, key),
  );
  const common = fields[key]?.common;
  const repair: Repair | undefined = misspelt
    ? { title: `Write "${key}"`, safe: true, splices: () => [{ ...inside(misspelt.key), text: key }] }
    : common === undefined
      ? undefined
      : {
          title: `Add "${key}": ${JSON.stringify(common)}`,
          safe: fields[key]?.isInert === true,
          splices: () => setMembers(text, object, [[key, common]]),
        };
  const at = misspelt?.key ?? get(object, 'type') ?? headOf(object);
  return valueProblem(file, at, {
    problem: `${label} lacks "${key}"`,
    remedy: `${repair?.title ?? 'Add it'}.`,
    raisesIn: RAISES_IN,
    repair,
  });
}

export function suspectsIn(reading: Reading, section: string, node: JsonNode): ValueProblem[] {
  if (node.type !== 'object')
    return wrongType(reading, node, { name: `A step of ${section}`, wanted: 'an object', raisesIn: RAISES_IN });
  const fields = fieldsFor(section, node);
  const type = get(node, 'type');
  if (!fields) {
    if (!type) return section === 'model' ? [] : [missingField(reading, node, `This step of ${section}`, 'type', {})];
    const names = Object.keys(SECTIONS[section]?.steps ?? {});
    const meant = likely(stringOf(type), names);
    return wrongType(reading, type, {
      name: `The type of this step of ${section}`,
      wanted: meant ? `"${meant}"` : `one of ${names.join(', ')}`,
      raisesIn: RAISES_IN,
      meant,
    });
  }
  const label = stepType(node) ?? section;
  return Object.entries(fields).flatMap(([key, field]) => {
    const value = get(node, key);
    if (value) return fieldSuspects(reading, section, `${key} of ${label}`, field, value);
    return field.required ? [missingField(reading, node, label, key, fields)] : [];
  });
}
