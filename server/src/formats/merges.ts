import { type Entries, EntryKind } from '../syntax/json/entries';
import { inside, type JsonNode, type JsonTable } from '../syntax/json/nodes';
import { parseEntry } from '../syntax/json/parser';
import { removeSpans } from '../syntax/json/splices';
import { endsOf, runsIn } from '../text/collections';
import { memoize } from '../text/keeping';
import { type Span, type Splice, touches } from '../text/span';
import type { TextBuffer } from '../text/text-buffer';
import type { NameMention } from './mention';
import type { Vocabulary } from './vocabulary';

export interface MergeCheck {
  /** Not two parts. */
  malformed: number[];
  /** A part or the result is not in the vocabulary. */
  stranded: number[];
  /** Pairs among strings, or strings among pairs: whichever are fewer. */
  otherForm: number[];
}

/** The merges of a BPE model. */
export class Merges {
  readonly check = memoize((vocabulary: Vocabulary) => this.checkAgainst(vocabulary));

  constructor(
    readonly file: string,
    readonly entries: Entries,
    readonly span: Span,
    readonly spanOf: (entry: number) => JsonNode | Span,
    /** Takes out these entries, which are in order. */
    readonly removals: (entries: number[]) => Splice[],
    /** What the right part loses when the two are joined. */
    private readonly prefix = '',
  ) {}

  static ofTable(file: string, text: TextBuffer, table: JsonTable, prefix: string): Merges {
    const spanOf = (entry: number) => parseEntry(text.bytes, table, entry);
    return new Merges(file, table.entries, table, spanOf, (entries) => removeRuns(text, entries, spanOf), prefix);
  }

  /** The left part, the right part and the result; nothing for an entry that is no merge, or is not there. */
  partsOf(entry: number): [left: string, right: string, made: string] | [] {
    const { entries, prefix } = this;
    if (entry >= entries.count || entries.kind(entry) >= EntryKind.Header) return [];
    const left = entries.pool.text(entries.first(entry));
    const right = entries.pool.text(entries.second(entry));
    return [left, right, left + right.slice(prefix.length)];
  }

  /** The part of a merge that stands at an offset. */
  partAt(text: TextBuffer, offset: number): NameMention | undefined {
    const position = touches(this.span, offset) ? this.entries.entryAt(offset - this.span.start) : -1;
    const parts = position < 0 ? ([] as const) : this.partsOf(position);
    if (parts.length === 0) return undefined;
    const entry = this.spanOf(position);
    const [left, right] = partSpans(text, entry);
    const isOnRight = offset > left.end;
    const [content, nameAt] = isOnRight ? [parts[1], right] : [parts[0], left];
    return { kind: 'merge', file: this.file, content, nameAt, entry, quoting: [] };
  }

  /** Tells whether any merge takes or makes a text. */
  usage(): (content: string) => boolean {
    const used = symbolsUsed(this.entries);
    return (content) => used[this.entries.pool.findText(content)] === 1;
  }

  /** The merges whose parts and result are all among these texts, in order. */
  among(contents: string[]): string[][] {
    const { entries } = this;
    const isWanted = new Uint8Array(entries.pool.size);
    const texts = new Set(contents);
    for (const content of contents) isWanted[entries.pool.findText(content)] = 1;
    const found: string[][] = [];
    for (let entry = 0; entry < entries.count; entry++) {
      if (!isWanted[entries.first(entry)] || !isWanted[entries.second(entry)]) continue;
      const parts = this.partsOf(entry);
      if (parts[2] !== undefined && texts.has(parts[2])) found.push(parts.slice(0, 2));
    }
    return found;
  }

