import { JinjaError } from './lexer';
import type { Application, Expression, Parameter, Statement } from './tree';
import { bodiesOf, expressionsOf, namesOfTarget, within } from './walk';

const words = (text: string): Set<string> => new Set(text.split(' '));

export const JINJA_HAS = {
  filter: words(
    'abs attr batch capitalize center count d default dictsort e escape filesizeformat first float forceescape format ' +
      'groupby indent int items join last length list lower map max min pprint random reject rejectattr replace reverse ' +
      'round safe select selectattr slice sort string striptags sum title tojson trim truncate unique upper urlencode ' +
      'urlize wordcount wordwrap xmlattr',
  ),
  test: words(
    'boolean callable defined divisibleby eq equalto escaped even false filter float ge greaterthan gt in integer ' +
      'iterable le lessthan lower lt mapping ne none number odd sameas sequence string test true undefined upper ' +
      '== != < <= > >=',
  ),
};

interface Surrounding {
  /** Directly under a condition, an unknown filter or test fails only when it is reached. */
  isConditional: boolean;
  /** `break` has a loop to leave. */
  canBreak: boolean;
  isInLoop: boolean;
}

/** Throws what parses but does not compile. */
export function requireCompilable(
  body: Statement[],
  around: Surrounding = { isConditional: false, canBreak: false, isInLoop: false },
): void {
  for (const statement of body) {
    const { kind } = statement;
    const isConditional = kind === 'if' || (around.isConditional && kind !== 'macro' && kind !== 'capture');
    checkExpressions(expressionsOf(statement), isConditional);
    if (kind === 'for' && statement.test) checkExpressions([statement.test], false);
    if (kind === 'capture') for (const filter of statement.filters) requireKnown('filter', filter);
    if ('parameters' in statement) checkParameters(statement.parameters);
    if ((kind === 'break' || kind === 'continue') && !around.canBreak) {
      const why = around.isInLoop
        ? 'cannot leave a {% generation %} block, a macro or the else of its loop'
        : 'stands outside a loop';
      throw new JinjaError(`{% ${kind} %} ${why}`, { start: statement.start, end: statement.end });
    }
    const isInLoop = around.isInLoop || kind === 'for';
    const target = 'target' in statement ? statement.target : undefined;
    if (isInLoop && target && namesOfTarget(target).includes('loop'))
      throw new JinjaError('loop cannot be assigned inside a loop', target);

    const isFunction =
      ['macro', 'call-block', 'generation'].includes(kind) || (kind === 'for' && statement.isRecursive);
    for (const inner of bodiesOf(statement)) {
      const canBreak = (kind === 'for' && inner === statement.body) || (around.canBreak && !isFunction);
      requireCompilable(inner, { isConditional: kind === 'if', canBreak, isInLoop });
    }
  }
}

function checkExpressions(expressions: Expression[], isConditional: boolean): void {
  for (const expression of within(expressions)) {
    if (expression.kind !== 'call') continue;
    const { name } =
      expression.args.named.find(
        (one, index, all) => all.findIndex((other) => other.name.text === one.name.text) < index,
      ) ?? {};
    if (name) throw new JinjaError(`The argument ${name.text} is given twice`, name);
  }
  for (const expression of isConditional ? [] : within(expressions, ({ kind }) => kind !== 'conditional')) {
    if (expression.kind === 'filter' || expression.kind === 'test') requireKnown(expression.kind, expression.applied);
  }
}

function requireKnown(what: keyof typeof JINJA_HAS, { name, nameAt }: Application): void {
  if (!JINJA_HAS[what].has(name)) throw new JinjaError(`Jinja has no ${what} named ${name}`, nameAt);
}

function checkParameters(parameters: Parameter[]): void {
  for (const [index, parameter] of parameters.entries()) {
    if (!parameter.fallback && parameters[index - 1]?.fallback)
      throw new JinjaError(`${parameter.name} needs a default, since the parameter before it has one`, parameter);
    if (parameters.findIndex(({ name }) => name === parameter.name) < index)
      throw new JinjaError(`The parameter ${parameter.name} stands twice`, parameter);
  }
}
