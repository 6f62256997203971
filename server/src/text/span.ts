/** A half-open range of UTF-8 bytes. Offsets become lines and UTF-16 columns only in the adapters. */
export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

/** A span in one file of a folder; `file` is the name inside that folder. */
export interface Place extends Span {
  file: string;
}

export interface Edit extends Place, Splice {
  /** Also removes the byte-order mark that stands on disk before the text. */
  dropsBom?: boolean;
  /** In a SentencePiece model: the piece also gets the type that is matched whole in a text. */
  matchesWhole?: boolean;
}

/** Bytes `start` to `oldEnd` of the previous text became `start` to `newEnd`. */
export interface Change {
  start: number;
  oldEnd: number;
  newEnd: number;
}

export const place = (file: string, { start, end }: Span): Place => ({ file, start, end });

export const replace = ({ file, start, end }: Place, text: string): Edit => ({ file, start, end, text });

export const inFile = (file: string, splices: Splice[]): Edit[] => splices.map((splice) => ({ ...splice, file }));

export const touches = (span: Span, offset: number): boolean => span.start <= offset && offset <= span.end;

export const overlaps = (a: Span, b: Span): boolean => a.start <= b.end && b.start <= a.end;

export const byStart = (a: Span, b: Span): number => a.start - b.start || a.end - b.end;

/** The one change that covers `first` followed by `second`. */
export function joinChanges(first: Change | undefined, second: Change): Change {
  if (!first) return second;
  const end = Math.max(first.newEnd, second.oldEnd);
  return {
    start: Math.min(first.start, second.start),
    oldEnd: end - (first.newEnd - first.oldEnd),
    newEnd: end + (second.newEnd - second.oldEnd),
  };
}
