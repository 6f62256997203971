import {
  type Declaration,
  type Flag,
  type Flags,
  type NameMention,
  type TokenTable,
  withDefaults,
} from '../formats/mention';
import { type Named, Vocabulary } from '../formats/vocabulary';
import { keepLast, keptIn, memoize, once } from '../text/keeping';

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

export type PlacedToken = LoadedToken & { id: number };

export const isPlaced = (token: LoadedToken): token is PlacedToken => token.id !== undefined;

export const sameFlags = (a: Flags, b: Flags): boolean =>
  a.special === b.special &&
  a.normalized === b.normalized &&
  a.lstrip === b.lstrip &&
  a.rstrip === b.rstrip &&
  a.single_word === b.single_word;

/** The tokens of some batches, each text once. It does not depend on the vocabulary, so it outlasts a keystroke there. */
interface TokenOrder {
  positions: ReadonlyMap<string, number>;
  tokens: readonly AddedToken[];
  /** Those whose text came with the last batch. */
  fresh: readonly AddedToken[];
}

const NO_TOKENS: TokenOrder = { positions: new Map(), tokens: [], fresh: [] };

/** A text keeps its first position, and takes its last flags. */
const orderAfter = memoize((before: TokenOrder, batch: readonly AddedToken[]): TokenOrder => {
  const tokens = [...before.tokens];
  // The config mostly repeats the tokens of tokenizer.json, and then the positions are shared.
  let copy: Map<string, number> | undefined;
  for (const token of batch) {
    const position = (copy ?? before.positions).get(token.content);
    if (token.content === '') continue;
    if (position === undefined) (copy ??= new Map(before.positions)).set(token.content, tokens.length);
    tokens[position ?? tokens.length] = token;
  }
  return { positions: copy ?? before.positions, tokens, fresh: tokens.slice(before.tokens.length) };
});

const positionsIn = memoize((positions: TokenOrder['positions'], tokens: readonly Named[]) =>
  tokens.map(({ content }) => positions.get(content)),
);

/** The last token of each ID, by ascending ID. */
const oneOfEachId = keepLast((tokens: readonly AddedToken[], ids: (number | undefined)[]): AddedToken[] => {
  const byId = new Map<number, AddedToken>();
  tokens.forEach((token, index) => {
    const id = ids[index];
    if (id !== undefined) byId.set(id, token);
  });
  return [...byId].sort(([a], [b]) => a - b).map(([, token]) => token);
});

const byFlag = memoize<[TokenOrder], Map<string, readonly AddedToken[]>>(() => new Map());

/** The added tokens by their text, in the order in which they came. */
class LoadedTokens {
  readonly values = once((): readonly LoadedToken[] =>
    this.order.tokens.map((token, position) => this.placed(token, position)),
  );

  constructor(
    readonly order = NO_TOKENS,
    readonly ids: readonly (number | undefined)[] = [],
  ) {}

  get size(): number {
    return this.ids.length;
  }

  get(content: string): LoadedToken | undefined {
    const position = this.order.positions.get(content) ?? -1;
    const token = this.order.tokens[position];
    return token && this.placed(token, position);
  }

  has(content: string): boolean {
    return this.order.positions.has(content);
  }

  keys(): Iterable<string> {
    return this.order.positions.keys();
  }

  idsOf(tokens: readonly Named[]): (number | undefined)[] {
    return positionsIn(this.order.positions, tokens).map((position) =>
      position === undefined ? undefined : this.ids[position],
    );
  }

  withFlag(flag: Flag, value: boolean): readonly AddedToken[] {
    return keptIn(byFlag(this.order), `${flag} ${value}`, () =>
      this.order.tokens.filter(({ flags }) => flags[flag] === value),
    );
  }

  private placed({ content, flags, source }: AddedToken, position: number): LoadedToken {
    return { content, flags, source, id: this.ids[position] };
  }
}

/** The Rust library's table of added tokens. It hands out IDs itself and never looks at a written one. */
export class AddedVocabulary {
  tokens = new LoadedTokens();
  /** How many tokens are not in the base vocabulary. */
  appended = 0;
  highestId = -1;
  private byId: Map<number | undefined, string> | undefined;

  constructor(readonly base: Base | undefined) {}

  /** With `placeKnown` false, a token that would be appended gets no ID. */
  add(batch: readonly AddedToken[], placeKnown = true): void {
    const { base } = this;
    if (!base) return this.extend(batch, (tokens) => tokens.map(() => undefined));
    let next = Math.max(base.size, this.highestId + 1);
    this.extend(batch, (tokens) =>
      idsIn(base, tokens).map((id) => {
        if (id !== undefined) return id;
        this.appended++;
        return placeKnown ? next++ : undefined;
      }),
    );
  }

  /** For a loader that goes by the written IDs. A token takes the place of any that has its ID. */
  put(batch: (AddedToken & { id: number })[]): void {
    const ids = new Map(batch.map(({ content, id }) => [content, id]));
    this.extend(batch, (tokens) => tokens.map(({ content }) => ids.get(content)));
  }

  private extend(batch: readonly AddedToken[], idsOfNew: (tokens: readonly Named[]) => (number | undefined)[]): void {
    if (batch.length === 0) return;
    const order = orderAfter(this.tokens.order, batch);
    const ids = idsOfNew(order.fresh);
    this.highestId = ids.reduce<number>((highest, id = -1) => Math.max(highest, id), this.highestId);
    this.tokens = new LoadedTokens(order, this.tokens.ids.concat(ids));
  }

  /** Version 5 copies a tokenizer by saving it. That keeps one added token of each ID, which matters after a hole in the vocabulary. */
  savedAndRead(batch: readonly AddedToken[]): AddedVocabulary {
    if (!this.base || this.base.size === this.base.highestId + 1) return this;
    const copy = new AddedVocabulary(this.base);
    copy.add(oneOfEachId(batch, this.tokens.idsOf(batch)));
    return copy;
  }

  idOf(content: string): number | undefined {
    return this.tokens.get(content)?.id ?? this.base?.idOf(content);
  }

  contentOf(id: number): string | undefined {
    this.byId ??= new Map(this.tokens.values().map((token) => [token.id, token.content]));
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

export const idsIn = (base: Base, tokens: readonly Named[]): (number | undefined)[] =>
  base instanceof Vocabulary ? base.idsOf(tokens) : tokens.map(({ content }) => base.idOf(content));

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
