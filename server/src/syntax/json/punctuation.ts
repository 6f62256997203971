import { wordsOf } from '../../text/utf8';
import { type Byte, pastMark } from './scanning';

/** Four numbers of eight bytes cover a spelling of these lengths, if they overlap. */
const enum Covered {
  Least = 8,
  Most = 32,
}

/**
 * Marks with white space before each, such as `, "`. They are most of a pretty-printed table, and are spelled alike in
 * every entry. So the last spelling is tried first, as four numbers.
 */
export class Punctuation {
  private readonly words: DataView;
  private readonly numbers = new Float64Array(4).fill(NaN);
  /** Where the second and the last number stand. The third is twice as far as the second. */
  private step = 0;
  private tail = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly marks: Byte[],
  ) {
    this.words = wordsOf(bytes);
  }

  after(at: number): number {
    const { words, numbers, step, tail } = this;
    const isAsLast =
      at >= 0 &&
      at + Covered.Most <= this.bytes.length &&
      words.getFloat64(at, true) === numbers[0] &&
      words.getFloat64(at + step, true) === numbers[1] &&
      words.getFloat64(at + 2 * step, true) === numbers[2] &&
      words.getFloat64(at + tail, true) === numbers[3];
    return isAsLast ? at + tail + Covered.Least : this.learn(at);
  }

  private learn(at: number): number {
    let end = at;
    for (const mark of this.marks) end = pastMark(this.bytes, end, mark);
    if (end - at < Covered.Least || end - at > Covered.Most) return end;
    const tail = (this.tail = end - at - Covered.Least);
    const step = (this.step = Math.min(Covered.Least, tail >> 1));
    this.numbers.set([0, step, 2 * step, tail].map((offset) => this.words.getFloat64(at + offset, true)));
    return end;
  }
}
