import { wordsOf } from '../../text/utf8';
import { Byte, Scan } from './scanning';
import type { Piece } from './string-pool';
import { StringScanner } from './string-scanner';
import { beforeMark, firstBytes, hashOf, mixed, OVERREACH, stopsIn } from './words';

const LONGEST_ESCAPED = 4096;

/** Reads a string, and then tells where its text is: in the file, or if it has escapes, in a buffer of its own. */
export class TextScanner implements Piece {
  source: DataView;
  start = 0;
  length = 0;
  hash = 0;
  private readonly words: DataView;
  private readonly unescaper: StringScanner;

  constructor(private readonly bytes: Uint8Array) {
    this.source = this.words = wordsOf(bytes);
    this.unescaper = new StringScanner(bytes, new Uint8Array(LONGEST_ESCAPED));
  }

  /** From just past the opening quote. The text is hashed on the way, which spares a second pass over it. */
  read(start: number): number {
    const { words, bytes } = this;
    const last = bytes.length - 4 - OVERREACH;
    for (let at = start, hash = 0; at >= 0 && at <= last; at += 4) {
      const word = words.getInt32(at, true);
      const stops = stopsIn(word);
      if (stops !== 0) {
        const end = at + beforeMark(stops);
        if (bytes[end] !== Byte.Quote) return this.unescape(start);
        this.found(words, start, end - start, mixed(hash, firstBytes(word, end - at)));
        return end + 1;
      }
      hash = mixed(hash, word);
    }
    return Scan.Irregular;
  }

  /** Takes a text that it has not read. */
  take(source: DataView, start: number, length: number): void {
    this.found(source, start, length, hashOf(source, start, length));
  }

  private found(source: DataView, start: number, length: number, hash: number): void {
    this.source = source;
    this.start = start;
    this.length = length;
    this.hash = hash;
  }

  private unescape(start: number): number {
    const { unescaper } = this;
    unescaper.length = 0;
    const next = unescaper.string(start);
    this.take(unescaper.textWords, 0, unescaper.length);
    return next;
  }
}
