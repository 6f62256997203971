// What is kept between calls. The functions that are given to these are plain: a result rests on its arguments alone,
// so it is kept for as long as they are the same objects, and freed with them. A keystroke makes a new folder, but
// leaves the tables, nodes and lists that it missed. So a function that takes those, and not the folder, outlasts it.

interface Branch<V> {
  below?: WeakMap<object, Branch<V>>;
  result?: { value: V };
}

/** Computes once for the same objects. */
export function memoize<Keys extends object[], V>(compute: (...keys: Keys) => V): (...keys: Keys) => V {
  const root: Branch<V> = {};
  return (...keys) => {
    let branch = root;
    // `map` and its kin pass more arguments than the function takes.
    for (let index = 0; index < (compute.length || keys.length); index++) {
      const key = keys[index] ?? root;
      branch.below ??= new WeakMap();
      let next = branch.below.get(key);
      if (!next) branch.below.set(key, (next = {}));
      branch = next;
    }
    return (branch.result ??= { value: compute(...keys) }).value;
  };
}

const isSame = (a: unknown, b: unknown): boolean =>
  a === b ||
  (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, index) => item === b[index]));

/** For arguments that are made anew each time: keeps each owner's last result, and compares lists item by item. */
export function keepLast<Owner extends object, Inputs extends unknown[], V>(
  compute: (owner: Owner, ...inputs: Inputs) => V,
): (owner: Owner, ...inputs: Inputs) => V {
  const kept = new WeakMap<Owner, { inputs: Inputs; value: V }>();
  return (owner, ...inputs) => {
    const last = kept.get(owner);
    if (last?.inputs.length === inputs.length && inputs.every((input, index) => isSame(input, last.inputs[index])))
      return last.value;
    const value = compute(owner, ...inputs);
    kept.set(owner, { inputs, value });
    return value;
  };
}

/** For what is quicker to update than to make: it is given the owner's last result. */
export function buildOnLast<Owner extends object, Inputs extends unknown[], V>(
  compute: (last: V | undefined, owner: Owner, ...inputs: Inputs) => V,
): (owner: Owner, ...inputs: Inputs) => V {
  const kept = new WeakMap<Owner, V>();
  return (owner, ...inputs) => {
    const value = compute(kept.get(owner), owner, ...inputs);
    kept.set(owner, value);
    return value;
  };
}

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => (result ??= { value: compute() }).value;
}

/** The value under a key, which is made when it is first asked for. */
export function keptIn<K, V extends object>(map: Map<K, V>, key: K, make: () => V): V {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
