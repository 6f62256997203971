import { type NonEmpty } from '../../text/collections';
import type { Span } from '../../text/span';
import { requireCompilable } from './compile-errors';
import { CONSTANTS, ExpressionParser } from './expression-parser';
import { JinjaError, type JinjaToken, lexJinja } from './lexer';
import { printedText } from './literals';
import type { Application, AssignTarget, Expression, Parameter, Statement } from './tree';

export interface ParsedTemplate {
  /** Those before an error are still given. */
  tokens: JinjaToken[];
  /** Empty after an error. */
  body: Statement[];
  /** Why Python's Jinja, as transformers sets it up, would refuse to compile it. */
  error: JinjaError | undefined;
}

export function parseJinja(source: string): ParsedTemplate {
  const { tokens, error } = lexJinja(source);
  try {
    if (error) throw error;
    const body = new StatementParser(source, tokens).template();
    requireCompilable(body);
    return { tokens, body, error: undefined };
  } catch (thrown) {
    if (thrown instanceof JinjaError) return { tokens, body: [], error: thrown };
    throw thrown;
  }
}

/** Tags that parse, but that need a template loader. Their arguments are not checked. */
const LOADER_TAGS = ['include', 'import', 'from', 'extends'];

type Unplaced<T = Statement> = T extends Statement ? Omit<T, keyof Span> : never;

class StatementParser extends ExpressionParser {
  constructor(
    private readonly source: string,
    tokens: JinjaToken[],
  ) {
    super(tokens);
  }

  template(): Statement[] {
    return this.body(undefined, []);
  }

  /** Reads up to and with the name of one of the `endings`. */
  private body(opener: JinjaToken | undefined, endings: string[]): Statement[] {
    const body: Statement[] = [];
    for (let token; (token = this.tokens[this.index++]);) {
      if (token.kind === 'text' || token.kind === 'raw') body.push(printedText(this.source, token));
      if (token.kind !== 'open') continue;
      const tag = token.text.startsWith('{%') ? this.name() : undefined;
      if (tag && endings.includes(tag.text)) return body.filter(printsOrActs);
      const statement: Unplaced = tag
        ? this.nested(() => this.statement(tag, opener))
        : { kind: 'output', expression: this.tuple() };
      this.close();
      body.push({ ...statement, ...this.since(token) });
    }
    if (opener) throw new JinjaError(`This {% ${opener.text} %} has no {% end${opener.text} %}`, opener);
    return body.filter(printsOrActs);
  }

  private close(): void {
    if (this.peek()?.kind !== 'close') this.fail('the end of the tag');
    this.index++;
  }

  private block(opener: JinjaToken, ...branches: string[]): Statement[] {
    this.takes(':');
    this.close();
    return this.body(opener, [`end${opener.text}`, ...branches]);
  }

  private statement(tag: JinjaToken, opener: JinjaToken | undefined): Unplaced {
    switch (tag.text) {
      case 'if':
        return this.conditional(tag);
      case 'for':
        return this.loop(tag);
      case 'set': {
        const target = this.targets(true);
        if (this.takes('=')) return { kind: 'set', target, value: this.tuple() };
        return { kind: 'capture', target, filters: this.takes('|') ? this.filters() : [], body: this.block(tag) };
      }
      case 'filter':
        return { kind: 'capture', target: undefined, filters: this.filters(), body: this.block(tag) };
      case 'macro': {
        const { text: name } = this.assignable();
        this.expect('(');
        return { kind: 'macro', name, parameters: this.parameters(), body: this.block(tag) };
      }
      case 'call': {
        const parameters = this.takes('(') ? this.parameters() : [];
        const call = this.expression();
        if (call.kind !== 'call') throw new JinjaError('Expected a call here', call);
        return { kind: 'call-block', call, parameters, body: this.block(tag) };
      }
      case 'generation': {
        const opening = { start: this.passed(2).start, end: this.peek(this.sees(':') ? 1 : 0)?.end ?? tag.end };
        const body = this.block(tag);
        return {
          kind: 'generation',
          body,
          tags: [opening, { start: this.passed(2).start, end: this.peek()?.end ?? tag.end }],
        };
      }
      case 'with':
        return { kind: 'with', bindings: this.bindings(), body: this.block(tag) };
      case 'break':
      case 'continue':
        return { kind: tag.text };
      case 'autoescape':
      case 'block':
        this.skipArguments();
        this.block(tag);
        return this.unmodelled(tag);
    }
    if (tag.text === 'print' || LOADER_TAGS.includes(tag.text)) return this.unmodelled(tag);
    const stray = /^(end|else$|elif$)/.test(tag.text);
    const context = opener
      ? `the open {% ${opener.text} %} needs its {% end${opener.text} %} first`
      : 'no block is open';
    throw new JinjaError(
      stray ? `{% ${tag.text} %} cannot stand here: ${context}` : `Jinja has no {% ${tag.text} %} tag`,
      tag,
    );
  }

