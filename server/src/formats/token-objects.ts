import { inside, type JsonNode, type JsonObject, type JsonString } from '../syntax/json/nodes';
import { type Pattern, Twin } from '../syntax/json/twin';
import { isDefined } from '../text/collections';
import { nearMatch } from '../text/near-match';
import { type Declaration, type Flag, FLAGS, type Flags } from './mention';
import type { Parser, ValueProblem } from './problems';
import { noteRepeatedKeys, type Reading, wrongType } from './reading';

const FIELDS: readonly string[] = ['content', ...FLAGS];
const FLAG_NAMES = new Map<string, Flag>(FLAGS.map((flag) => [flag, flag]));

export interface TokenObject {
  content: JsonString | undefined;
  id: JsonNode | undefined;
  /** Twins share theirs. */
  flags: Readonly<Partial<Flags>>;
  /** It has "id", "content" and the five flags, and nothing else. */
  hasAllFields: boolean;
  valueProblems: ValueProblem[];
}

/** If one twin has no fault, none has, and they differ only in their text and ID. */
const flawlessTwins = new WeakMap<Pattern, TokenObject>();

/** Reads `{"content": ..., "lstrip": ...}`, the form that all three token files share. */
export function readTokenObject(reading: Reading, object: JsonObject, raisesIn: readonly Parser[]): TokenObject {
  if (!(object instanceof Twin)) return readMembers(reading, object, raisesIn);
  const like = flawlessTwins.get(object.pattern);
  if (like) {
    const content = like.content && (object.variable('content') as JsonString);
    const { flags, hasAllFields } = like;
    return { content, id: like.id && object.variable('id'), flags, hasAllFields, valueProblems: [] };
  }
  const keyProblemsBefore = reading.facts.keyProblems.length;
  const token = readMembers(reading, object, raisesIn);
  const isFlawless = token.valueProblems.length === 0 && reading.facts.keyProblems.length === keyProblemsBefore;
  if (isFlawless && token.id === object.variable('id')) flawlessTwins.set(object.pattern, token);
  return token;
}

function readMembers(reading: Reading, object: JsonObject, raisesIn: readonly Parser[]): TokenObject {
  const flags: Partial<Flags> = {};
  const token: TokenObject = { content: undefined, id: undefined, flags, hasAllFields: false, valueProblems: [] };
  let repeats = false;
  for (const member of object.members) {
    const { value } = member;
    const key = member.key.value;
    const flag = FLAG_NAMES.get(key);
    if (flag) {
      repeats ||= flags[flag] !== undefined;
      const meant = value.type === 'boolean' ? value.value : meantBoolean(value);
      flags[flag] = meant;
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
    } else if (key === 'id') {
      repeats ||= token.id !== undefined;
      token.id = value;
    } else if (key !== '__type') {
      const meant = nearMatch(key, FIELDS);
      if (meant) reading.facts.keyProblems.push({ object, member, meant });
    }
  }
  if (repeats) noteRepeatedKeys(reading, object);
  const fields = [token.id, token.content, ...FLAGS.map((flag) => flags[flag])];
  token.hasAllFields = object.members.length === fields.length && fields.every(isDefined);
  return token;
}

function meantBoolean(node: JsonNode): boolean | undefined {
  const spelling = 'value' in node ? String(node.value).toLowerCase() : '';
  return spelling === 'true' || spelling === '1' ? true : spelling === 'false' || spelling === '0' ? false : undefined;
}

/**
 * The other names in a table's entry, as "Accept Both" leaves them after a merge. They are declarations like its last
 * one, and no mere repeated keys, so they are taken off the key problems from `first` on.
 */
export function takeOtherNames({ facts }: Reading, first: number, content: JsonString): JsonString[] {
  const names: JsonString[] = [];
  for (const problem of facts.keyProblems.splice(first)) {
    const { meant, repeatedBy } = problem;
    const { value } = problem.member;
    if (meant === 'content' && repeatedBy && value.type === 'string' && value.value !== content.value)
      names.push(value);
    else facts.keyProblems.push(problem);
  }
  return names;
}

export const withName = (entry: Declaration, name: JsonString): Declaration => ({
  ...entry,
  content: name.value,
  nameAt: inside(name),
});
