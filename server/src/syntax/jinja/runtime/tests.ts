import { entryOf } from '../../../text/collections';
import { JINJA_HAS } from '../compile-errors';
import { type ComparisonOperator } from '../tree';
import { calculate } from './arithmetic';
import { COMPARISON_OPERATORS, equals } from './comparing';
import { raise, unmodelled } from './failure';
import { Str } from './str';
import { onText, STRING_METHODS } from './string-methods';
import {
  type Builtin,
  type Call,
  Dict,
  Instance,
  isIterable,
  isNumber,
  taking,
  typeOf,
  Undefined,
  type Value,
} from './values';

const is = (passes: (value: Value) => boolean): Builtin => taking('', passes);
const comparing = (operator: ComparisonOperator): Builtin =>
  taking('other', (value, other) => COMPARISON_OPERATORS[operator](value, other as Value));
const leaves = (value: Value, divisor: Value, rest: bigint): boolean => equals(calculate('%', value, divisor), rest);
const TESTS: Record<string, Builtin> = {
  defined: is((value) => !(value instanceof Undefined)),
  undefined: is((value) => value instanceof Undefined),
  none: is((value) => value === null),
  true: is((value) => value === true),
  false: is((value) => value === false),
  boolean: is((value) => typeof value === 'boolean'),
  integer: is((value) => typeof value === 'bigint'),
  float: is((value) => typeof value === 'number'),
  number: is(isNumber),
  string: is((value) => value instanceof Str),
  mapping: is((value) => value instanceof Dict),
  iterable: is(isIterable),
  sequence: is((value) => ['str', 'list', 'tuple', 'range', 'dict', 'Undefined'].includes(typeOf(value))),
  callable: is((value) => value instanceof Undefined || (value instanceof Instance && value.call !== undefined)),
  escaped: is((value) => value instanceof Str && value.isMarkup),
  odd: is((value) => leaves(value, 2n, 1n)),
  even: is((value) => leaves(value, 2n, 0n)),
  divisibleby: taking('num', (value, divisor) => leaves(value, divisor as Value, 0n)),
  sameas: taking('other', (value, other) =>
    other === null || typeof other === 'boolean' ? value === other : unmodelled('sameas'),
  ),
  lower: onText(STRING_METHODS.islower),
  upper: onText(STRING_METHODS.isupper),
  ...Object.fromEntries(
    (
      [
        ['==', 'eq', 'equalto'],
        ['!=', 'ne'],
        ['<', 'lt', 'lessthan'],
        ['<=', 'le'],
        ['>', 'gt', 'greaterthan'],
        ['>=', 'ge'],
        ['in'],
      ] as const
    ).flatMap((names) => names.map((name) => [name, comparing(names[0])])),
  ),
};

/** The filter or test of that name. One that Jinja lacks raises when it is reached. */
export function builtinNamed(what: keyof typeof JINJA_HAS, table: Record<string, Builtin>, name: string): Builtin {
  return (
    entryOf(table, name) ??
    (JINJA_HAS[what].has(name) ? unmodelled(`the ${what} ${name}`) : raise(`No ${what} named '${name}' found`))
  );
}

export const applyTest = (name: string, value: Value, call: Call): Value =>
  builtinNamed('test', TESTS, name)(value, call, name);
