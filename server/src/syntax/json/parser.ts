import type { Change, Span } from '../../text/span';
import { bomLength, skipSpace, skipSpaceBack } from '../../text/utf8';
import type { EntryShape } from './entries';
import { Lexer } from './lexer';
import { itemsOf, type JsonNode, type JsonString, type JsonTable, type Member, membersOf } from './nodes';
import { isFatal, type JsonProblem } from './problems';
import { StringPool } from './string-pool';
import { TableReader } from './table-reader';
import { TwinScanner } from './twin-scanner';

export const DEEPEST_NESTING = 128;
/** Past this many fatal problems the text is no JSON at all, and reading on would only cost time. */
const MOST_FATAL = 200;

export interface JsonDocument {
  root: JsonNode | undefined;
  syntaxProblems: JsonProblem[];
  /** Of its bulk tables, if it has had any. */
  pool: StringPool | undefined;
}

export interface ParseOptions {
  /** The whole file is a vocabulary. Otherwise `model.vocab` and `model.merges` are the bulk tables. */
  rootIsTable?: boolean;
  /** The previous parse, and what has changed since: whatever the change missed is not read again. */
  earlier?: { document: JsonDocument; change: Change };
}

/** Always gives a tree, however damaged the text. */
export function parseJson(bytes: Uint8Array, { rootIsTable, earlier }: ParseOptions = {}): JsonDocument {
  const parser = new Parser(bytes, earlier?.document.pool, earlier?.change);
  const root = parser.document(rootIsTable ? 'vocab' : 'root', earlier?.document.root);
  return { root, syntaxProblems: parser.syntaxProblems, pool: parser.pool };
}

/** One entry of a bulk table as nodes, for its exact spans. */
export function parseEntry(bytes: Uint8Array, table: JsonTable, entry: number): Member | JsonNode {
  return new Parser(bytes, table.entries.pool, undefined).entry(
    table.start + table.entries.from(entry),
    table.entries.shape,
  );
}

/** In a usual file that is a vocabulary, or a whole tokenizer. */
const BYTES_A_TOKEN = { vocabulary: 20, tokenizer: 120 };

/** Where a value stands, as far as finding the bulk tables goes. */
type Site = 'root' | 'model' | 'vocab' | 'merges' | 'other';

const siteBelow = (site: Site, key: string): Site =>
  (site === 'root' && key === 'model') || (site === 'model' && (key === 'vocab' || key === 'merges')) ? key : 'other';

class Parser {
  readonly syntaxProblems: JsonProblem[] = [];
  private readonly lexer: Lexer;
  private readonly twins: TwinScanner;
  private depth = 0;
  private fatalCount = 0;
  /** The end of the token before the current one. */
  private passed = 0;

  constructor(
    private readonly bytes: Uint8Array,
    public pool: StringPool | undefined,
    private readonly change: Change | undefined,
  ) {
    this.lexer = new Lexer(bytes, (problem) => this.report(problem));
    this.twins = new TwinScanner(bytes);
  }

  document(site: Site, old: JsonNode | undefined): JsonNode | undefined {
    this.jump(bomLength(this.bytes));
    if (this.at('end')) {
      this.reportFatal('The file is empty', { start: 0, end: 0 });
      return undefined;
    }
    const root = this.value(site, old);
    if (!this.at('end')) this.reportFatal('The JSON value has ended, but the file goes on');
    return root;
  }

  entry(offset: number, shape: EntryShape): Member | JsonNode {
    this.jump(offset);
    return shape === 'ids' ? this.member('other', undefined) : this.value('other', undefined);
  }

  private value(site: Site, old: JsonNode | undefined): JsonNode {
    const { kind, start, end, value, integer } = this.lexer;
    if (kind === '{' || kind === '[') return this.container(site, old);
    if (kind === ',' || kind === '}' || kind === ']' || kind === 'end') {
      if (kind !== 'end') this.reportFatal('A value is missing here');
      return { type: 'hole', start: this.passed, end: start };
    }
    if (kind === ':') this.reportFatal('A value is missing before this colon');
    this.advance();
    if (kind === 'string') return { type: 'string', value: value as string, start, end };
    if (kind === 'number') return { type: 'number', value: value as number, integer, start, end };
    if (kind !== 'literal') return { type: 'hole', start, end };
    return value === null ? { type: 'null', start, end } : { type: 'boolean', value: value === true, start, end };
  }

  private container(site: Site, old: JsonNode | undefined): JsonNode {
    const { kind, start } = this.lexer;
    const isObject = kind === '{';
    if (site === 'vocab') return this.table(isObject ? 'ids' : 'scores', old);
    if (site === 'merges' && !isObject) return this.table('merges', old);
    if (
      old &&
      'sound' in old &&
      old.sound &&
      old.type !== 'table' &&
      old.start === start &&
      this.change &&
      old.end <= this.change.start
    ) {
      this.jump(old.end);
      return old;
    }
    if (isObject) {
      const members: Member[] = [];
      const earlier = membersOf(old);
      const readMember = () => members.push(this.member(site, earlier, members.length));
      // Elsewhere, a member may be a bulk table.
      const sound = this.entries('}', readMember, (from) =>
        site === 'other' ? this.twins.members(from, members) : from,
      );
      return { type: 'object', members, sound, start, end: this.passed };
    }
    const items: JsonNode[] = [];
    const readItem = () => items.push(this.value('other', itemsOf(old)[items.length]));
    const sound = this.entries(']', readItem, (from) => this.twins.items(from, items));
    return { type: 'array', items, sound, start, end: this.passed };
  }

