import { hasItems } from '../../text/collections';
import { JinjaError, type JinjaToken } from './lexer';
import { decodeLiteral } from './literals';
import { TokenReader } from './token-reader';
import type { Application, Arguments, Expression, ExpressionOf } from './tree';

/** The binary operators below comparison, the loosest first. */
const ARITHMETIC = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>=', 'in'] as const;
export const CONSTANTS = new Map<string, boolean | null>([
  ['true', true],
  ['True', true],
  ['false', false],
  ['False', false],
  ['none', null],
  ['None', null],
]);

const noArguments = (): Arguments => ({ positional: [], named: [] });

/** Jinja's grammar of expressions. */
export class ExpressionParser extends TokenReader {
  /** One expression, or several with commas between. */
  protected tuple(read = () => this.expression()): Expression {
    const first = read();
    if (!this.sees(',')) return first;
    const items = [first];
    while (this.takes(',') && this.peek()?.kind !== 'close' && !this.sees(')')) items.push(read());
    return { kind: 'tuple', items, ...this.since(first) };
  }

  protected expression(): Expression {
    return this.nested(() => {
      let then = this.condition();
      while (this.takes('if')) {
        const test = this.condition();
        const otherwise = this.takes('else') ? this.expression() : undefined;
        then = { kind: 'conditional', test, then, otherwise, ...this.since(then) };
      }
      return then;
    });
  }

  /** An expression without a trailing `if`. */
  protected condition(): Expression {
    return this.chain(['or'], () => this.chain(['and'], () => this.negation()));
  }

  private chain(operators: string[], read: () => Expression): Expression {
    let left = read();
    for (let operator; (operator = operators.find((text) => this.takes(text)));) {
      left = { kind: 'binary', operator, left, right: read(), ...this.since(left) };
    }
    return left;
  }

  private negation(): Expression {
    const start = this.here();
    if (this.takes('not'))
      return { kind: 'unary', operator: 'not', operand: this.nested(() => this.negation()), ...this.since(start) };
    const first = this.arithmetic(0);
    const rest = [] as ExpressionOf<'comparison'>['rest'];
    for (;;) {
      const isNegated = this.sees('in', 1) && this.takes('not');
      const operator = COMPARISONS.find((text) => this.takes(text));
      if (!operator) return rest.length ? { kind: 'comparison', first, rest, ...this.since(first) } : first;
      rest.push({ operator: isNegated ? 'not in' : operator, operand: this.arithmetic(0) });
    }
  }

  private arithmetic(level: number): Expression {
    const operators = ARITHMETIC[level];
    return operators ? this.chain(operators, () => this.arithmetic(level + 1)) : this.filtered(this.signed());
  }

  private signed(): Expression {
    const start = this.here();
    const operator = ['-', '+'].find((text) => this.takes(text));
    return this.postfixed(
      operator
        ? { kind: 'unary', operator, operand: this.nested(() => this.signed()), ...this.since(start) }
        : this.primary(),
    );
  }

  private filtered(input: Expression): Expression {
    for (;;) {
      if (this.takes('|')) input = { kind: 'filter', input, applied: this.filter(), ...this.since(input) };
      else if (this.takes('is')) input = this.test(input);
      else if (this.takes('('))
        input = { kind: 'call', callee: input, args: this.callArguments(), ...this.since(input) };
      else return input;
    }
  }

  private primary(): Expression {
    const token = this.peek() ?? this.fail('an expression');
    if (token.kind === 'string') return this.strings(token);
    if (token.kind === 'number') return this.number();
    if (token.kind === 'name') {
      const { text, start, end } = this.name();
      const value = CONSTANTS.get(token.text);
      return value === undefined ? { kind: 'name', name: text, start, end } : { kind: 'constant', value, start, end };
    }
    if (this.takes('['))
      return { kind: 'list', items: this.separated(']', () => this.expression()), ...this.since(token) };
    if (this.takes('{'))
      return { kind: 'dict', entries: this.separated('}', () => this.entry()), ...this.since(token) };
    if (!this.takes('(')) this.fail('an expression');
    const inner: Expression = this.sees(')') ? { kind: 'tuple', items: [], start: 0, end: 0 } : this.tuple();
    if (!this.takes(')')) this.fail('a comma or )');
    return { ...inner, isGrouped: true, ...this.since(token) };
  }

  private entry(): [Expression, Expression] {
    const key = this.expression();
    this.expect(':');
    return [key, this.expression()];
  }

