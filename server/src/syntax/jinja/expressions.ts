import { JinjaError, type JinjaToken } from './lexer';

const words = (text: string): Set<string> => new Set(text.split(' '));

const FILTERS = words(
  'abs attr batch capitalize center count d default dictsort e escape filesizeformat first float forceescape format ' +
    'groupby indent int items join last length list lower map max min pprint random reject rejectattr replace reverse ' +
    'round safe select selectattr slice sort string striptags sum title tojson trim truncate unique upper urlencode ' +
    'urlize wordcount wordwrap xmlattr',
);
const TESTS = words(
  'boolean callable defined divisibleby eq equalto escaped even false filter float ge greaterthan gt in integer ' +
    'iterable le lessthan lower lt mapping ne none number odd sameas sequence string test true undefined upper',
);
const ARITHMETIC = words('+ - ~ * / // % **');
const COMPARISONS = words('== != < <= > >= in');
const DEEPEST_NESTING = 200;

/** Recognises Jinja's expressions. It builds no tree: we only ask whether Python would accept them. */
export class ExpressionReader {
  protected index = 0;
  /** Filters and tests that Jinja does not have. Under a condition they fail only when reached. */
  protected unknownNames: JinjaError[] = [];
  private depth = 0;

  constructor(protected readonly tokens: JinjaToken[]) {}

  protected peek(ahead = 0): JinjaToken | undefined {
    return this.tokens[this.index + ahead];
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
    return this.peek()?.kind === 'name' ? this.tokens[this.index++]! : this.fail('a name');
  }

  protected fail(wanted: string): never {
    throw new JinjaError(`Expected ${wanted} here`, this.peek() ?? this.tokens.at(-1)!);
  }

  protected nested(read: () => void): void {
    if (++this.depth > DEEPEST_NESTING)
      throw new JinjaError('The template is nested too deeply', this.tokens[this.index - 1]!);
    read();
    this.depth--;
  }

  /** One or more expressions with commas between. */
  protected tuple(read = () => this.expression()): void {
    do read();
    while (this.takes(',') && this.peek()?.kind !== 'close' && !this.sees(')'));
  }

  protected expression(): void {
    const known = this.unknownNames.length;
    this.condition();
    while (this.takes('if')) {
      this.condition();
      if (this.takes('else')) this.nested(() => this.expression());
      this.unknownNames.length = known;
    }
  }

  /** An expression without a trailing `if`. */
  protected condition(): void {
    do {
      while (this.takes('not'));
      do this.operand();
      while (this.takesOperator());
    } while (this.takes('and') || this.takes('or'));
  }

  private takesOperator(): boolean {
    if (this.sees('not') && this.sees('in', 1)) this.index++;
    const text = this.peek()?.text ?? '';
    return (ARITHMETIC.has(text) || COMPARISONS.has(text)) && this.takes(text);
  }

  private operand(): void {
    while (this.takes('-') || this.takes('+'));
    this.postfixed();
    for (;;) {
      if (this.takes('|')) this.filter();
      else if (this.takes('is')) this.test();
      else if (this.takes('(')) this.callArguments();
      else return;
    }
  }

  protected primary(): void {
    const kind = this.peek()?.kind;
    if (kind === 'name' || kind === 'number') this.index++;
    else if (kind === 'string') while (this.peek()?.kind === 'string') this.index++;
    else if (this.takes('(')) this.separated(')', () => this.expression());
    else if (this.takes('[')) this.separated(']', () => this.expression());
    else if (this.takes('{')) this.separated('}', () => [this.expression(), this.expect(':'), this.expression()]);
    else this.fail('an expression');
  }

  private postfixed(): void {
    this.primary();
    for (;;) {
      if (this.takes('.')) {
        if (this.peek()?.kind === 'number') this.index++;
        else this.name();
      } else if (this.takes('[')) this.separated(']', () => this.subscript());
      else if (this.takes('(')) this.callArguments();
      else return;
    }
  }

  private subscript(): void {
    if (!this.sees(':')) this.expression();
    for (let colons = 0; colons < 2 && this.takes(':'); colons++) {
      if (!this.sees(':') && !this.sees(']') && !this.sees(',')) this.expression();
    }
  }

  protected callArguments(): void {
    this.separated(')', () => {
      if (this.peek()?.kind === 'name' && this.sees('=', 1)) this.index += 2;
      else if (this.sees('*') || this.sees('**')) this.index++;
      this.expression();
    });
  }

  protected separated(closer: string, read: () => unknown): void {
    this.nested(() => {
      while (!this.takes(closer)) {
        read();
        if (!this.sees(closer) && !this.takes(',')) this.fail(`a comma or ${closer}`);
      }
    });
  }

  protected filter(): void {
    this.builtIn('filter', FILTERS);
    if (this.takes('(')) this.callArguments();
  }

  private test(): void {
    this.takes('not');
    this.builtIn('test', TESTS);
    if (this.takes('(')) return this.callArguments();
    const hasArgument =
      ['name', 'string', 'number'].includes(this.peek()?.kind ?? '') || this.sees('[') || this.sees('{');
    if (hasArgument && !this.sees('else') && !this.sees('or') && !this.sees('and')) this.postfixed();
  }

  private builtIn(what: string, known: Set<string>): void {
    const name = this.name();
    let dotted = false;
    while (this.takes('.')) dotted = Boolean(this.name());
    if (dotted || !known.has(name.text))
      this.unknownNames.push(new JinjaError(`Jinja has no ${what} named ${name.text}`, name));
  }
}
