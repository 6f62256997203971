export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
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

/** Computes once for each object, and forgets the result with the object. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as V;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** Keeps one result for each owner, for as long as its inputs are the same. So it outlasts a keystroke that misses them. */
export function keeper<V>(): (owner: object, inputs: readonly unknown[], compute: () => V) => V {
  const kept = new WeakMap<object, { inputs: readonly unknown[]; value: V }>();
  return (owner, inputs, compute) => {
    const last = kept.get(owner);
    if (last?.inputs.length === inputs.length && inputs.every((input, index) => input === last.inputs[index]))
      return last.value;
    const value = compute();
    kept.set(owner, { inputs, value });
    return value;
  };
}

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => (result ??= { value: compute() }).value;
}

// Checked accessors, for a value that the code around them proves to be there. A wrong proof fails loudly, and near.

export function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('A value that must be there is missing.');
  return value;
}

export const itemAt = <T>(items: ArrayLike<T>, index: number): T => present(items[index]);

export const firstOf = <T>(items: ArrayLike<T>): T => itemAt(items, 0);

export const lastOf = <T>(items: ArrayLike<T>): T => itemAt(items, items.length - 1);

export const valueAt = <K, V>(map: ReadonlyMap<K, V>, key: K): V => present(map.get(key));

export const matchLength = (match: RegExpMatchArray | null | undefined): number => match?.[0].length ?? 0;

export const inBatches = <T>(items: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));
