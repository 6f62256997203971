import type { Span } from '../../../text/span';
import type { Arguments, Expression } from '../tree';
import { isName, within } from '../walk';
import { attributeOf, itemOf, sliceOf } from './access';
import { calculate, signed } from './arithmetic';
import { COMPARISON_OPERATORS } from './comparing';
import { Failure, raise, spend, unmodelled } from './failure';
import { applyFilter } from './filters';
import type { Scope } from './scope';
import { Str } from './str';
import { applyTest } from './tests';
import { asText, type Call, Dict, Instance, isTrue, listOf, Series, typeOf, Undefined, type Value } from './values';

/** Runs `action`, and blames `span` for a failure that has no nearer place yet. */
export function blaming<T>(span: Span, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Failure) error.span ??= span;
    throw error;
  }
}

export function callValue(callee: Value, call: Call): Value {
  if (callee instanceof Undefined) callee.fail();
  return callee instanceof Instance && callee.call
    ? callee.call(call)
    : raise(`'${typeOf(callee)}' object is not callable`);
}

/** Jinja works a constant out while it compiles, and is more lenient then. */
function mayBeConstant(expression: Expression): boolean {
  const parts = within([expression]);
  return (
    !parts.some(isName) ||
    parts.some((part) => part.kind === 'conditional' || (part.kind === 'binary' && /and|or/.test(part.operator)))
  );
}

export class Evaluator {
  /** The last value of each expression, if someone asks for a trace. */
  values: Map<Expression, Value> | undefined;

  evaluate(expression: Expression, scope: Scope): Value {
    const value = blaming(expression, () => this.valueOf(expression, scope));
    if (value instanceof Undefined) value.span ??= expression;
    this.values?.set(expression, value);
    return value;
  }

  callOf({ positional, named, spread, namedSpread }: Arguments, scope: Scope): Call {
    const of = (expression: Expression) => this.evaluate(expression, scope);
    const call = {
      positional: positional.map(of).concat(spread ? listOf(of(spread)) : []),
      named: new Map(named.map(({ name, value }) => [name.text, of(value)])),
    };
    const more = namedSpread ? of(namedSpread) : new Dict();
    for (const [key, value] of more instanceof Dict ? more.entries : raise('argument after ** must be a mapping')) {
      if (call.named.has(asText(key))) raise(`got multiple values for argument '${asText(key)}'`);
      call.named.set(asText(key), value);
    }
    return call;
  }

  private valueOf(expression: Expression, scope: Scope): Value {
    spend();
    const of = (part: Expression) => this.evaluate(part, scope);
    switch (expression.kind) {
      case 'string':
        return Str.from(expression.value, expression);
      case 'constant':
        return expression.value;
      case 'name': {
        const value = scope.get(expression.name);
        return value === undefined ? new Undefined(`'${expression.name}' is undefined`, expression.name) : value;
      }
      case 'list':
        return expression.items.map(of);
      case 'tuple':
        return new Series('tuple', expression.items.map(of));
      case 'dict':
        return new Dict(expression.entries.map(([key, value]) => [of(key), of(value)]));
      case 'attribute':
        return attributeOf(of(expression.object), expression.name);
      case 'item': {
        const object = of(expression.object);
        const { index } = expression;
        if (
          index.kind === 'slice' &&
          typeOf(object) !== 'str' &&
          !Array.isArray(object) &&
          mayBeConstant(expression.object)
        )
          unmodelled('a slice of a constant');
        return index.kind === 'slice'
          ? sliceOf(
              object,
              index.bounds.map((bound) => (bound ? of(bound) : null)),
            )
          : itemOf(object, of(index));
      }
      case 'call':
        return callValue(of(expression.callee), this.callOf(expression.args, scope));
      case 'filter':
      case 'test': {
        const { name, args } = expression.applied;
        return (expression.kind === 'test' ? applyTest : applyFilter)(
          name,
          of(expression.input),
          this.callOf(args, scope),
        );
      }
      case 'unary':
        return expression.operator === 'not'
          ? !isTrue(of(expression.operand))
          : signed(expression.operator, of(expression.operand));
      case 'binary': {
        const { operator, left, right } = expression;
        const operand = (part: Expression, value = of(part)) => (value instanceof Str ? value.printedBy(part) : value);
        if (operator !== 'and' && operator !== 'or') return calculate(operator, operand(left), operand(right));
        const first = of(left);
        return isTrue(first) === (operator === 'or') ? first : of(right);
      }
      case 'comparison': {
        let left = of(expression.first);
        return expression.rest.every(({ operator, operand }) =>
          COMPARISON_OPERATORS[operator](left, (left = of(operand))),
        );
      }
      case 'conditional':
        if (isTrue(of(expression.test))) return of(expression.then);
        return expression.otherwise
          ? of(expression.otherwise)
          : new Undefined('an inline if was false, and has no else');
      case 'slice':
        return unmodelled('a slice in a tuple');
      case 'unmodelled':
        return unmodelled(expression.what);
    }
  }
}
