import { diffArrays } from 'diff';

/** Texts that differ in more pieces are not compared. */
const MOST_DIFFERENCES = 2000;

/** The pieces from `start` to `end` give way to others. */
interface Difference {
  start: number;
  end: number;
  pieces: string[];
}

/** Lines, cut again at commas: a JSON file may be one line. */
const piecesOf = (text: string): string[] => text.split(/(?=[\n,])/);

function differences(old: string[], now: string[]): Difference[] | undefined {
  const parts = diffArrays(old, now, { maxEditLength: MOST_DIFFERENCES });
  let end = 0;
  return parts?.flatMap(({ added, removed, value }) => {
    const start = end;
    if (!added) end += value.length;
    return added || removed ? [{ start, end, pieces: added ? value : [] }] : [];
  });
}

const sizeOf = (all: Difference[] | undefined): number =>
  all?.reduce((sum, { start, end, pieces }) => sum + end - start + pieces.length, 0) ?? Infinity;

const collide = (a: Difference, b: Difference): boolean =>
  (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);

/**
 * Makes an edit again in a text that has other changes. `earlier` are the versions that led to `edited`.
 * Nothing if the text is nearest to `edited`, and so has the edit, or if it was changed in the same place.
 */
export function carryOver(earlier: string[], edited: string, text: string): string | undefined {
  const [wanted, present] = [piecesOf(edited), piecesOf(text)];
  const nearest = [...earlier.map(piecesOf), wanted]
    .map((base) => ({ base, others: differences(base, present) }))
    .reduce((best, next) => (sizeOf(next.others) <= sizeOf(best.others) ? next : best));
  const { base, others } = nearest;
  const edit = base === wanted ? undefined : differences(base, wanted);
  if (!edit || !others || edit.some((one) => others.some((other) => collide(one, other)))) return undefined;

  let [result, copied] = ['', 0];
  for (const { start, end, pieces } of [...edit, ...others].sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += base.slice(copied, start).join('') + pieces.join('');
    copied = end;
  }
  return result + base.slice(copied).join('');
}