  private table(shape: EntryShape, old: JsonNode | undefined): JsonTable {
    const { start } = this.lexer;
    const earlier =
      this.change && old?.type === 'table' && old.entries.shape === shape
        ? { table: old, change: this.change }
        : undefined;
    if (earlier?.table.sound) {
      const { table, change } = earlier;
      const shift = table.start >= change.oldEnd ? change.newEnd - change.oldEnd : table.end <= change.start ? 0 : NaN;
      if (table.start + shift === start) {
        this.jump(table.end + shift);
        return { ...table, start, end: table.end + shift };
      }
    }
    this.pool ??= new StringPool(
      this.bytes.length / (this.depth === 0 ? BYTES_A_TOKEN.vocabulary : BYTES_A_TOKEN.tokenizer),
    );
    const reader = new TableReader(this.bytes, start, shape, this.pool, earlier);
    const readEntry = () =>
      reader.add(shape === 'ids' ? this.member('other', undefined) : this.value('other', undefined));
    const sound = this.entries(shape === 'ids' ? '}' : ']', readEntry, (from) => reader.readRun(from));
    return { type: 'table', entries: reader.entries, sound, start, end: this.passed };
  }

  /**
   * Reads from the opening bracket past the closing one, and tells whether all between was sound. `readRun` is the
   * short cut: it takes as many regular entries as it can, each with its comma.
   */
  private entries(closer: '}' | ']', readEntry: () => void, readRun: (from: number) => number): boolean {
    const { lexer } = this;
    const problemsBefore = this.syntaxProblems.length;
    if (++this.depth > DEEPEST_NESTING) this.report({ kind: 'too-deep', start: lexer.start, end: lexer.end });
    let comma: number | undefined;
    const passSeparator = () => {
      const next = this.fatalCount <= MOST_FATAL ? readRun(lexer.end) : lexer.end;
      if (next > lexer.end || this.at(',')) comma = next - 1;
      this.jump(next);
    };
    passSeparator();
    while (!this.at('}') && !this.at(']') && !this.at('end')) {
      if (this.at(',')) this.report({ kind: 'extra-comma', replacement: '', start: lexer.start, end: lexer.end });
      else {
        comma = undefined;
        readEntry();
      }
      if (this.at(',')) passSeparator();
      else if (!this.at('}') && !this.at(']') && !this.at('end')) this.reportMissingComma(closer);
    }
    this.depth--;
    if (this.at('end')) {
      const end = skipSpaceBack(this.bytes, this.bytes.length);
      const problem = `The file ends before its closing ${closer}: it is cut off, or a bracket is missing`;
      this.reportFatal(problem, { start: (this.bytes[end - 1] ?? Infinity) < 0x80 ? end - 1 : end, end });
      return false;
    }
    if (!this.at(closer)) this.reportFatal(`Expected ${closer} here`);
    else if (comma !== undefined)
      this.report({ kind: 'trailing-comma', replacement: '', start: comma, end: comma + 1 });
    const sound = this.syntaxProblems.length === problemsBefore && this.fatalCount <= MOST_FATAL;
    this.advance();
    return sound;
  }

  private member(site: Site, earlier: Member[] | undefined, index = 0): Member {
    const { kind, start, end, value } = this.lexer;
    const key: JsonString = { type: 'string', value: kind === 'string' ? (value as string) : '', start, end };
    if (kind !== 'string') this.reportFatal('A key in double quotes is missing here');
    if (kind === '{' || kind === '[') {
      const orphan = this.value('other', undefined);
      return { key: { ...key, end: start }, value: orphan, start, end: orphan.end };
    }
    if (kind !== ':') this.advance();
    if (!this.at(':')) {
      if (!this.at('end')) this.reportFatal('A colon and a value must follow this key', key);
      return { key, value: { type: 'hole', start: end, end }, start, end };
    }
    this.advance();
    if (this.startsKey() && this.onNewLine()) {
      this.reportFatal('A value is missing after this key', key);
      return { key, value: { type: 'hole', start: this.passed, end: this.passed + 1 }, start, end: this.passed + 1 };
    }
    const below = siteBelow(site, key.value);
    const old = below === 'other' ? earlier?.[index] : earlier?.find((member) => member.key.value === key.value);
    const node = this.value(below, old?.key.value === key.value ? old.value : undefined);
    return { key, value: node, start, end: node.end };
  }

  private reportMissingComma(closer: '}' | ']'): void {
    const startsItem = this.at('{') || this.at('[') || (this.onNewLine() && !this.at('junk') && !this.startsKey());
    if (!(closer === '}' ? this.startsKey() : startsItem))
      return this.reportFatal(`Expected a comma or ${closer} here`);
    const { passed } = this;
    const repairAt = { start: passed, end: passed };
    this.report({ kind: 'missing-comma', replacement: ',', repairAt, start: passed - 1, end: passed });
  }

  private startsKey(): boolean {
    return this.at('string') && this.bytes[skipSpace(this.bytes, this.lexer.end)] === 0x3a;
  }

  private onNewLine(): boolean {
    return this.bytes.subarray(this.passed, this.lexer.start).some((byte) => byte === 0x0a || byte === 0x0d);
  }

  private at(kind: Lexer['kind']): boolean {
    return this.lexer.kind === kind;
  }

  private advance(): void {
    this.jump(this.lexer.end);
  }

  private jump(offset: number): void {
    this.passed = offset;
    this.lexer.seek(this.fatalCount > MOST_FATAL ? this.bytes.length : offset);
    this.lexer.advance();
  }

  private reportFatal(problem: string, { start, end }: Span = this.lexer): void {
    this.report({ kind: 'fatal', problem, start, end });
  }

  private report(problem: JsonProblem): void {
    if (this.fatalCount > MOST_FATAL && problem.kind !== 'too-deep') return;
    this.syntaxProblems.push(problem);
    if (isFatal(problem)) this.fatalCount += problem.kind === 'too-deep' ? Infinity : 1;
  }
}
