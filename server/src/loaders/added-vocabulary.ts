import { type Declaration, type Flags, type NameMention, type TokenTable, withDefaults } from '../formats/mention';
import { memoize, present } from '../text/collections';

export interface AddedToken {
  content: string;
  flags: Flags;
  /** The place whose flags count. A class's default role has none. */
  source: NameMention | undefined;
}

export interface LoadedToken extends AddedToken {
  /** Absent where we cannot know it. */
  id: number | undefined;
}

export const sameFlags = (a: Flags, b: Flags): boolean =>
  a.special === b.special &&
  a.normalized === b.normalized &&
  a.lstrip === b.lstrip &&
  a.rstrip === b.rstrip &&
  a.single_word === b.single_word;

/** The Rust library's table of added tokens. It hands out IDs itself and never looks at a written one. */
export class AddedVocabulary {
  readonly tokens = new Map<string, LoadedToken>();
  /** How many tokens are not in the base vocabulary. */
  appended = 0;
  highestId = -1;
  private readonly history: LoadedToken[] = [];
  private byId: Map<number | undefined, string> | undefined;

  constructor(readonly base: Base | undefined) {}

  /** With `placeKnown` false, a token that would be appended gets no ID. */
  add(batch: AddedToken[], placeKnown = true): void {
    let next = Math.max(this.base?.size ?? 0, this.highestId + 1);
    for (const { content, flags, source } of batch) {
      if (content === '') continue;
      const known = this.tokens.get(content);
      let id = known ? known.id : this.base?.idOf(content);
      if (!known && id === undefined && this.base) {
        this.appended++;
        if (placeKnown) id = next++;
      }
      const token = { content, flags, source, id };
      this.tokens.set(content, token);
      this.history.push(token);
      if (id !== undefined && id > this.highestId) this.highestId = id;
    }
  }

  /** For a loader that goes by the written ID. The token takes the place of any that has it. */
  put(token: LoadedToken & { id: number }): void {
    this.tokens.set(token.content, token);
    this.highestId = Math.max(this.highestId, token.id);
  }

  /** Version 5 copies a tokenizer by saving it. That keeps one added token of each ID, which matters after a hole in the vocabulary. */
  savedAndRead(): AddedVocabulary {
    if (!this.base || this.base.size === this.base.highestId + 1) return this;
    const copy = new AddedVocabulary(this.base);
    copy.add(
      [...new Map(this.history.map((token) => [present(token.id), token])).values()].sort(
        (a, b) => present(a.id) - present(b.id),
      ),
    );
    return copy;
  }

  idOf(content: string): number | undefined {
    return this.tokens.get(content)?.id ?? this.base?.idOf(content);
  }

  contentOf(id: number): string | undefined {
    this.byId ??= new Map([...this.tokens.values()].map((token) => [token.id, token.content]));
    return this.byId.get(id) ?? this.base?.contentOf(id);
  }

  has(content: string): boolean {
    return this.tokens.has(content) || this.base?.idOf(content) !== undefined;
  }

  /** The rows that an embedding needs. */
  get rows(): number {
    return Math.max(this.highestId, this.base?.highestId ?? -1) + 1;
  }
}

/** The IDs that a loader has before it adds any token. */
export interface Base {
  /** The file that they come from. */
  file: string;
  size: number;
  highestId: number;
  idOf(content: string): number | undefined;
  contentOf(id: number): string | undefined;
}

/** Python keeps which flags were given: a token that is made special later loses `normalized` only if that was not. */
export type PythonToken = AddedToken & { written: Partial<Flags> | undefined };
export type DeclaredToken = PythonToken & { source: Declaration };

export const asWritten = memoize((table: TokenTable): DeclaredToken[] =>
  table.entries.map((source) => ({
    content: source.content,
    written: source.flags,
    flags: withDefaults(source.flags),
    source,
  })),
);
