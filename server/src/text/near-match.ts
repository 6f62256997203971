import { distance } from 'fastest-levenshtein';

/** Makes lookalikes equal: full-width forms, letter case, invisible characters, and the kinds of low line. */
const skeleton = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cf}\s]/gu, '')
    .replace(/[▁-]/g, '_')
    .replace(/[│¦ǀ∣]/g, '|');

const lettersOf = (text: string): string => text.replace(/[^\p{L}\d/]/gu, '');
const sorted = (text: string): string => [...text].sort().join('');
/** Another number or a closing slash makes another token, not a slip of the finger. */
const stem = (text: string): string => text.replace(/[\d/]+/g, '');

/** One character was added, dropped or replaced, or two neighbours were swapped. */
export function isOneKeystroke(a: string, b: string): boolean {
  if (a === b || Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const swapped = a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2);
  return swapped === b || distance(a, b) === 1;
}

const LONG_NAME = 12;

/** One keystroke or a lookalike apart; long names may be two keystrokes apart. */
export const isTypoOf = (a: string, b: string): boolean =>
  isOneKeystroke(a, b) ||
  skeleton(a) === skeleton(b) ||
  (Math.min(a.length, b.length) >= LONG_NAME && distance(a, b) <= 2);

/** Searching for a near match is only a courtesy, so a flood of searches is not worth its time. */
const MOST_COMPARISONS = 400_000;

/**
 * Finds the candidate that a text is most likely a misspelling of. With `loosely`, for a text that is surely meant to be
 * one of them, punctuation may differ freely and short names may gain or lose a letter.
 */
export function nearMatcher(candidates: Iterable<string>, loosely = false): (text: string) => string | undefined {
  let prepared: { candidate: string; other: string }[] | undefined;
  let comparisons = 0;
  return (text) => {
    prepared ??= Array.from(candidates, (candidate) => ({ candidate, other: skeleton(candidate) }));
    if (comparisons > MOST_COMPARISONS) return undefined;
    comparisons += prepared.length;
    const wanted = skeleton(text);
    const letters = lettersOf(wanted);
    let best: string | undefined;
    let bestCost = letters.length >= 9 ? 3 : letters.length >= 5 ? 2 : 1;
    for (const { candidate, other } of prepared) {
      if (candidate === text || Math.abs(other.length - wanted.length) > 4) continue;
      let cost = distance(wanted, other);
      if (cost === 2 && sorted(wanted) === sorted(other)) cost = 1;
      if (loosely && cost > 0 && letters.length >= 2 && lettersOf(other) === letters) cost = 0.5;
      else if (loosely && cost === 1 && letters.length >= 3 && other.length !== wanted.length) cost = 0.9;
      // A letter that is lost inside a name makes no other word, as a lost plural would.
      else if (
        cost === 1 &&
        letters.length >= 4 &&
        lettersOf(other).length > letters.length &&
        !lettersOf(other).includes(letters)
      )
        cost = 0.9;
      if (cost < bestCost && (cost <= 0.5 || stem(wanted) !== stem(other))) [best, bestCost] = [candidate, cost];
    }
    return best;
  };
}

export const nearMatch = (text: string, candidates: Iterable<string>): string | undefined =>
  nearMatcher(candidates)(text);