  private number(): Expression {
    const { text, start, end } = this.take('number') ?? this.fail('a number');
    const digits = text.replaceAll('_', '');
    if (/^0(b.*[^01]|o.*[^0-7]|.$)/i.test(digits) && /^0[box]/i.test(digits))
      throw new JinjaError('This is no number', { start, end });
    return { kind: 'constant', value: /^(0[box]|\d+$)/i.test(digits) ? BigInt(digits) : Number(digits), start, end };
  }

  private strings(first: JinjaToken): Expression {
    let value = '';
    let namesCharacter = false;
    for (let token; (token = this.take('string'));) {
      const decoded = decodeLiteral(token.text.slice(1, -1));
      if (decoded === undefined && !token.text.includes('\\N{'))
        throw new JinjaError(
          'This string has a backslash that starts an incomplete escape; write two for a plain one',
          token,
        );
      namesCharacter ||= decoded === undefined;
      value += decoded;
    }
    return namesCharacter
      ? { kind: 'unmodelled', what: 'a \\N escape', ...this.since(first) }
      : { kind: 'string', value, ...this.since(first) };
  }

  private postfixed(object: Expression): Expression {
    for (;;) {
      if (this.takes('(')) object = { kind: 'call', callee: object, args: this.callArguments(), ...this.since(object) };
      else if (this.takes('[')) object = { kind: 'item', object, index: this.subscripts(), ...this.since(object) };
      else if (!this.takes('.')) return object;
      else if (this.peek()?.kind === 'number')
        object = { kind: 'item', object, index: this.number(), ...this.since(object) };
      else object = { kind: 'attribute', object, name: this.name().text, ...this.since(object) };
    }
  }

  private subscripts(): Expression {
    const opener = this.passed();
    const items = this.separated(']', () => this.subscript());
    if (this.sees(',', -2)) throw new JinjaError('Expected an expression here', this.passed());
    return hasItems(items) && items.length === 1 ? items[0] : { kind: 'tuple', items, ...this.since(opener) };
  }

  private subscript(): Expression {
    const start = this.here();
    const first = this.sees(':') ? undefined : this.expression();
    const bounds = [first];
    while (bounds.length < 3 && this.takes(':'))
      bounds.push([':', ']', ','].some((text) => this.sees(text)) ? undefined : this.expression());
    return first && bounds.length === 1 ? first : { kind: 'slice', bounds, ...this.since(start) };
  }

  private callArguments(): Arguments {
    const args = noArguments();
    this.separated(')', () => {
      const first = this.here();
      const requireThat = (isInOrder: boolean) => {
        if (!isInOrder || args.namedSpread)
          throw new JinjaError('This argument cannot follow the ones before it', first);
      };
      if (this.takes('*')) {
        requireThat(!args.spread);
        args.spread = this.expression();
      } else if (this.takes('**')) {
        requireThat(true);
        args.namedSpread = this.expression();
      } else if (this.peek()?.kind === 'name' && this.sees('=', 1)) {
        requireThat(true);
        const name = this.name();
        this.expect('=');
        args.named.push({ name, value: this.expression() });
      } else {
        requireThat(!args.spread && args.named.length === 0);
        args.positional.push(this.expression());
      }
    });
    return args;
  }

  private dottedName(): Pick<Application, 'name' | 'nameAt'> {
    const first = this.name();
    let name = first.text;
    while (this.takes('.')) name += `.${this.name().text}`;
    return { name, nameAt: this.since(first) };
  }

  protected filter(): Application {
    const named = this.dottedName();
    return { ...named, args: this.takes('(') ? this.callArguments() : noArguments(), ...this.since(named.nameAt) };
  }

  private test(input: Expression): Expression {
    const isNegated = this.takes('not');
    const named = this.dottedName();
    const startsValue =
      ['name', 'string', 'number'].includes(this.peek()?.kind ?? '') || this.sees('[') || this.sees('{');
    if (this.sees('is')) this.fail('the end of the test');
    const hasArgument = startsValue && !['else', 'or', 'and'].some((text) => this.sees(text));
    const args = this.takes('(')
      ? this.callArguments()
      : { ...noArguments(), positional: hasArgument ? [this.postfixed(this.primary())] : [] };
    const test: Expression = {
      kind: 'test',
      input,
      applied: { ...named, args, ...this.since(named.nameAt) },
      ...this.since(input),
    };
    return isNegated ? { kind: 'unary', operator: 'not', operand: test, ...this.since(input) } : test;
  }
}