  /** The same pairs in the same order, however they are written. */
  equals(other: Merges): boolean {
    const mine = this.entries;
    const theirs = other.entries;
    const symbolThere = mine.pool.symbolsIn(theirs.pool);
    const skipping = (entries: Entries, entry: number) =>
      entry < entries.count && entries.kind(entry) >= EntryKind.Header ? entry + 1 : entry;
    let a = skipping(mine, 0);
    let b = skipping(theirs, 0);
    while (
      a < mine.count &&
      b < theirs.count &&
      symbolThere[mine.first(a)] === theirs.first(b) &&
      symbolThere[mine.second(a)] === theirs.second(b)
    ) {
      a = skipping(mine, a + 1);
      b = skipping(theirs, b + 1);
    }
    return a === mine.count && b === theirs.count;
  }

  /** The first few texts that merges need and the vocabulary lacks. */
  missingFrom(vocabulary: Vocabulary): string[] {
    const parts = this.check(vocabulary)
      .stranded.slice(0, 1000)
      .flatMap((entry) => this.partsOf(entry));
    return [...new Set(parts)].filter((part) => vocabulary.idOf(part) === undefined);
  }

  private checkAgainst(vocabulary: Vocabulary): MergeCheck {
    const { entries } = this;
    const there =
      entries.pool === vocabulary.entries.pool ? undefined : entries.pool.symbolsIn(vocabulary.entries.pool);
    const isKnown = (symbol: number) => vocabulary.hasSymbol(there ? (there[symbol] ?? -1) : symbol);
    const plainJoin = this.prefix === '';
    const hasAll = () =>
      there
        ? symbolsUsed(entries).every((isUsed, symbol) => !isUsed || isKnown(symbol))
        : vocabulary.hasWholePool || vocabulary.hasSymbols(symbolsUsed(entries));

    const stranded: number[] = [];
    for (let entry = plainJoin && hasAll() ? entries.count : 0; entry < entries.count; entry++) {
      if (entries.kind(entry) >= EntryKind.Header) continue;
      const made = plainJoin
        ? isKnown(entries.third(entry))
        : this.partsOf(entry)
            .slice(2)
            .every((part) => vocabulary.idOf(part) !== undefined);
      if (!made || !isKnown(entries.first(entry)) || !isKnown(entries.second(entry))) stranded.push(entry);
    }
    return { ...oddEntries(entries), stranded };
  }
}

// These two do not depend on the vocabulary, and so outlast a keystroke there.

/** Marks each symbol that a merge takes or makes. */
const symbolsUsed = memoize((entries: Entries) => {
  const used = new Uint8Array(entries.pool.size);
  for (let entry = 0; entry < entries.count; entry++)
    if (entries.kind(entry) < EntryKind.Header)
      used[entries.first(entry)] = used[entries.second(entry)] = used[entries.third(entry)] = 1;
  return used;
});

const oddEntries = memoize((entries: Entries) => {
  const forms = [EntryKind.Joined, EntryKind.Plain];
  const inEach = forms.every((form) => entries.mayHave(form)) ? forms.map((form) => entries.entriesOf(form)) : [];
  const [otherForm = []] = inEach.sort((a, b) => a.length - b.length);
  return { malformed: entries.entriesOf(EntryKind.Malformed), otherForm };
});

/** The two parts of `["a", "b"]`, of `"a b"`, or of a line of merges.txt. */
function partSpans(text: TextBuffer, entry: JsonNode | Span): [Span, Span] {
  if ('items' in entry) return entry.items.map(inside) as [Span, Span];
  const { start, end } = 'type' in entry ? inside(entry) : entry;
  const space = text.bytes.indexOf(0x20, start);
  return [
    { start, end: space },
    { start: space + 1, end },
  ];
}

/** Neighbouring entries go as one, since they share the commas between them. */
function removeRuns(text: TextBuffer, entries: number[], spanOf: (entry: number) => Span): Splice[] {
  const runs = runsIn(entries, (earlier, later) => earlier + 1 === later).map(endsOf);
  return removeSpans(
    text,
    runs.map(({ first, last }) => ({ start: spanOf(first).start, end: spanOf(last).end })),
  );
}
