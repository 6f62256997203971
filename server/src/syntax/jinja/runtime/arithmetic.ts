import { areAlikeSequences } from './comparing';
import { raise, spend, spendOnText, unmodelled } from './failure';
import { repr, toMarkup, toStr } from './printing';
import { Str } from './str';
import { isNumber, listOf, Series, typeOf, Undefined, type Value } from './values';

/** Python refuses to print far smaller ones. */
const LARGEST_INTEGER = 2n ** 4096n;

const isInteger = (value: Value): value is bigint | boolean => typeof value === 'bigint' || typeof value === 'boolean';

export function calculate(operator: string, a: Value, b: Value): Value {
  if (operator === '~') return Str.join([toStr(a), toStr(b)]);
  if (operator === '%' && a instanceof Str) return percentFormat(a, b);
  for (const side of [a, b]) if (side instanceof Undefined) side.fail();
  if (isInteger(a) && isInteger(b)) return onIntegers(operator, BigInt(a), BigInt(b));
  if (isNumber(a) && isNumber(b)) return onFloats(operator, Number(a), Number(b));
  if (operator === '+' && a instanceof Str && b instanceof Str)
    return a.isMarkup || b.isMarkup ? Str.join([toMarkup(a), toMarkup(b)], true) : Str.join([a, b]);
  if (operator === '+' && areAlikeSequences(a, b)) return like(a, listOf(a).concat(listOf(b)));
  const repeated =
    operator === '*'
      ? isInteger(b)
        ? repeat(a, Number(b))
        : isInteger(a)
          ? repeat(b, Number(a))
          : undefined
      : undefined;
  if (repeated !== undefined) return repeated;
  if (operator === '-' && [a, b].some((side) => side instanceof Series && !side.isIndexed))
    unmodelled('the difference of sets');
  if (operator === '+' && ['str', 'list', 'tuple'].includes(typeOf(a)))
    raise(`can only concatenate ${typeOf(a)} (not "${typeOf(b)}") to ${typeOf(a)}`);
  return raise(`unsupported operand type(s) for ${operator}: '${typeOf(a)}' and '${typeOf(b)}'`);
}

export function signed(operator: string, value: Value): Value {
  if (value instanceof Undefined) value.fail();
  if (!isNumber(value)) raise(`bad operand type for unary ${operator}: '${typeOf(value)}'`);
  const number = typeof value === 'boolean' ? BigInt(value) : value;
  return operator === '-' ? -number : number;
}

const like = (model: Value, items: Value[]): Value => (Array.isArray(model) ? items : new Series('tuple', items));

function repeat(value: Value, given: number): Value | undefined {
  const times = Math.max(0, given);
  if (times >= 2 ** 63) raise("cannot fit 'int' into an index-sized integer");
  if (value instanceof Str) return (spendOnText(value.text.length * times), value.withText(value.text.repeat(times)));
  if (!areAlikeSequences(value, value)) return undefined;
  const items = listOf(value);
  spend(items.length * times);
  return like(
    value,
    Array.from({ length: items.length * times }, (_, index) => items[index % items.length] as Value),
  );
}

function onIntegers(operator: string, a: bigint, b: bigint): Value {
  if (operator === '/' || (operator === '**' && b < 0n)) {
    if (![a, b].every((side) => Number.isSafeInteger(Number(side)))) unmodelled('the division of huge numbers');
    return onFloats(operator, Number(a), Number(b));
  }
  if (b === 0n && (operator === '//' || operator === '%')) raise('integer division or modulo by zero');
  if (operator === '**' && BigInt(a.toString(2).length) * b > 4096n) unmodelled('a huge number');
  const remainder = () => ((a % b) + b) % b;
  const results: Record<string, () => bigint> = {
    '+': () => a + b,
    '-': () => a - b,
    '*': () => a * b,
    '**': () => a ** b,
    '%': remainder,
    '//': () => (a - remainder()) / b,
  };
  const result = results[operator]?.() ?? unmodelled(`${operator} on integers`);
  return result > LARGEST_INTEGER || -result > LARGEST_INTEGER ? unmodelled('a huge number') : result;
}

function onFloats(operator: string, a: number, b: number): number {
  if (b === 0 && ['/', '//', '%'].includes(operator)) raise('division by zero');
  const results: Record<string, number> = { '+': a + b, '-': a - b, '*': a * b, '/': a / b };
  return results[operator] ?? unmodelled(`${operator} on floats`);
}

function percentFormat(format: Str, given: Value): Str {
  if (format.isMarkup || !/^([^%]|%[%sdr])*$/.test(format.text) || !format.text.replaceAll('%%', '').includes('%'))
    unmodelled('this % format');
  const values = typeOf(given) === 'tuple' ? [...listOf(given)] : [given];
  const text = format.text.replace(/%(.)/g, (_, letter: string) => {
    if (letter === '%') return '%';
    const value = values.length ? (values.shift() as Value) : raise('not enough arguments for format string');
    if (letter === 'd')
      return isInteger(value)
        ? String(BigInt(value))
        : isNumber(value)
          ? unmodelled('%d of a float')
          : raise('%d format: a real number is required');
    return letter === 'r' ? repr(value) : toStr(value).text;
  });
  return values.length ? raise('not all arguments converted during string formatting') : format.withText(text);
}
