import { get, type JsonNode, type JsonObject, type Member, memberOf, stringOf } from '../syntax/json/nodes';
import { insertEntries, replaceValue, setMembers, spacingOf } from '../syntax/json/splices';
import { nearMatch } from '../text/near-match';
import { quote } from '../text/wording';
import type { SpecialSetting } from './facts';
import { ADDITIONAL_LIST, CONFIG_TABLE, EXTRA_LIST, nameMention, ROLES } from './mention';
import { type Parser, PYTHON } from './problems';
import { headOf, type Reading, valueProblem, wrongType } from './reading';
import { readTokenObject } from './token-objects';

const ROLE_KEYS = ROLES.map((role) => `${role}_token`);
const KEYS_WORTH_SPELLING = [
  ...ROLE_KEYS,
  ADDITIONAL_LIST,
  EXTRA_LIST,
  CONFIG_TABLE,
  'chat_template',
  'tokenizer_class',
];

const isTyped = (object: JsonObject): boolean => stringOf(get(object, '__type')) === 'AddedToken';

/** Reads the roles and lists that tokenizer_config.json and special_tokens_map.json have in common. */
export function readSpecialSettings(reading: Reading, root: JsonObject, isMap: boolean): void {
  const { file, facts } = reading;
  for (const member of root.members) {
    const key = member.key.value;
    const isList = key === ADDITIONAL_LIST || key === EXTRA_LIST;
    noteMisspelling(reading, root, member);
    if (!isList && !key.endsWith('_token')) continue;
    const setting: SpecialSetting = { key, file, member, shape: 'other', tokens: [], valueProblems: [] };
    if (member.value.type === 'null') setting.shape = 'null';
    else if (isList) readList(reading, setting, isMap);
    else readRole(reading, setting, isMap);
    facts.specials.set(key, setting);
    for (const token of setting.tokens) facts.mentions.push(token);
  }
}

function readRole(reading: Reading, setting: SpecialSetting, isMap: boolean): void {
  const { value } = setting.member;
  const isKnownRole = ROLE_KEYS.includes(setting.key);
  // Other keys that end in `_token`, such as `add_bos_token`, name a token only when they hold one.
  const holdsToken = value.type === 'string' || (value.type === 'object' && (isMap || isTyped(value)));
  if (!isKnownRole && !holdsToken) return;
  readToken(reading, setting, value, { kind: 'role', key: setting.key, untypedRaisesIn: isMap ? [] : PYTHON });
  if (setting.tokens.length) setting.shape = 'token';
}

function readList(reading: Reading, setting: SpecialSetting, isMap: boolean): void {
  const { key, member } = setting;
  const { value } = member;
  if (value.type === 'array') {
    setting.shape = 'list';
    const untypedRaisesIn: readonly Parser[] = !isMap ? PYTHON : key === ADDITIONAL_LIST ? ['python-5'] : [];
    for (const item of value.items) readToken(reading, setting, item, { kind: 'list', key, untypedRaisesIn });
  } else if (value.type === 'object' && key === EXTRA_LIST) {
    setting.shape = 'named';
    for (const named of value.members) {
      readToken(reading, setting, named.value, { kind: 'role', key: named.key.value, untypedRaisesIn: PYTHON });
    }
  } else {
    const raisesIn: readonly Parser[] =
      value.type === 'object' && !isMap && value.members.every((named) => named.value.type !== 'number')
        ? ['python-4']
        : PYTHON;
    const meant = value.type === 'string' && key === ADDITIONAL_LIST ? [value.value] : undefined;
    setting.valueProblems.push(
      ...wrongType(reading, value, { name: key, wanted: 'a list of tokens', raisesIn, meant }),
    );
  }
}

function readToken(
  reading: Reading,
  setting: SpecialSetting,
  node: JsonNode,
  { kind, key, untypedRaisesIn }: { kind: 'role' | 'list'; key: string; untypedRaisesIn: readonly Parser[] },
): void {
  const { file, text } = reading;
  const name = kind === 'list' ? `An entry of ${key}` : quote(key).slice(1, -1);
  if (node.type === 'string') return void setting.tokens.push(nameMention(file, kind, key, node));
  if (node.type !== 'object') {
    setting.valueProblems.push(...wrongType(reading, node, { name, wanted: "the token's text", raisesIn: PYTHON }));
    return;
  }
  const { content, flags, valueProblems } = readTokenObject(reading, node, PYTHON);
  for (const found of valueProblems) setting.valueProblems.push(found);
  if (content) setting.tokens.push({ ...nameMention(file, kind, key, content), entry: node, object: node, flags });
  if (isTyped(node) || untypedRaisesIn.length === 0) return;

  const skew = untypedRaisesIn.length === 1;
  const typeFirst = () =>
    memberOf(node, '__type')
      ? setMembers(text, node, [['__type', 'AddedToken']])
      : insertEntries(text, node, [{ index: 0, text: spacingOf(text, node).member('__type', 'AddedToken') }]);
  const repair = skew
    ? content && {
        title: 'Write the tokens as plain text',
        safe: false,
        splices: () => [replaceValue(node, text.slice(content))],
      }
    : { title: 'Add "__type": "AddedToken"', safe: true, splices: typeFirst };
  const problem = `${name} is an object without "__type": "AddedToken"`;
  const remedy = skew ? "Write the token's text alone." : "Add that field, or write the token's text alone.";
  setting.valueProblems.push(
    valueProblem(file, headOf(node), { problem, remedy, raisesIn: untypedRaisesIn, group: '__type', skew, repair }),
  );
}

function noteMisspelling({ facts }: Reading, root: JsonObject, member: Member): void {
  const key = member.key.value;
  if (KEYS_WORTH_SPELLING.includes(key) || /_(id|encoder)$/.test(key)) return;
  const meant = nearMatch(key, KEYS_WORTH_SPELLING);
  if (!meant || memberOf(root, meant)) return;
  // `eot_token` and `boi_token` are a letter away from a role, and meant as they stand.
  const stem = (name: string) => [...name.toLowerCase().slice(0, meant.indexOf('_'))].sort().join('');
  if (!ROLE_KEYS.includes(meant) || stem(key) === stem(meant)) facts.keyProblems.push({ object: root, member, meant });
}
