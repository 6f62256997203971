export type NonEmpty<T> = [T, ...T[]];

export const hasItems = <T>(items: T[]): items is NonEmpty<T> => items.length > 0;

export const mapAll = <T, U>([first, ...rest]: NonEmpty<T>, map: (item: T) => U): NonEmpty<U> => [
  map(first),
  ...rest.map((item) => map(item)),
];

export const endsOf = <T>(items: NonEmpty<T>): { first: T; last: T } => ({
  first: items[0],
  last: items.at(-1) ?? items[0],
});

/** The items of two lists side by side, as far as both go. */
export function zip<A, B>(left: Iterable<A>, right: Iterable<B>): [A, B][] {
  const others = right[Symbol.iterator]();
  const pairs: [A, B][] = [];
  for (const item of left) {
    const other = others.next();
    if (other.done) break;
    pairs.push([item, other.value]);
  }
  return pairs;
}

/** Each item with the one after it. */
export const neighbours = <T>(items: readonly T[]): [T, T][] => zip(items, items.slice(1));

/** Cuts a list between every two neighbours that do not belong together. */
export function runsIn<T>(items: Iterable<T>, belongTogether: (earlier: T, later: T) => boolean): NonEmpty<T>[] {
  const runs: NonEmpty<T>[] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && belongTogether(endsOf(run).last, item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, NonEmpty<T>> {
  const groups = new Map<K, NonEmpty<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** An entry of a table, and never what objects inherit. */
export const entryOf = <T>(table: Record<string, T>, name: string): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

export const isDefined = <T>(value: T | undefined): value is T => value !== undefined;

/** The first index below `length` at which `reached` holds; it must hold for every later one too. */
export function firstIndex(length: number, reached: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The same for a list. */
export const firstReaching = <T>(items: readonly T[], reached: (item: T) => boolean): number =>
  firstIndex(items.length, (index) => items[index] === undefined || reached(items[index]));

/** The most items that can stay in their order while their keys rise. Of equally many, those that come first. */
export function longestRising<T>(items: readonly T[], keyOf: (item: T) => number | string): T[] {
  type Link = { item: T; next: Link | undefined };
  // From the end, so that each link leads on to the next one. The chain in `heads[n]` has n + 1 links.
  const heads: Link[] = [];
  for (const item of items.toReversed()) {
    const length = firstReaching(heads, (head) => keyOf(head.item) <= keyOf(item));
    heads[length] = { item, next: heads[length - 1] };
  }
  const chain: T[] = [];
  for (let link = heads.at(-1); link; link = link.next) chain.push(link.item);
  return chain;
}

export const matchLength = (match: RegExpMatchArray | null | undefined): number => match?.[0].length ?? 0;

export const inBatches = <T>(items: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));
