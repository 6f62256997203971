import type { Span } from '../../../text/span';
import { spend, spendOnText } from './failure';

/** A stretch of a string, and the part of the template that gave it. */
export interface Run {
  length: number;
  origin: Span | undefined;
}

/** A Python string that remembers where its parts came from. */
export class Str {
  constructor(
    readonly text: string,
    /** They add up to the text. There are none while nothing is known. */
    readonly runs: readonly Run[] = [],
    /** It has passed `safe` or `escape`, and escapes whatever is added to it. */
    readonly isMarkup = false,
  ) {}

  static from(text: string, origin: Span): Str {
    return new Str(text, text ? [{ length: text.length, origin }] : []);
  }

  static join(parts: readonly Str[], isMarkup = false): Str {
    spendOnText(parts.reduce((length, { text }) => length + text.length, 0));
    const runs: Run[] = [];
    let text = '';
    for (const part of parts) {
      text += part.text;
      spend(part.runs.length / 4);
      for (const run of part.runs.length || !part.text
        ? part.runs
        : [{ length: part.text.length, origin: undefined }]) {
        const last = runs.at(-1);
        if (last && last.origin === run.origin)
          runs[runs.length - 1] = { length: last.length + run.length, origin: run.origin };
        else runs.push(run);
      }
    }
    return new Str(text, runs, isMarkup);
  }

  /** Whatever has no origin yet gets this one. */
  printedBy(origin: Span): Str {
    if (!this.text || (this.runs.length && this.runs.every((run) => run.origin))) return this;
    const runs = this.runs.length ? this.runs : [{ length: this.text.length, origin }];
    return new Str(
      this.text,
      runs.map((run) => (run.origin ? run : { ...run, origin })),
      this.isMarkup,
    );
  }

  /** By UTF-16 units. */
  slice(start: number, end = this.text.length): Str {
    spend(this.runs.length / 4);
    let offset = 0;
    const runs = this.runs.flatMap(({ length, origin }) => {
      const kept = Math.min(end, offset + length) - Math.max(start, offset);
      offset += length;
      return kept > 0 ? [{ length: kept, origin }] : [];
    });
    return new Str(this.text.slice(start, end), runs, this.isMarkup);
  }

  /** The result of a change whose parts cannot be traced. */
  withText(text: string): Str {
    spendOnText(text.length);
    return new Str(text, text.length === this.text.length ? this.runs : [], this.isMarkup);
  }

  /** Python counts code points. */
  get characters(): string[] {
    spend(this.text.length / 4);
    return [...this.text];
  }
}

export const codePoints = (text: string): number =>
  text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);

/** Turns offsets in code points into offsets in UTF-16 units. */
export function unitOffsets(text: string): (offset: number) => number {
  const starts = [0];
  let end = 0;
  for (const character of text) starts.push((end += character.length));
  return (offset) => starts[offset] ?? text.length;
}
