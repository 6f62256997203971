import { ExpressionReader } from './expressions';
import { JinjaError, type JinjaToken } from './lexer';

/** Why Python's Jinja, as transformers sets it up, would refuse to compile these tokens. */
export function syntaxError(tokens: JinjaToken[]): JinjaError | undefined {
  try {
    return new StatementReader(tokens.filter(({ kind }) => kind !== 'comment')).template();
  } catch (error) {
    if (error instanceof JinjaError) return error;
    throw error;
  }
}

/** Tags that parse, but that need a template loader. Their arguments are not checked. */
const LOADER_TAGS = ['include', 'import', 'from', 'extends'];

class StatementReader extends ExpressionReader {
  private openLoops = 0;

  template(): JinjaError | undefined {
    this.body(undefined, []);
    return this.unknownNames[0];
  }

  /** Reads up to one of the `endings`, and returns which. */
  private body(opener: JinjaToken | undefined, endings: string[]): string {
    for (let token; (token = this.tokens[this.index++]);) {
      if (token.kind !== 'open') continue;
      if (token.text.startsWith('{{')) this.tuple();
      else {
        const tag = this.name();
        if (endings.includes(tag.text)) return tag.text;
        this.nested(() => this.statement(tag, opener));
      }
      this.close();
    }
    if (opener) throw new JinjaError(`This {% ${opener.text} %} has no {% end${opener.text} %}`, opener);
    return '';
  }

  private close(): void {
    if (this.peek()?.kind !== 'close') this.fail('the end of the tag');
    this.index++;
  }

  private block(opener: JinjaToken, ...branches: string[]): string {
    this.takes(':');
    this.close();
    return this.body(opener, [`end${opener.text}`, ...branches]);
  }

  private statement(tag: JinjaToken, opener: JinjaToken | undefined): void {
    switch (tag.text) {
      case 'if':
        return this.conditional(tag);
      case 'for':
        return this.loop(tag);
      case 'set':
        this.targets();
        if (this.takes('=')) return this.tuple();
        while (this.takes('|')) this.filter();
        return void this.block(tag);
      case 'macro':
        this.name();
        this.expect('(');
        this.parameters();
        return void this.block(tag);
      case 'call':
        if (this.takes('(')) this.parameters();
        this.expression();
        return void this.block(tag);
      case 'filter':
        do this.filter();
        while (this.takes('|'));
        return void this.block(tag);
      case 'generation':
        return void this.block(tag);
      case 'with':
      case 'autoescape':
      case 'block':
        this.skipArguments();
        this.block(tag);
        return this.skipArguments();
      case 'print':
        return this.skipArguments();
      case 'break':
      case 'continue':
        if (this.openLoops === 0) throw new JinjaError(`{% ${tag.text} %} stands outside a loop`, tag);
        return;
    }
    if (LOADER_TAGS.includes(tag.text)) return this.skipArguments();
    const stray = /^(end|else$|elif$)/.test(tag.text);
    const context = opener
      ? `the open {% ${opener.text} %} needs its {% end${opener.text} %} first`
      : 'no block is open';
    throw new JinjaError(
      stray ? `{% ${tag.text} %} cannot stand here: ${context}` : `Jinja has no {% ${tag.text} %} tag`,
      tag,
    );
  }

  private conditional(tag: JinjaToken): void {
    const known = this.unknownNames.length;
    let branch = 'elif';
    while (branch === 'elif') {
      this.tuple(() => this.condition());
      branch = this.block(tag, 'elif', 'else');
    }
    if (branch === 'else') this.block(tag);
    this.unknownNames.length = known;
  }

  private loop(tag: JinjaToken): void {
    this.targets();
    this.expect('in');
    this.tuple(() => this.condition());
    if (this.takes('if')) this.expression();
    this.takes('recursive');
    this.openLoops++;
    const branch = this.block(tag, 'else');
    this.openLoops--;
    if (branch === 'else') this.block(tag);
  }

  private targets(): void {
    this.tuple(() => {
      if (this.sees('(')) return this.primary();
      this.name();
      if (this.takes('.')) this.name();
    });
  }

  private parameters(): void {
    this.separated(')', () => [this.name(), this.takes('=') && this.expression()]);
  }

  private skipArguments(): void {
    while (this.peek() && this.peek()!.kind !== 'close') this.index++;
  }
}
