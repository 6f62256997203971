import {
  get,
  inside,
  itemsOf,
  type JsonNode,
  type JsonObject,
  type Member,
  memberOf,
  stringOf,
} from '../../syntax/json/nodes';
import { removeEntries } from '../../syntax/json/splices';
import { quote } from '../../text/wording';
import { checkTypes, type FieldType, SCALARS } from '../field-types';
import type { JsonFormat } from '../format';
import { CONFIG_TABLE, type Declaration, IN_JSON } from '../mention';
import { PYTHON, type ValueProblem } from '../problems';
import { type Reading, valueProblem, wrongType } from '../reading';
import { readSpecialSettings } from '../special-settings';
import { readTokenObject, takeOtherNames, withName } from '../token-objects';
import { readTemplateSetting } from './templates';

/** What Python's `int()` takes. */
const PYTHON_INTEGER = /^\s*[-+]?\d+(_\d+)*\s*$/;

function readTokenizerConfig(reading: Reading, root: JsonObject): void {
  const table = get(root, CONFIG_TABLE);
  if (table) readConfigTable(reading, table);
  readSpecialSettings(reading, root, false);
  readTemplateSetting(reading, root);
  checkSettings(reading, root);
}

function readConfigTable(reading: Reading, table: JsonNode): void {
  const { file, facts } = reading;
  if (table.type !== 'object') {
    const wanted = 'an object with IDs as its keys';
    facts.valueProblems.push(...wrongType(reading, table, { name: CONFIG_TABLE, wanted, raisesIn: PYTHON }));
    return;
  }
  const entries: Declaration[] = [];
  let read = 0;
  for (const member of table.members) {
    const { key, value } = member;
    if (value.type !== 'object') {
      const name = `An entry of ${CONFIG_TABLE}`;
      const wanted = 'an object with "content" and the flags';
      facts.valueProblems.push(...wrongType(reading, value, { name, wanted, raisesIn: PYTHON }));
      continue;
    }
    const keyProblemsBefore = facts.keyProblems.length;
    const { content, flags, valueProblems } = readTokenObject(reading, value, PYTHON);
    for (const found of valueProblems) facts.valueProblems.push(found);
    if (!PYTHON_INTEGER.test(key.value)) {
      const problem = `The key ${quote(key.value)} of ${CONFIG_TABLE} is no whole number`;
      facts.valueProblems.push(
        valueProblem(file, key, {
          problem,
          remedy: "Write the token's ID.",
          raisesIn: PYTHON,
          group: 'config table key',
          garbledId: content && { token: content.value, isKey: true },
        }),
      );
    } else if (!content && !memberOf(value, 'content') && value.sound) {
      // `content` is asked first, as `memberOf` makes a twin's members.
      read++;
      facts.valueProblems.push(lacksContent(reading, member));
    } else if (content) {
      const id = Number(key.value.replaceAll('_', ''));
      if (!Number.isSafeInteger(id)) continue;
      const entry: Declaration = {
        kind: 'declaration',
        file,
        key: CONFIG_TABLE,
        table: 'config',
        content: content.value,
        nameAt: inside(content),
        id,
        idAt: inside(key),
        quoting: IN_JSON,
        entry: member,
        object: value,
        flags,
      };
      if (facts.keyProblems.length > keyProblemsBefore)
        entries.push(...takeOtherNames(reading, keyProblemsBefore, content).map((name) => withName(entry, name)));
      entries.push(entry);
      read++;
    }
  }
  const complete = read === table.members.length;
  facts.table = { kind: 'config', file, label: CONFIG_TABLE, container: table, entries, complete };
  facts.mentions = [...entries];
}

const lacksContent = ({ file }: Reading, { key }: Member): ValueProblem =>
  valueProblem(file, key, {
    problem: `The entry ${key.value} of ${CONFIG_TABLE} has no "content"`,
    effect: 'transformers passes over it without a word, and later tokens may load one ID lower',
    remedy: "Write the token's text.",
    raisesIn: PYTHON,
    late: true,
    lostName: Number(key.value),
  });

/** The group of a problem that a template's own file makes harmless. */
export const TEMPLATE_TYPE = 'type of chat_template';

const FIELD_TYPES: Record<string, FieldType> = {
  model_max_length: { wanted: 'a number', refuses: ['string', 'list', 'object'], raisesIn: PYTHON, late: true },
  model_input_names: { wanted: 'a list of names', refuses: SCALARS, raisesIn: PYTHON, late: true },
  init_inputs: { wanted: 'a list', refuses: SCALARS, raisesIn: PYTHON },
  fast_tokenizer_files: { wanted: "a list of files' names", refuses: SCALARS, raisesIn: PYTHON },
  tokenizer_class: {
    wanted: "a class's name",
    refuses: ['boolean', 'integer', 'fraction', 'list', 'object'],
    raisesIn: PYTHON,
  },
  chat_template: {
    wanted: "the template's text",
    refuses: ['boolean', 'integer', 'fraction'],
    raisesIn: PYTHON,
    late: true,
  },
};

function checkSettings(reading: Reading, root: JsonObject): void {
  const { valueProblems } = reading.facts;
  for (const name of ['padding_side', 'truncation_side']) {
    const side = get(root, name);
    const spelling = stringOf(side);
    if (!side || spelling === 'left' || spelling === 'right') continue;
    const meant = /^(left|right)$/.exec(spelling?.trim().toLowerCase() ?? '')?.[0];
    valueProblems.push(...wrongType(reading, side, { name, wanted: '"left" or "right"', raisesIn: PYTHON, meant }));
  }
  checkTypes(reading, root, FIELD_TYPES);
  const autoMap = memberOf(root, 'auto_map');
  if (autoMap && autoMap.value.type !== 'object' && itemsOf(autoMap.value).length < 2) {
    const repair = {
      title: 'Remove "auto_map"',
      safe: autoMap.value.type === 'null',
      splices: () => removeEntries(root, (entry) => entry === autoMap),
    };
    const details = { name: 'auto_map', wanted: 'an object, or remove it', raisesIn: PYTHON };
    valueProblems.push(...wrongType(reading, autoMap.value, details).map((problem) => ({ ...problem, repair })));
  }
}

export const tokenizerConfigFormat: JsonFormat = {
  name: 'tokenizer_config.json',
  content: 'json',
  marksFolder: true,
  hasShape: (members) =>
    members.some(({ key }) =>
      /^(added_tokens_decoder|tokenizer_class|model_max_length|chat_template)$/.test(key.value),
    ),
  read: readTokenizerConfig,
};
