import { memoize } from '../../../text/keeping';
import type { Span } from '../../../text/span';
import { count } from '../../../text/wording';
import type { Expression, Statement, StatementOf } from '../tree';
import { expressionsIn, isName } from '../walk';
import { blaming, callValue, Evaluator } from './expressions';
import { Failure, raise, spend, spendOnText, unmodelled } from './failure';
import { applyFilter } from './filters';
import { LoopState } from './loop';
import { toStr } from './printing';
import { Scope } from './scope';
import { codePoints, Str } from './str';
import { bind, Dict, Instance, isTrue, iterate, Series, Undefined, type Value } from './values';

/** Python's stack ends not much deeper. */
const DEEPEST_CALLS = 60;

type Jump = 'break' | 'continue' | undefined;

/** One run of a statement that prints straight into the text. */
export interface TraceStep extends Span {
  statement: Statement;
  /** The scopes of the loops around it, the outermost first. Each turn has its own. */
  loops: readonly Scope[];
  /** For `{{ a + b + c }}`: the length of each operand's text. */
  operandLengths: number[];
}

/** The parts that `+`, or `~`, join at the top of an expression. */
export function operandsOf(expression: Expression): Expression[] {
  const operator =
    expression.kind === 'binary' && ['+', '~'].includes(expression.operator) ? expression.operator : undefined;
  const operands = [];
  let rest = expression;
  for (; rest.kind === 'binary' && rest.operator === operator && !rest.isGrouped; rest = rest.left)
    operands.push(rest.right);
  return [rest, ...operands.reverse()];
}

const namesReadIn = memoize(
  (body: Statement[]) =>
    new Set(
      expressionsIn(body)
        .filter(isName)
        .map(({ name }) => name),
    ),
);

export class Interpreter extends Evaluator {
  readonly printed: Str[] = [];
  /** As transformers counts them, in code points: a block inside a macro or a capture starts where the text stood before that. */
  readonly marked: Span[] = [];
  trace: TraceStep[] | undefined;
  private output = this.printed;
  private length = 0;
  private codePoints = 0;
  private depth = 0;
  private loops: readonly Scope[] = [];

  run(body: Statement[], scope: Scope): Jump {
    for (const statement of body) {
      const start = this.length;
      const isTraced = this.output === this.printed;
      const jump = blaming(statement, () => this.execute(statement, scope));
      if (isTraced)
        this.trace?.push({
          statement,
          start,
          end: this.length,
          loops: this.loops,
          operandLengths: this.operandLengths(statement),
        });
      if (jump) return jump;
    }
    return undefined;
  }

  private operandLengths(statement: Statement): number[] {
    return statement.kind === 'output'
      ? operandsOf(statement.expression).map((operand) => toStr(this.values?.get(operand) ?? null).text.length)
      : [];
  }

  private print(value: Value, origin: Span): undefined {
    const text = toStr(value).printedBy(origin);
    spendOnText(text.text.length);
    this.output.push(text);
    if (this.output !== this.printed) return undefined;
    this.length += text.text.length;
    this.codePoints += codePoints(text.text);
    return undefined;
  }

  private captured(action: () => Jump): { text: Str; jump: Jump } {
    const outer = this.output;
    if (++this.depth > DEEPEST_CALLS) throw new Failure('stopped', 'its calls are nested too deeply');
    this.output = [];
    const jump = action();
    const text = Str.join(this.output);
    [this.output, this.depth] = [outer, this.depth - 1];
    return { text, jump };
  }

  private execute(statement: Statement, scope: Scope): Jump {
    spend();
    switch (statement.kind) {
      case 'text':
        return this.print(new Str(statement.text), statement);
      case 'output':
        return this.print(this.evaluate(statement.expression, scope), statement.expression);
      case 'if':
        return this.run(
          statement.branches.find(({ test }) => isTrue(this.evaluate(test, scope)))?.body ?? statement.otherwise,
          scope,
        );
      case 'for':
        return this.loop(statement, this.evaluate(statement.items, scope), scope, 0);
      case 'set':
        return void scope.assign(statement.target, this.evaluate(statement.value, scope));
      case 'capture':
        return this.capture(statement, scope);
      case 'macro':
        return void scope.values.set(statement.name, this.macro(statement, statement.name, scope));
      case 'call-block': {
        const callee = this.evaluate(statement.call.callee, scope);
        const call = this.callOf(statement.call.args, scope);
        call.named.set('caller', this.macro(statement, 'caller', scope));
        return this.print(callValue(callee, call), statement.call);
      }
      case 'with': {
        const inner = new Scope(statement.body, scope);
        for (const [target, value] of statement.bindings) inner.assign(target, this.evaluate(value, scope));
        return this.run(statement.body, inner);
      }
      case 'generation': {
        const { text } = this.captured(() => this.run(statement.body, new Scope(statement.body, scope)));
        this.marked.push({ start: this.codePoints, end: this.codePoints + codePoints(text.text) });
        return this.print(text, statement);
      }
      case 'unmodelled':
        return unmodelled(statement.what);
      default:
        return statement.kind;
    }
  }