  private conditional(tag: JinjaToken): Unplaced {
    const branches = [];
    do branches.push({ test: this.tuple(() => this.condition()), body: this.block(tag, 'elif', 'else') });
    while (this.sees('elif', -1));
    return { kind: 'if', branches, otherwise: this.otherwise(tag) };
  }

  private otherwise(tag: JinjaToken): Statement[] {
    return this.sees('else', -1) ? this.block(tag) : [];
  }

  private loop(tag: JinjaToken): Unplaced {
    const target = this.targets(false);
    this.expect('in');
    const items = this.tuple(() => this.condition());
    const test = this.takes('if') ? this.expression() : undefined;
    const isRecursive = this.takes('recursive');
    return {
      kind: 'for',
      target,
      items,
      test,
      isRecursive,
      body: this.block(tag, 'else'),
      otherwise: this.otherwise(tag),
    };
  }

  private filters(): Application[] {
    const filters = [this.filter()];
    while (this.takes('|')) filters.push(this.filter());
    return filters;
  }

  private assignable(): JinjaToken {
    const name = this.name();
    if (CONSTANTS.has(name.text)) throw new JinjaError(`${name.text} is a constant, and cannot be assigned`, name);
    return name;
  }

  private targets(takesAttribute: boolean): AssignTarget {
    const one = (): AssignTarget => {
      const first = this.here();
      if (!this.takes('('))
        return {
          name: this.assignable().text,
          attribute: takesAttribute && this.takes('.') ? this.name().text : undefined,
          ...this.since(first),
        };
      const inner = this.sees(')') ? { items: [] } : this.nested(() => this.targets(false));
      this.expect(')');
      return { ...inner, ...this.since(first) };
    };
    const items: NonEmpty<AssignTarget> = [one()];
    if (!this.sees(',')) return items[0];
    while (this.takes(',') && this.peek()?.kind !== 'close' && !this.sees(')')) items.push(one());
    return { items, ...this.since(items[0]) };
  }

  private bindings(): [AssignTarget, Expression][] {
    const bindings: [AssignTarget, Expression][] = [];
    while (this.peek()?.kind !== 'close') {
      if (bindings.length) this.expect(',');
      const target = this.targets(false);
      this.expect('=');
      bindings.push([target, this.expression()]);
    }
    return bindings;
  }

  private parameters(): Parameter[] {
    const parameters = this.separated(')', () => {
      const name = this.assignable();
      return { name: name.text, fallback: this.takes('=') ? this.expression() : undefined, ...this.since(name) };
    });
    if (this.sees(',', -2)) throw new JinjaError('Expected a name here', this.passed());
    return parameters;
  }

  private skipArguments(): void {
    while ((this.peek()?.kind ?? 'close') !== 'close') this.index++;
  }

  private unmodelled(tag: JinjaToken): Unplaced {
    this.skipArguments();
    return { kind: 'unmodelled', what: `{% ${tag.text} %}` };
  }
}

const printsOrActs = (statement: Statement): boolean => statement.kind !== 'text' || statement.text !== '';
