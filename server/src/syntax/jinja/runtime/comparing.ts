import { type ComparisonOperator } from '../tree';
import { raise, spend, spendOnText, unmodelled } from './failure';
import { Str } from './str';
import { Dict, hashOf, isIterable, isNumber, iterate, listOf, Series, typeOf, Undefined, type Value } from './values';

type Numeric = boolean | bigint | number;

const numeric = (value: Numeric): bigint | number => (typeof value === 'boolean' ? BigInt(value) : value);

/** Two lists, or two tuples. */
export const areAlikeSequences = (a: Value, b: Value): boolean =>
  typeOf(a) === typeOf(b) && ['list', 'tuple'].includes(typeOf(a));

export function equals(a: Value, b: Value): boolean {
  spend();
  if (a instanceof Str)
    return b instanceof Str && (spendOnText(Math.min(a.text.length, b.text.length)), a.text === b.text);
  if (isNumber(a)) return isNumber(b) && numeric(a) <= numeric(b) && numeric(a) >= numeric(b);
  if (a instanceof Undefined) return b instanceof Undefined;
  if (a instanceof Dict && b instanceof Dict)
    return (
      a.size === b.size &&
      a.entries.every(([key, value]) => b.get(key) !== undefined && equals(value, b.get(key) as Value))
    );
  if (areAlikeSequences(a, b)) {
    const left = listOf(a);
    const right = listOf(b);
    return left.length === right.length && left.every((item, index) => equals(item, right[index] as Value));
  }
  if (a instanceof Series && b instanceof Series && a.type !== 'tuple' && b.type !== 'tuple')
    return unmodelled(`== on a ${a.type}`);
  return a === b;
}

/** Negative if `a` comes first; not a number where neither does. */
export function order(a: Value, b: Value, operator = '<'): number {
  for (const side of [a, b]) if (side instanceof Undefined) side.fail();
  if (isNumber(a) && isNumber(b))
    return numeric(a) < numeric(b) ? -1 : numeric(a) > numeric(b) ? 1 : equals(a, b) ? 0 : NaN;
  if (a instanceof Str && b instanceof Str) {
    let same = 0;
    while (same < a.text.length && a.text[same] === b.text[same]) same++;
    spendOnText(same);
    return (a.text.codePointAt(same) ?? -1) - (b.text.codePointAt(same) ?? -1);
  }
  if (areAlikeSequences(a, b)) {
    const left = listOf(a);
    const right = listOf(b);
    const at = left.findIndex((item, index) => index < right.length && !equals(item, right[index] as Value));
    return at < 0 ? left.length - right.length : order(left[at] as Value, right[at] as Value, operator);
  }
  if ([a, b].every((side) => side instanceof Series && !side.isIndexed)) unmodelled(`${operator} on a ${typeOf(a)}`);
  return raise(`'${operator}' not supported between instances of '${typeOf(a)}' and '${typeOf(b)}'`);
}

function contains(container: Value, item: Value): boolean {
  if (container instanceof Dict) return container.get(item) !== undefined;
  if (container instanceof Str) {
    spendOnText(container.text.length);
    return item instanceof Str
      ? container.text.includes(item.text)
      : raise(`'in <string>' requires string as left operand, not ${typeOf(item)}`);
  }
  if (!isIterable(container)) raise(`argument of type '${typeOf(container)}' is not iterable`);
  if (typeOf(container) === 'dict_keys') hashOf(item);
  for (const other of iterate(container)) if (equals(other, item)) return true;
  return false;
}

export const COMPARISON_OPERATORS: Record<ComparisonOperator, (a: Value, b: Value) => boolean> = {
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => order(a, b, '<') < 0,
  '<=': (a, b) => order(a, b, '<=') <= 0,
  '>': (a, b) => order(a, b, '>') > 0,
  '>=': (a, b) => order(a, b, '>=') >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
};
