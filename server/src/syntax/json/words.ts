// Texts, four bytes at a time. A word has its first byte lowest.

/** A function here may touch so many bytes past a text's end. */
export const OVERREACH = 4;

/** One byte, four times. */
const enum Four {
  Ones = 0x01010101,
  Spaces = 0x20202020,
  Quotes = 0x22222222,
  Backslashes = 0x5c5c5c5c,
  TopBits = 0x80808080 | 0,
}

/** Marks the first byte that is below the one in `limits`. Marks after the first mean nothing. */
const below = (word: number, limits: Four): number => (word - limits) & ~word & Four.TopBits;

/** Marks the first quote, backslash or control character. */
export const stopsIn = (word: number): number =>
  below(word ^ Four.Quotes, Four.Ones) | below(word ^ Four.Backslashes, Four.Ones) | below(word, Four.Spaces);

/** How many bytes come before the first mark. */
export const beforeMark = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;

/** Keeps up to three bytes. */
export const firstBytes = (word: number, count: number): number => word & ~(-1 << (count << 3));

export function areSame(a: DataView, atA: number, b: DataView, atB: number, length: number): boolean {
  for (; length >= 4; length -= 4, atA += 4, atB += 4)
    if (a.getInt32(atA, true) !== b.getInt32(atB, true)) return false;
  return firstBytes(a.getInt32(atA, true) ^ b.getInt32(atB, true), length) === 0;
}

export function copyWords(source: DataView, from: number, target: DataView, to: number, length: number): void {
  for (let done = 0; done < length; done += 4) target.setInt32(to + done, source.getInt32(from + done, true), true);
}

/** One step of a hash. It is folded, so that the low bits depend on all the others. */
export function mixed(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashOf(source: DataView, at: number, length: number): number {
  let hash = 0;
  for (; length >= 4; length -= 4, at += 4) hash = mixed(hash, source.getInt32(at, true));
  return mixed(hash, firstBytes(source.getInt32(at, true), length));
}
