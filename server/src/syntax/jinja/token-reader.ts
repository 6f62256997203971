import type { Span } from '../../text/span';
import { JinjaError, type JinjaToken } from './lexer';

const DEEPEST_NESTING = 100;

/** A cursor in a template's tokens. */
export class TokenReader {
  protected index = 0;
  private depth = 0;

  constructor(protected readonly tokens: JinjaToken[]) {}

  protected peek(ahead = 0): JinjaToken | undefined {
    return this.tokens[this.index + ahead];
  }

  /** The next token, or the last one where the template has ended. */
  protected here(): Span {
    return this.peek() ?? this.passed();
  }

  /** The span of a token that was read; by default the last. Before the first, that of nothing. */
  protected passed(back = 1): Span {
    return this.tokens[Math.min(this.index, this.tokens.length) - back] ?? { start: 0, end: 0 };
  }

  /** The next token, if it is of this kind. */
  protected take(kind: JinjaToken['kind']): JinjaToken | undefined {
    return this.peek()?.kind === kind ? this.tokens[this.index++] : undefined;
  }

  /** From `start` to the end of the last token that was read. */
  protected since({ start }: Span): Span {
    return { start, end: this.passed().end };
  }

  protected sees(text: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return token?.text === text && (token.kind === 'name' || token.kind === 'operator');
  }

  protected takes(text: string): boolean {
    return this.sees(text) && ++this.index > 0;
  }

  protected expect(text: string): void {
    if (!this.takes(text)) this.fail(text);
  }

  protected name(): JinjaToken {
    return this.take('name') ?? this.fail('a name');
  }

  protected fail(wanted: string): never {
    throw new JinjaError(`Expected ${wanted} here`, this.here());
  }

  protected nested<T>(read: () => T): T {
    if (++this.depth > DEEPEST_NESTING) throw new JinjaError('The template is nested too deeply', this.passed());
    const result = read();
    this.depth--;
    return result;
  }

  /** Items with commas between, up to and with `closer`. */
  protected separated<T>(closer: string, read: () => T): T[] {
    const items: T[] = [];
    while (!this.takes(closer)) {
      items.push(read());
      if (!this.sees(closer) && !this.takes(',')) this.fail(`a comma or ${closer}`);
    }
    return items;
  }
}
