import { memberOf, type JsonNode, type JsonObject, type JsonString } from '../syntax/json/nodes';
import { nearMatch } from '../text/near-match';
import { FLAGS, type Flag, type Flags } from './mention';
import type { Parser, ValueProblem } from './problems';
import { noteRepeatedKeys, wrongType, type Reading } from './reading';

const FIELDS: readonly string[] = ['content', ...FLAGS];
const FLAG_NAMES = new Map<string, Flag>(FLAGS.map((flag) => [flag, flag]));

export interface TokenObject {
  content: JsonString | undefined;
  flags: Partial<Flags>;
  valueProblems: ValueProblem[];
}

/** Reads `{"content": ..., "lstrip": ...}`, the form that all three token files share. */
export function readTokenObject(reading: Reading, object: JsonObject, raisesIn: readonly Parser[]): TokenObject {
  const token: TokenObject = { content: undefined, flags: {}, valueProblems: [] };
  let repeats = false;
  for (const member of object.members) {
    const { value } = member;
    const key = member.key.value;
    const flag = FLAG_NAMES.get(key);
    if (flag) {
      repeats ||= token.flags[flag] !== undefined;
      const meant = value.type === 'boolean' ? value.value : meantBoolean(value);
      token.flags[flag] = meant;
      if (value.type === 'boolean') continue;
      token.valueProblems.push(
        ...wrongType(reading, value, { name: `"${key}"`, wanted: 'true or false', raisesIn, meant }),
      );
    } else if (key === 'content') {
      repeats ||= token.content !== undefined;
      if (value.type === 'string') token.content = value;
      else
        token.valueProblems.push(
          ...wrongType(reading, value, { name: '"content"', wanted: "the token's text", raisesIn }),
        );
    } else if (key === 'id') repeats ||= memberOf(object, key) !== member;
    else if (key !== '__type') {
      const meant = nearMatch(key, FIELDS);
      if (meant) reading.facts.keyProblems.push({ object, member, meant });
    }
  }
  if (repeats) noteRepeatedKeys(reading, object);
  return token;
}

function meantBoolean(node: JsonNode): boolean | undefined {
  const spelling = 'value' in node ? String(node.value).toLowerCase() : '';
  return spelling === 'true' || spelling === '1' ? true : spelling === 'false' || spelling === '0' ? false : undefined;
}
