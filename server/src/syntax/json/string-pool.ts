import { decode, unitsOf } from '../../text/utf8';
import { Kernel, type Texts } from './kernel';

export const NO_SYMBOL = -1;

const MOST_REMEMBERED = 50_000;
/** A pool starts with room for at least so many texts. */
const LEAST_ROOM = 1200;
/** Up to so many, they do not repay the start of WebAssembly. */
const FEW_TEXTS = 4096;
const USUAL_LENGTH = 16;
const encoder = new TextEncoder();

/**
 * Gives each distinct byte string a small number, its symbol, without making a JavaScript string of it.
 * It only grows, so all versions of a file share one pool and their symbols compare.
 */
export class StringPool {
  private kernel: Kernel;
  /** The added tokens are looked up again after every keystroke. */
  private readonly found = new Map<string, number>();

  private readonly decoded: string[] = [];

  /** The expected number of texts is only a hint. */
  constructor(expected = 0) {
    const count = Math.max(LEAST_ROOM, expected);
    this.kernel = kernelFor({ count, length: USUAL_LENGTH * count });
  }

  get size(): number {
    return this.kernel.symbolCount;
  }

  /** Holds until the next text is added or looked up, as does `starts`. */
  get bytes(): Uint8Array {
    return this.kernel.bytes;
  }

  /** Symbol `s` is `bytes` from `starts[s]` to `starts[s + 1]`. */
  get starts(): Uint32Array {
    return this.kernel.starts;
  }

  intern(source: Uint8Array, start: number, end: number): number {
    const at = this.put(source, start, end);
    return this.kernel.intern(at, at + end - start);
  }

  internText(text: string): number {
    const length = this.putText(text);
    return this.kernel.intern(this.kernel.end, this.kernel.end + length);
  }

  findText(text: string): number {
    let symbol = this.found.get(text);
    if (symbol !== undefined) return symbol;
    const length = this.putText(text);
    symbol = this.kernel.find(this.kernel.end, this.kernel.end + length);
    if (symbol !== NO_SYMBOL && this.found.size < MOST_REMEMBERED) this.found.set(text, symbol);
    return symbol;
  }

  /** For each symbol here, the one with the same text in another pool, or -1. */
  symbolsIn(other: StringPool): Int32Array {
    const { bytes, starts, size } = this;
    const symbols = new Int32Array(size);
    for (let symbol = 0; symbol < size; symbol++)
      symbols[symbol] = other === this ? symbol : other.find(bytes, starts[symbol]!, starts[symbol + 1]!);
    return symbols;
  }

  text(symbol: number): string {
    return decode(this.bytes, this.starts[symbol], this.starts[symbol + 1]);
  }

  /** The text of every symbol, for a search. One call decodes them all, which is many times faster than a call for each. */
  texts(): readonly string[] {
    const { bytes, starts, size, decoded } = this;
    const all = decode(bytes, starts[decoded.length], starts[size]);
    for (let symbol = decoded.length, from = 0; symbol < size; symbol++) {
      let to = from;
      for (let offset = starts[symbol]!; offset < starts[symbol + 1]!; offset++) to += unitsOf(bytes[offset]!);
      decoded.push(all.slice(from, to));
      from = to;
    }
    return decoded;
  }

  /** The kernel that holds the pool, once it has room for so many more texts, of so many bytes in all. */
  withRoom(count: number, length: number): Kernel {
    if (this.kernel.hasRoom(count, length)) return this.kernel;
    const { bytes, starts, size } = this;
    const texts = bytes.subarray(starts[0], starts[size]);
    const larger = kernelFor({ count: 2 * (size + count), length: 3 * texts.length + 2 * length });
    const shift = larger.end - starts[0]!;
    larger.bytes.set(texts, larger.end);
    for (let symbol = 0; symbol < size; symbol++) larger.intern(starts[symbol]! + shift, starts[symbol + 1]! + shift);
    return (this.kernel = larger);
  }

  private find(source: Uint8Array, start: number, end: number): number {
    const at = this.put(source, start, end);
    return this.kernel.find(at, at + end - start);
  }

  /** A text is looked up where it would be added. Returns that place. */
  private put(source: Uint8Array, start: number, end: number): number {
    const { bytes, end: at } = this.withRoom(1, end - start);
    for (let offset = start; offset < end; offset++) bytes[at + offset - start] = source[offset]!;
    return at;
  }

  /** Returns its length in bytes. */
  private putText(text: string): number {
    const { bytes, end } = this.withRoom(1, 3 * text.length);
    return encoder.encodeInto(text, bytes.subarray(end)).written;
  }
}

const kernelFor = (room: Texts) => new Kernel(room.count > FEW_TEXTS ? 'webassembly' : 'javascript', room);
