/** A seeded source of choices (xorshift), for generators that are plainer as code than as fast-check arbitraries. */
export function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  for (let warming = 0; warming < 8; warming++) next();
  const below = (limit) => Math.floor(next() * limit);
  return { next, below, chance: (odds) => next() < odds, pick: (items) => items[below(items.length)] };
}

/** `npm test` takes a fifth of the cases, CI takes all, and `PROPERTY_RUNS=100` a hundred times as many. */
export const runs = (usual) => Math.ceil(usual * Number(process.env.PROPERTY_RUNS ?? 1));

export const seeds = (usual) => Array.from({ length: runs(usual) }, (_, seed) => seed);

/** That share of a fixed list of cases, from all over it. */
export const someOf = (cases, offset = 0) =>
  cases.filter((_, index) => (index + offset) % Math.ceil(cases.length / runs(cases.length)) === 0);
