import { isDefined } from '../../text/collections';
import type { Arguments, AssignTarget, Expression, ExpressionOf, Statement } from './tree';

const inArguments = ({ positional, named, spread, namedSpread }: Arguments): (Expression | undefined)[] => [
  ...positional,
  ...named.map(({ value }) => value),
  spread,
  namedSpread,
];

function partsOf(expression: Expression): (Expression | undefined)[] {
  switch (expression.kind) {
    case 'list':
    case 'tuple':
      return expression.items;
    case 'dict':
      return expression.entries.flat();
    case 'attribute':
      return [expression.object];
    case 'item':
      return [expression.object, expression.index];
    case 'slice':
      return expression.bounds;
    case 'call':
      return [expression.callee, ...inArguments(expression.args)];
    case 'filter':
    case 'test':
      return [expression.input, ...inArguments(expression.applied.args)];
    case 'unary':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'comparison':
      return [expression.first, ...expression.rest.map(({ operand }) => operand)];
    case 'conditional':
      return [expression.test, expression.then, expression.otherwise];
    default:
      return [];
  }
}

/** These expressions and all within them, outer ones first. `enters` can keep the walk out of one. */
export function within(
  expressions: Expression[],
  enters: (expression: Expression) => boolean = () => true,
): Expression[] {
  const found: Expression[] = [];
  const waiting: Expression[] = expressions.toReversed();
  for (let next; (next = waiting.pop());) {
    if (!enters(next)) continue;
    found.push(next);
    for (const part of partsOf(next).toReversed()) if (part) waiting.push(part);
  }
  return found;
}

/** The expressions in a statement's own tags. */
export function expressionsOf(statement: Statement): Expression[] {
  switch (statement.kind) {
    case 'output':
      return [statement.expression];
    case 'if':
      return statement.branches.map(({ test }) => test);
    case 'for':
      return [statement.items, statement.test].filter(isDefined);
    case 'set':
      return [statement.value];
    case 'capture':
      return statement.filters.flatMap(({ args }) => inArguments(args)).filter(isDefined);
    case 'macro':
      return statement.parameters.flatMap(({ fallback }) => fallback ?? []);
    case 'call-block':
      return [statement.call, ...statement.parameters.flatMap(({ fallback }) => fallback ?? [])];
    case 'with':
      return statement.bindings.map(([, value]) => value);
    default:
      return [];
  }
}

export function bodiesOf(statement: Statement): Statement[][] {
  if (statement.kind === 'if') return [...statement.branches.map(({ body }) => body), statement.otherwise];
  if (statement.kind === 'for') return [statement.body, statement.otherwise];
  return 'body' in statement ? [statement.body] : [];
}

/** These statements and all within them, in the order of the source. */
export const statementsIn = (body: Statement[]): Statement[] =>
  body.flatMap((statement) => [statement, ...bodiesOf(statement).flatMap(statementsIn)]);

export const expressionsIn = (body: Statement[]): Expression[] => within(statementsIn(body).flatMap(expressionsOf));

export const isName = (expression: Expression): expression is ExpressionOf<'name'> => expression.kind === 'name';

export const namesOfTarget = (target: AssignTarget | undefined): string[] =>
  !target
    ? []
    : 'items' in target
      ? target.items.flatMap(namesOfTarget)
      : target.attribute === undefined
        ? [target.name]
        : [];

/** The names that a statement sets in the scope where it stands. */
export const namesSetBy = (statement: Statement): string[] =>
  statement.kind === 'set' || statement.kind === 'capture'
    ? namesOfTarget(statement.target)
    : statement.kind === 'macro'
      ? [statement.name]
      : [];

/** The names that a statement sets for its own body. */
export function namesBoundBy(statement: Statement): string[] {
  if (statement.kind === 'for') return namesOfTarget(statement.target);
  if (statement.kind === 'with') return statement.bindings.flatMap(([target]) => namesOfTarget(target));
  return 'parameters' in statement ? statement.parameters.map(({ name }) => name) : [];
}

/** The statements of one scope: the branches of an `if` have none of their own. */
export const inScope = (body: Statement[]): Statement[] =>
  body.flatMap((statement) => [statement, ...(statement.kind === 'if' ? bodiesOf(statement).flatMap(inScope) : [])]);