  private capture({ target, filters, body, start, end }: StatementOf<'capture'>, scope: Scope): Jump {
    const inner = new Scope(body, scope);
    const { text, jump } = this.captured(() => this.run(body, inner));
    if (jump) return jump;
    const value = filters.reduce<Value>(
      (input, filter) => blaming(filter, () => applyFilter(filter.name, input, this.callOf(filter.args, inner))),
      text,
    );
    if (target) return void scope.assign(target, value);
    return value instanceof Str ? this.print(value, { start, end }) : unmodelled('a filter block that gives no string');
  }

  private loop(statement: StatementOf<'for'>, items: Value, scope: Scope, depth: number): Jump {
    const { target, test, body, otherwise } = statement;
    const scopeFor = (item: Value, statements: Statement[]) => {
      const inner = new Scope(statements, scope);
      blaming(target, () => inner.assign(target, item));
      return inner;
    };
    const passes = (item: Value) => !test || isTrue(this.evaluate(test, scopeFor(item, NO_STATEMENTS)));
    const source = blaming(statement.items, () => iterate(items));
    const passing = (function* () {
      for (const item of source) if (passes(item)) yield item;
    })();
    const state = new LoopState(passing, depth, (call) => {
      if (!statement.isRecursive) raise("The loop must have the 'recursive' marker to be called recursively");
      return this.captured(() => this.loop(statement, bind('loop', 'iterable', call)[0] as Value, scope, depth + 1))
        .text;
    });

    const outer = this.loops;
    // Jinja runs the else unless some turn has reached the end of the body.
    let hasFinishedTurn = false;
    for (let item, jump: Jump; jump !== 'break' && (item = state.next()) !== undefined; hasFinishedTurn ||= !jump) {
      spend();
      const inner = scopeFor(item, body);
      inner.values.set('loop', state.variable);
      this.loops = [...outer, inner];
      jump = this.run(body, inner);
    }
    this.loops = outer;
    return hasFinishedTurn ? undefined : this.run(otherwise, new Scope(otherwise, scope));
  }

  private macro({ parameters, body }: StatementOf<'macro' | 'call-block'>, name: string, scope: Scope): Instance {
    return new Instance('Macro', ({ positional, named }) => {
      const inner = new Scope(body, scope);
      const left = new Map(named);
      const reads = namesReadIn(body);
      const take = (key: string) => [left.get(key), left.delete(key)][0];
      const given = parameters.map((parameter, index) =>
        index < positional.length ? positional[index] : take(parameter.name),
      );
      if (reads.has('caller')) inner.values.set('caller', take('caller') ?? new Undefined('No caller defined'));
      if (reads.has('kwargs'))
        inner.values.set('kwargs', new Dict([...left].map(([key, value]) => [new Str(key), value])));
      else if (left.size > 0) raise(`macro '${name}' takes no keyword argument '${[...left.keys()][0]}'`);
      if (reads.has('varargs')) inner.values.set('varargs', new Series('tuple', positional.slice(parameters.length)));
      else if (positional.length > parameters.length)
        raise(`macro '${name}' takes not more than ${count(parameters.length, 'argument')}`);

      for (const [index, { name: key }] of parameters.entries())
        inner.values.set(
          key,
          given[index] === undefined ? new Undefined(`parameter '${key}' was not provided`) : given[index],
        );
      for (const [index, { name: key, fallback }] of parameters.entries())
        if (fallback && given[index] === undefined) inner.values.set(key, this.evaluate(fallback, inner));
      return this.captured(() => this.run(body, inner)).text;
    });
  }
}

const NO_STATEMENTS: Statement[] = [];
