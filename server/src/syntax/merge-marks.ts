// The marks that git leaves in a file where it could not merge two branches.
import type { Span } from '../text/span';

/** The lines between one set of marks. A part whose marks were deleted is empty. */
export interface Hunk {
  ours: string[];
  /** With `merge.conflictStyle` diff3, the lines that both sides started from. */
  base: string[];
  theirs: string[];
}

export interface MergeMarks {
  /** The first mark. */
  at: Span;
  hunks: Hunk[];
}

/** A template may teach a model to edit code, with such marks around words of its own. */
const LABELLED = /^(<{7}|>{7}) (?!(SEARCH|REPLACE|ORIGINAL|UPDATED)\b)\S/;
const ANY_MARK = /^(<{7}|\|{7}|={7}|>{7})(?= |$)/;
const PART_AFTER: Record<string, keyof Hunk | undefined> = { '<': 'ours', '|': 'base', '=': 'theirs' };

/**
 * How sure a mark must be. Outside JSON's strings any is. In a template `=======` may be a rule under a heading, and in
 * a vocabulary each mark may be a token, so there it takes all three.
 */
export type Strictness = 'any' | 'labelled' | 'whole';

/** Offsets count UTF-16 units. */
export function mergeMarksIn(text: string, strictness: Strictness): MergeMarks | undefined {
  if (!/^(<{7}|={7}|>{7})/m.test(text)) return undefined;
  const hunks: Hunk[] = [];
  let at: Span | undefined;
  let open: { hunk: Hunk; part: keyof Hunk; at: Span } | undefined;
  for (const { 0: line, index } of text.matchAll(/^[^\r\n]+/gm)) {
    const here = { start: index, end: index + line.length };
    const mark = ANY_MARK.exec(line)?.[0].charAt(0);
    const part = PART_AFTER[mark ?? ''];
    if (strictness === 'any' ? mark : strictness === 'labelled' && LABELLED.test(line)) at ??= here;
    if (mark === '<' && (strictness === 'any' || LABELLED.test(line)))
      open = { hunk: { ours: [], base: [], theirs: [] }, part: 'ours', at: here };
    else if (open && part) open.part = part;
    else if (open && mark === '>') {
      if (open.part === 'theirs') {
        at ??= open.at;
        hunks.push(open.hunk);
      }
      open = undefined;
    } else open?.hunk[open.part].push(line);
  }
  return at && { at, hunks };
}
