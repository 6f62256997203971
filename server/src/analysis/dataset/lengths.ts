const MOST_BINS = 8;

/** How many rows have each length. Its size does not grow with their number. */
export class Lengths {
  private readonly counts = new Map<number, number>();

  add(length: number): void {
    this.counts.set(length, (this.counts.get(length) ?? 0) + 1);
  }

  /** The number of rows with more than `above` tokens, and at most `upTo`. */
  between(above: number, upTo = Infinity): number {
    return [...this.counts].reduce(
      (sum, [length, records]) => sum + (length > above && length <= upTo ? records : 0),
      0,
    );
  }

  /** Each bin is twice as wide as the last, and one ends at `edge`, if rows lie on both sides of it. */
  histogram(edge: number): { from: number; to: number; rows: number }[] {
    const shortest = this.keeping(0);
    const longest = this.keeping(1);
    const steps = Array.from({ length: 64 }, (_, index) => Math.ceil(edge * 2 ** (index - 32)));
    const tops = [...new Set(steps)].filter((top, index, all) => top >= shortest && (all[index - 1] ?? 0) < longest);
    const shown = tops.filter((top, index) => top >= edge || index >= tops.length - MOST_BINS);
    return shown.map((to, index) => {
      const from = (shown[index - 1] ?? shortest - 1) + 1;
      return { from, to: Math.min(to, longest), rows: this.between(from - 1, to) };
    });
  }

  /** The least length that this share of the rows does not pass. */
  keeping(share: number): number {
    const sorted = [...this.counts].sort(([a], [b]) => a - b);
    let left = share * this.between(-1);
    return sorted.find(([, records]) => (left -= records) <= 0)?.[0] ?? 0;
  }
}
