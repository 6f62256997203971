import { Entries, EntryKind } from '../syntax/json/entries';
import { NO_SYMBOL, StringPool } from '../syntax/json/string-pool';
import { buildOnLast } from '../text/keeping';

export const NO_ENTRY = -1;
const MOST_REDONE = 64;

/** Finds a vocabulary's entries by text and by ID, without a string or an object for each. */
export class VocabularyIndex {
  highestId = -1;
  /** Pairs of entries, the earlier one first. */
  readonly repeatedTexts: number[] = [];
  readonly repeatedIds: number[] = [];
  readonly malformed: number[] = [];
  readonly entryOfSymbol: Int32Array;
  readonly entryOfLowId: Int32Array;
  private readonly entryOfHighId = new Map<number, number>();

  /** A keystroke changes an entry or two, so an earlier index of the same file is patched. */
  constructor(
    private readonly entries: Entries,
    private readonly hasWrittenIds: boolean,
    earlier: VocabularyIndex | undefined,
  ) {
    const stale = earlier?.hasWrittenIds === hasWrittenIds ? earlier.entriesToRedo(entries) : undefined;
    this.entryOfSymbol = new Int32Array(entries.pool.size).fill(NO_ENTRY);
    this.entryOfLowId =
      earlier && stale ? earlier.entryOfLowId.slice() : new Int32Array(entries.count + 4096).fill(NO_ENTRY);
    if (earlier && stale) {
      this.highestId = earlier.highestId;
      this.entryOfSymbol.set(earlier.entryOfSymbol);
      for (const entry of stale.filter((other) => earlier.entries.kind(other) !== EntryKind.Malformed))
        this.entryOfSymbol[earlier.entries.first(entry)] = this.entryOfLowId[earlier.idAt(entry)] = NO_ENTRY;
      for (const entry of stale) this.enter(entry, entries.kind(entry), entries.first(entry), entries.second(entry));
    } else entries.forEach(this.enter);
  }

  idAt(entry: number): number {
    return this.hasWrittenIds ? this.entries.second(entry) : entry;
  }

  entryWithId(id: number): number {
    return (id < this.entryOfLowId.length ? this.entryOfLowId[id] : this.entryOfHighId.get(id)) ?? NO_ENTRY;
  }

  entryWithSymbol(symbol: number): number {
    return this.entryOfSymbol[symbol] ?? NO_ENTRY;
  }

  private readonly enter = (entry: number, kind: EntryKind, symbol: number, writtenId: number): void => {
    const { entryOfSymbol, entryOfLowId } = this;
    if (kind === EntryKind.Malformed) return void this.malformed.push(entry);
    const id = this.hasWrittenIds ? writtenId : entry;
    const sameText = entryOfSymbol[symbol] ?? NO_ENTRY;
    const sameId = this.entryWithId(id);
    if (sameText !== NO_ENTRY) this.repeatedTexts.push(sameText, entry);
    if (sameId !== NO_ENTRY && sameId !== sameText) this.repeatedIds.push(sameId, entry);
    entryOfSymbol[symbol] = entry;
    if (id < entryOfLowId.length) entryOfLowId[id] = entry;
    else this.entryOfHighId.set(id, entry);
    if (id > this.highestId) this.highestId = id;
  };

  /**
   * The entries to enter again, if this index is to serve other entries: those that changed, and all that may share a text or
   * an ID with one. Nothing where starting anew is simpler.
   */
  private entriesToRedo(now: Entries): number[] | undefined {
    const faulty = [
      ...this.repeatedTexts.slice(0, MOST_REDONE),
      ...this.repeatedIds.slice(0, MOST_REDONE),
      ...this.malformed.slice(0, MOST_REDONE),
    ];
    const changed =
      this.entryOfHighId.size === 0 && faulty.length < MOST_REDONE
        ? now.changedFrom(this.entries, MOST_REDONE)
        : undefined;
    if (!changed || changed.includes(this.entryWithId(this.highestId))) return undefined;
    const rivals = changed.flatMap((entry) => [
      this.entryOfSymbol[now.first(entry)] ?? NO_ENTRY,
      this.entryWithId(now.second(entry)),
    ]);
    return [...new Set([...changed, ...rivals, ...faulty])].filter((entry) => entry !== NO_ENTRY).sort((a, b) => a - b);
  }
}

/** All versions of a file share a pool. */
export const indexOfEntries = buildOnLast(
  (last: VocabularyIndex | undefined, _pool: StringPool, entries: Entries, hasWrittenIds: boolean) =>
    new VocabularyIndex(entries, hasWrittenIds, last),
);

/** The symbol of each token's text. Those that the pool lacked are looked for again, since it grows. */
export const symbolsOf = buildOnLast(
  (
    last: { pool: StringPool; symbols: Int32Array } | undefined,
    tokens: readonly { content: string }[],
    pool: StringPool,
  ) => {
    const symbols = last?.pool === pool ? last.symbols : new Int32Array(tokens.length).fill(NO_SYMBOL);
    tokens.forEach((token, index) => {
      if (symbols[index] === NO_SYMBOL) symbols[index] = pool.findText(token.content);
    });
    return { pool, symbols };
  },
);
